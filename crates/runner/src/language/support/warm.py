"""The warm server for Python. It compiles the program once, and runs each case in a fork.

A fork must behave like a fresh interpreter, so the server first removes the traces of its own start-up.
"""

import sys

MODULES_AT_START = set(sys.modules)

import atexit
import os
from _thread import _count as thread_count
from types import CodeType, ModuleType

from fork_server import freeze_heap, serve

# Importing these modules has no effect that a program can see, so the server imports the ones that the source names.
PRELOADED = """re itertools collections math functools string operator json heapq bisect ast copy fractions decimal
    random typing dataclasses enum textwrap statistics"""
MAX_CASES = 1000
# A program gets this many frames fewer than in a cold run, which is more than any import that the server has saved it.
RECURSION_MARGIN = 100
# If the source has one of these words, the interpreter's shutdown could write output, so the shutdown is not skipped.
SHUTDOWN_WORDS = b"""stderr excepthook dup yield coding __main__. builtins setattr Wrapper Writer mode fdopen
    'w "w 'a' "a" 'ab' "ab" 'bw "bw open(1 close( stdout" stdout' fd/1"""


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def code_objects(code: CodeType) -> "list[CodeType]":
    """Returns `code` and every code object that is nested in it."""
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [code] + [deeper for constant in inner for deeper in code_objects(constant)]


class Source:
    """The facts about the submission that are known without running it."""

    def __init__(self, path: str) -> None:
        self.text = read_bytes(path)
        self.codes = code_objects(compile(self.text, path, "exec"))
        self.names = {name for code in self.codes for name in code.co_names}
        self.words = self.names.union(text for code in self.codes for text in code.co_consts if isinstance(text, str))

    def mentions(self, words: bytes) -> bool:
        return any(word in self.text for word in words.split())

    def names_submodule(self, module: str) -> bool:
        """Whether the source names a submodule, such as `collections.abc`, that exists only after an import of it."""
        package, _, part = module.rpartition(".")
        is_named = part in self.names or f".{part}".encode() in self.text
        # `os` and `typing` always load all of their submodules.
        return is_named and package not in ("", "os", "typing")

    def may_catch_deep_recursion(self) -> bool:
        """Whether the lower recursion limit could change the output without ending the program."""
        can_recurse = len(self.codes) > 1 or bool(self.names & {"exec", "eval"})
        return can_recurse and self.mentions(b"except finally suppress __exit__")


def new_main_module(path: str) -> ModuleType:
    module = ModuleType("__main__")
    loader = type(sys.modules["__main__"].__loader__)("__main__", path)  # type: ignore[call-arg, misc, unused-ignore]
    vars(module).update(__loader__=loader, __builtins__=sys.modules["builtins"], __file__=path, __cached__=None)
    if sys.version_info < (3, 14):
        module.__annotations__ = {}
    return module


def lower_recursion_limit(source: Source) -> None:
    """Makes a program that is near the limit fail here, so that a cold run decides."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() - RECURSION_MARGIN)
    if source.mentions(b"recursionlimit"):
        vars(sys).update(
            getrecursionlimit=lambda: get_limit() + RECURSION_MARGIN,
            setrecursionlimit=lambda limit: set_limit(limit - RECURSION_MARGIN),
        )


def run(code: CodeType, namespace: "dict[str, object]", needs_shutdown: bool) -> int:
    """Runs `code` and returns its exit status. With `needs_shutdown`, the interpreter handles any exception."""
    try:
        exec(code, namespace)
    except BaseException as error:
        if needs_shutdown or isinstance(error, (MemoryError, KeyboardInterrupt)):
            raise
        if not isinstance(error, SystemExit):
            return 1
        return error.code & 255 if isinstance(error.code, int) else int(error.code is not None)
    return 0


def flush_stdout() -> bool:
    try:
        for stream in sys.stdout, sys.__stdout__:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except Exception:
        return False
    return True


def main() -> int:
    path = sys.argv[1]
    folder = os.path.dirname(path)
    # In the `function` form the main file is a harness, and the submission is beside it.
    function_path = os.path.join(folder, "source.py")
    source = Source(function_path if os.path.exists(function_path) else path)
    source_changes = os.path.exists(os.path.join(folder, "changes"))
    # When the server exits, the judge runs the program cold.
    if source.may_catch_deep_recursion():
        return 0
    needs_shutdown = source.mentions(SHUTDOWN_WORDS)
    code = compile(read_bytes(path), path, "exec")

    for module in set(sys.modules) - MODULES_AT_START:
        del sys.modules[module]
    for module in source.words.intersection(PRELOADED.split()):
        __import__(module)
    if any(source.names_submodule(module) for module in set(sys.modules) - MODULES_AT_START):
        # A cold run might not have that submodule.
        return 0
    lower_recursion_limit(source)
    exit_now = os._exit
    atexit._clear()
    # The program's own module is created afterwards, so that the garbage collector still visits it.
    freeze_heap()
    sys.modules["__main__"], sys.path[0] = new_main_module(path), os.path.realpath(folder)

    sys.argv = [path, *serve(MAX_CASES)]
    # Only a child gets here.
    if source_changes:
        code = compile(read_bytes(path), path, "exec")
    status = run(code, vars(sys.modules["__main__"]), needs_shutdown)
    if needs_shutdown or thread_count() or atexit._ncallbacks():
        return status
    # The interpreter's shutdown takes longer than most cases. It exits with 120 if it cannot flush the output.
    exit_now(status if flush_stdout() else 120)


sys.exit(main())

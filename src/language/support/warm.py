"""Starts Python once, then runs each case in a fork that the program cannot tell from a fresh start."""

# ruff: noqa: E402
import sys

MODULES_AT_START = set(sys.modules)

import atexit
import gc
import opcode
import os
from _thread import _count as thread_count
from types import CodeType, FunctionType, ModuleType

CONTROL = 3
# Importing these does nothing that a program can see, so it is done once for a program that names them.
PRELOADED = """re itertools collections math functools string operator json heapq bisect ast copy fractions decimal
    random typing dataclasses enum textwrap statistics"""
# Forks share one hash seed, so a program that could depend on it gets a new server every few cases.
SEEDED_NAMES = {"set", "frozenset", "hash", "id", "keys", "items", "__hash__"}
RUNS_IF_SEEDED, RUNS_OTHERWISE = 8, 400
# These can make the interpreter's shutdown visible, so it is not cut short.
SHUTDOWN_WORDS = b"""stderr excepthook dup yield coding __main__. builtins setattr 'w "w 'a' "a" """.split()
DEPTH_PROBE = "def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nreached = f(2)"


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def nested(code: CodeType) -> "list[CodeType]":
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [code] + [deeper for constant in inner for deeper in nested(constant)]


def prepare(sources: "list[bytes]") -> int:
    """Does ahead what every case would do, and returns how many cases this server may run."""
    codes = [code for source in sources for code in nested(compile(source, "", "exec"))]
    names = {name for code in codes for name in code.co_names}
    constants = [constant for code in codes for constant in code.co_consts]
    strings = [constant for constant in constants if isinstance(constant, str)]
    for module in set(sys.modules) - MODULES_AT_START:
        del sys.modules[module]
    for module in names.union(strings).intersection(PRELOADED.split()):
        __import__(module)
        for pattern in strings[:20] if module == "re" else []:
            try:
                sys.modules["re"].compile(pattern[:300])
            except Exception:
                continue
    # The harness of a function mentions sets; only the submission, which comes last, matters here.
    own = nested(compile(sources[-1], "", "exec"))
    own_names = {name for code in own for name in code.co_names}
    builds_set = any(opcode.opmap["BUILD_SET"] in code.co_code[::2] for code in own)
    hides_code = own_names & {"exec", "eval"} and any(
        word in str(constant)
        for constant in constants
        for word in ("set", "hash", "{")
        if type(constant) is not CodeType
    )
    packed = "exec" in own_names and max(sources[-1]) > 127
    has_frozenset = any(isinstance(constant, frozenset) for constant in constants)
    seeded = own_names & SEEDED_NAMES or builds_set or hides_code or packed or has_frozenset
    return RUNS_IF_SEEDED if seeded else RUNS_OTHERWISE


def new_main(path: str) -> ModuleType:
    module = ModuleType("__main__")
    loader = type(sys.modules["__main__"].__loader__)("__main__", path)  # type: ignore[misc, call-arg]
    vars(module).update(__loader__=loader, __builtins__=sys.modules["builtins"], __file__=path, __cached__=None)
    if sys.version_info < (3, 14):
        module.__annotations__ = {}
    return module


def hide_own_frames(frames: int, program_asks: bool) -> None:
    """Gives the program as much recursion as a fresh start would."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + frames)
    if program_asks:
        vars(sys).update(
            getrecursionlimit=lambda: get_limit() - frames,
            setrecursionlimit=lambda limit: set_limit(min(limit + frames, 2**31 - 1)),
        )


def idle_fork_hooks(text: bytes) -> "list[FunctionType]":
    """Hooks that a site's start-up files may bring in. They cost more than the fork, so unused ones are muted."""
    hooks = []
    if "threading" in sys.modules and not any(word in text for word in (b"hread", b"fork", b"exec", b"process")):
        hooks.append(vars(sys.modules["threading"])["_after_fork"])
    if "random" in sys.modules and b"random" not in text:
        # A program that reaches it after all imports a new copy, with a new seed.
        hooks.append(vars(sys.modules.pop("random"))["Random"].seed)
    return hooks


def receive(length: int) -> bytes:
    received = b""
    while len(received) < length:
        received += os.read(CONTROL, length - len(received)) or os._exit(0)
    return received


def fork_for_next_case(muted: "list[FunctionType]") -> "list[str]":
    """Serves until it is the child of a fork, and then returns that case's arguments."""
    bodies = [(hook, hook.__code__) for hook in muted]
    for hook, body in bodies:
        hook.__code__ = (lambda *_: None).__code__.replace(co_freevars=body.co_freevars)
    while True:
        words = receive(int(receive(8)))
        child = os.fork()
        if not child:
            os.close(CONTROL)
            for hook, body in bodies:
                hook.__code__ = body
            return [os.fsdecode(word) for word in words.split(b"\0")[:-1]] if words else []
        _, status, usage = os.wait4(child, 0)
        try:
            os.waitpid(-1, os.WNOHANG)
            leftovers = 1
        except ChildProcessError:
            leftovers = 0
        peak = usage.ru_maxrss >> (10 if sys.platform == "darwin" else 0)
        os.write(CONTROL, b"done %d %d %d\n" % (status, peak, leftovers))


def run(code: "CodeType | str", namespace: "dict[str, object]", ends_normally: bool) -> int:
    try:
        exec(code, namespace)
    except BaseException as ending:
        if ends_normally or isinstance(ending, (MemoryError, KeyboardInterrupt)):
            raise
        if not isinstance(ending, SystemExit):
            return 1
        return ending.code & 255 if isinstance(ending.code, int) else int(ending.code is not None)
    return 0


def flush() -> bool:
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
    source = read_bytes(path)
    beside = os.path.join(folder, "source.py")
    sources = [source, read_bytes(beside)] if os.path.exists(beside) else [source]
    text = b"".join(sources)
    code = compile(source, path, "exec")
    runs = prepare(sources)
    muted = idle_fork_hooks(text)
    ends_normally = any(word in sources[-1] for word in SHUTDOWN_WORDS)
    probe: dict[str, object] = {}
    run(DEPTH_PROBE, probe, True)
    hide_own_frames(sys.getrecursionlimit() - int(str(probe["reached"])), b"recursionlimit" in text)
    source_changes = os.path.exists(os.path.join(folder, "changes"))
    # Bound now, as the program may replace any of them.
    exit_now, collect, run_exit_hooks, count_exit_hooks = (
        os._exit,
        gc.collect,
        atexit._run_exitfuncs,
        atexit._ncallbacks,
    )
    atexit._clear()
    # The collector skips all that exists by now, which must not include the program's own module.
    gc.collect()
    gc.freeze()
    modules = sys.modules
    modules["__main__"], sys.path[0] = new_main(path), folder
    os.write(CONTROL, b"ready %d\n" % runs)

    sys.argv = [path, *fork_for_next_case(muted)]
    if source_changes:
        code = compile(read_bytes(path), path, "exec")
    status = run(code, vars(modules["__main__"]), ends_normally)
    if ends_normally or thread_count():
        return status
    # The real shutdown takes longer than most cases. These are the steps of it that can write output.
    flushed = flush()
    if count_exit_hooks():
        run_exit_hooks()
        flushed = flush()
    del modules["__main__"]
    collect()
    exit_now(status if flush() and flushed else 120)


sys.exit(main())

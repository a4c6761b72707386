"""Starts Python once, then runs each case in a fork that the program cannot tell from a fresh start.

A fork pays for every page that it touches, so all that can be done once is done before the first.
A program that can leave nothing behind needs no fork, and runs in the server itself.
It speaks the warm protocol of docs/sandbox.md.
"""

import sys

MODULES_AT_START = set(sys.modules)

import atexit
import gc
import marshal
import opcode
import os
import resource
from _thread import _count as thread_count
from types import CodeType, FunctionType, ModuleType

CONTROL, PATTERNS_OUT, STDIN_COPY = 3, 250, 251
# Importing these does nothing that a program can see, so it is done once for a program that names them.
PRELOADED = """re itertools collections math functools string operator json heapq bisect ast copy fractions decimal
    random typing dataclasses enum textwrap statistics"""
# Forks share one hash seed, so a program that could depend on it gets a new server every few cases.
SEEDED_NAMES = {"set", "frozenset", "hash", "id", "keys", "items", "__hash__"}
RUNS_IF_SEEDED, RUNS_OTHERWISE = 8, 1000
# With these, the interpreter's shutdown could write output, so it is not cut short.
SHUTDOWN_WORDS = b"""stderr excepthook dup yield coding __main__. builtins setattr Wrapper Writer mode fdopen
    'w "w 'a' "a" 'ab' "ab" 'bw "bw open(1 close( stdout" stdout' fd/1"""
# Fewer than `re` keeps, so that learning a pattern never evicts another.
MAX_PATTERNS = 480
# A program runs in place only if it imports no more than these, and names nothing that reaches the interpreter.
STATELESS = {"re", "math", "itertools", "functools", "operator", "string", "collections", "heapq", "bisect", "sys"}
WAYS_OUT = """getattr setattr delattr vars dir globals locals help breakpoint attrgetter methodcaller namedtuple
    singledispatch register reconfigure detach close closefd fileno os enum copyreg"""
REACHING = {*dir(sys), *WAYS_OUT.split()} - {"__name__", "stdin", "stdout", "argv", "exit", "maxsize"}
STORING = {opcode.opmap[name] for name in ("STORE_ATTR", "DELETE_ATTR", "LOAD_BUILD_CLASS")}
# Past this much growth, in KiB, the next case would be charged for it, so the server is started anew.
MAX_GROWTH = 32 << 10
GAPS = 4000
DEPTH_PROBE = "def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nreached = f(2)"


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def nested(code: CodeType) -> "list[CodeType]":
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [code] + [deeper for constant in inner for deeper in nested(constant)]


def leaves_nothing(program: CodeType) -> bool:
    """Whether all that it can change is its own namespace and its standard streams."""
    for code in nested(program):
        operations, operands = code.co_code[::2], code.co_code[1::2]
        imports = (at for operation, at in zip(operations, operands) if operation == opcode.opmap["IMPORT_NAME"])
        if (
            len(code.co_names) > 255
            or not STORING.isdisjoint(operations)
            or not REACHING.isdisjoint(code.co_names)
            or any(name[0] == "_" and name.strip("_") and name != "__name__" for name in code.co_names)
            or any(at >= len(code.co_names) or code.co_names[at] not in STATELESS for at in imports)
        ):
            return False
    return True


class Source:
    """What can be told about the submission without running it."""

    def __init__(self, path: str) -> None:
        self.text = read_bytes(path)
        self.codes = nested(compile(self.text, path, "exec"))
        self.names = {name for code in self.codes for name in code.co_names}
        self.constants = [value for code in self.codes for value in code.co_consts if type(value) is not CodeType]
        self.words = self.names.union(value for value in self.constants if isinstance(value, str))

    def mentions(self, words: bytes) -> bool:
        return any(word in self.text for word in words.split())

    def may_reach(self, module: str) -> bool:
        """Whether it names a part of a package, like `collections.abc`, that is there only once something loads it."""
        package, _, part = module.rpartition(".")
        is_named = part in self.names or f".{part}".encode() in self.text
        # These two always have all their parts.
        return is_named and package not in ("", "os", "typing")

    def may_depend_on_hashes(self) -> bool:
        builds_set = any(opcode.opmap["BUILD_SET"] in code.co_code[::2] for code in self.codes)
        quoted_set = any(word in str(value) for value in self.constants for word in ("set", "hash", "{"))
        hides_set = bool(self.names & {"exec", "eval"}) and (quoted_set or not self.text.isascii())
        has_frozenset = any(isinstance(value, frozenset) for value in self.constants)
        return bool(self.names & SEEDED_NAMES) or builds_set or hides_set or has_frozenset


class Patterns:
    """Compiling regexes is most of a golfed case, so the server compiles those that its forks have needed."""

    def __init__(self) -> None:
        self.compile, self.cache = sys.modules["re"].compile, vars(sys.modules["re"])["_cache"]
        self.known = len(self.cache)
        self.inbox, outbox = os.pipe()
        os.dup2(outbox, PATTERNS_OUT, inheritable=False)
        os.close(outbox)
        os.set_blocking(self.inbox, False)
        os.set_blocking(PATTERNS_OUT, False)

    def report(self) -> None:
        if self.known < len(self.cache) and self.known < MAX_PATTERNS:
            try:
                new = [(text, int(flags)) for _, text, flags in list(self.cache)[self.known :]]
                os.write(PATTERNS_OUT, marshal.dumps(new))
            except (OSError, TypeError, ValueError):
                return

    def learn(self) -> None:
        try:
            for text, flags in marshal.loads(os.read(self.inbox, 1 << 16))[: MAX_PATTERNS - self.known]:
                # The flag DEBUG prints.
                self.compile(text, flags & ~128)
        except BlockingIOError:
            return
        except Exception:
            self.known = MAX_PATTERNS
        self.known = max(self.known, len(self.cache))


def new_main(path: str) -> ModuleType:
    module = ModuleType("__main__")
    loader = type(sys.modules["__main__"].__loader__)("__main__", path)  # type: ignore[call-arg, misc, unused-ignore]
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


def idle_fork_hooks(source: Source) -> "list[FunctionType]":
    """Hooks that a site's start-up files may bring in. They cost more than the fork, so unused ones are muted."""
    hooks = []
    if "threading" in sys.modules and not source.mentions(b"hread fork process coding"):
        hooks.append(vars(sys.modules["threading"])["_after_fork"])
    if "random" in sys.modules and not source.mentions(b"random statistics"):
        # A program that reaches it after all imports a new copy, with a new seed.
        hooks.append(vars(sys.modules.pop("random"))["Random"].seed)
    return hooks


def receive(length: int) -> bytes:
    received = b""
    while len(received) < length:
        received += os.read(CONTROL, length - len(received)) or os._exit(0)
    return received


def next_arguments() -> "list[str]":
    return [os.fsdecode(word) for word in receive(int(receive(8))).split(b"\0")[:-1]]


def report(status: int, peak: int, restart: int, cpu: float, in_place: bool) -> None:
    peak >>= 10 if sys.platform == "darwin" else 0
    os.write(CONTROL, b"done %d %d %d %d %d\n" % (status, peak, restart, max(1, round(cpu * 1e6)), in_place))


def fork_for_next_case(muted: "list[FunctionType]", patterns: "Patterns | None") -> "list[str]":
    """Serves until it is the child of a fork, and then returns that case's arguments."""
    bodies = [(hook, hook.__code__) for hook in muted]
    for hook, body in bodies:
        hook.__code__ = (lambda *_: None).__code__.replace(co_freevars=body.co_freevars)
    while True:
        arguments = next_arguments()
        child = os.fork()
        if not child:
            os.close(CONTROL)
            if patterns:
                os.close(patterns.inbox)
            for hook, body in bodies:
                hook.__code__ = body
            return arguments
        _, status, usage = os.wait4(child, 0)
        try:
            os.waitpid(-1, os.WNOHANG)
            leftovers = 1
        except ChildProcessError:
            leftovers = 0
        if patterns:
            patterns.learn()
        report(status, usage.ru_maxrss, leftovers, usage.ru_utime + usage.ru_stime, False)


def run(code: "CodeType | str", namespace: "dict[str, object]", ends_normally: bool) -> int:
    # A plain call takes one level of recursion less once Python has seen it often.
    arguments = code, namespace
    try:
        exec(*arguments)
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


class InPlace:
    """Runs each case in the server itself, with a new namespace and a new standard input."""

    def __init__(self, path: str) -> None:
        self.path, self.encoding, self.errors = path, sys.stdin.encoding, sys.stdin.errors
        self.checked: set[CodeType] = set()
        self.first_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        os.dup2(0, STDIN_COPY)
        sys.addaudithook(self.check)

    def check(self, event: str, arguments: "tuple[CodeType, ...]") -> None:
        """What a program passes to `exec` or `eval` must leave nothing behind either."""
        if event == "exec" and arguments[0].co_filename in ("<string>", self.path) and arguments[0] not in self.checked:
            if not leaves_nothing(arguments[0]):
                os._exit(0)
            if len(self.checked) < 100:
                self.checked.add(arguments[0])

    def begin(self) -> "dict[str, object]":
        sys.argv = [self.path, *next_arguments()]
        os.dup2(STDIN_COPY, 0)
        sys.stdin = open(0, encoding=self.encoding, errors=self.errors, newline="\n", closefd=False)  # noqa: SIM115
        self.before = resource.getrusage(resource.RUSAGE_SELF)
        return {"__name__": "__main__"}

    def end(self, namespace: "dict[str, object]", status: int) -> None:
        status = status if flush() else 120
        usage = resource.getrusage(resource.RUSAGE_SELF)
        cpu = usage.ru_utime + usage.ru_stime - self.before.ru_utime - self.before.ru_stime
        # A file that the program left open must not close the next case's input.
        namespace.clear()
        gc.collect()
        report(status << 8, usage.ru_maxrss, usage.ru_maxrss > self.first_peak + MAX_GROWTH, cpu, True)


def main() -> int:
    path = sys.argv[1]
    folder = os.path.dirname(path)
    # In the `function` form the main file is a harness, and the submission is beside it.
    beside = os.path.join(folder, "source.py")
    source = Source(beside if os.path.exists(beside) else path)
    source_changes = os.path.exists(os.path.join(folder, "changes"))
    code = source.codes[0] if source.codes[0].co_filename == path else compile(read_bytes(path), path, "exec")
    for module in set(sys.modules) - MODULES_AT_START:
        del sys.modules[module]
    for module in source.words.intersection(PRELOADED.split()):
        __import__(module)
    if any(source.may_reach(module) for module in set(sys.modules) - MODULES_AT_START):
        return 0
    quoted = [value for value in source.constants if value != "__main__"]
    is_quoting = any(word in str(value) for value in quoted for word in ("import", "__", "attr", "class"))
    stays = code is source.codes[0] and leaves_nothing(code) and not is_quoting and not source.mentions(SHUTDOWN_WORDS)
    stays = not os.environ.pop("GOLF_FORK", "") and stays
    patterns = Patterns() if not stays and "re" in source.words and not source.mentions(b"._cache") else None
    muted, ends_normally = idle_fork_hooks(source), source.mentions(SHUTDOWN_WORDS)
    probe: dict[str, object] = {}
    run(DEPTH_PROBE, probe, True)
    hide_own_frames(sys.getrecursionlimit() - int(str(probe["reached"])), source.mentions(b"recursionlimit"))
    exit_now = os._exit
    atexit._clear()
    # The collector skips all that exists by now, which must not include the program's own module.
    gc.collect()
    # Integers that land in the gaps of a used heap are a sixth slower to make than in a fresh one, so the gaps are filled.
    _filling = list(range(1000, 1000 + GAPS))
    gc.freeze()
    sys.modules["__main__"], sys.path[0] = new_main(path), os.path.realpath(folder)
    os.write(CONTROL, b"ready %d\n" % (RUNS_IF_SEEDED if source.may_depend_on_hashes() else RUNS_OTHERWISE))

    in_place = InPlace(path) if stays else None
    while in_place:
        namespace = in_place.begin()
        try:
            code = compile(read_bytes(path), path, "exec") if source_changes else code
            status = run(code, namespace, False)
        except (SyntaxError, ValueError):
            status = 1
        in_place.end(namespace, status)
    sys.argv = [path, *fork_for_next_case(muted, patterns)]
    if source_changes:
        code = compile(read_bytes(path), path, "exec")
    status = run(code, vars(sys.modules["__main__"]), ends_normally)
    if patterns:
        patterns.report()
    if ends_normally or thread_count() or atexit._ncallbacks():
        return status
    # The real shutdown takes longer than most cases, and has nothing more to write.
    exit_now(status if flush() else 120)


sys.exit(main())

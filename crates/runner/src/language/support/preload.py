"""Loads an interpreter that is written in Python once, then runs each case in a fork of it.

Its arguments are the interpreter's script and that script's own, to which each case's are added.
The protocol is in docs/sandbox.md.
"""

import ast
import atexit
import gc
import os
import sys
from types import ModuleType

CONTROL = 3
# Forks share one hash seed, so the server is started anew now and then.
RUNS = 500


def receive(length: int) -> bytes:
    received = b""
    while len(received) < length:
        received += os.read(CONTROL, length - len(received)) or os._exit(0)
    return received


def fork_for_next_case() -> "list[str]":
    """Serves until it is the child of a fork, and then returns that case's arguments."""
    while True:
        words = receive(int(receive(8)))
        child = os.fork()
        if not child:
            os.close(CONTROL)
            return [os.fsdecode(word) for word in words.split(b"\0")[:-1]]
        _, status, usage = os.wait4(child, 0)
        try:
            os.waitpid(-1, os.WNOHANG)
            leftovers = 1
        except ChildProcessError:
            leftovers = 0
        peak = usage.ru_maxrss >> (10 if sys.platform == "darwin" else 0)
        cpu = (usage.ru_utime + usage.ru_stime) * 1e6
        os.write(CONTROL, b"done %d %d %d %d\n" % (status, peak, leftovers, cpu))


def main() -> None:
    del sys.argv[0]
    script = sys.argv[0]
    # Python also runs a folder, by the `__main__.py` in it.
    path = os.path.join(script, "__main__.py") if os.path.isdir(script) else script
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    imports: list[ast.stmt] = [line for line in tree.body if isinstance(line, (ast.Import, ast.ImportFrom))]
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = path
    exec(compile(ast.Module(imports, []), path, "exec"), {"__name__": "__main__"})
    code = compile(tree, path, "exec")
    sys.stdout.flush()
    gc.collect()
    gc.freeze()
    os.write(CONTROL, b"ready %d\n" % RUNS)

    sys.argv += fork_for_next_case()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    status = 0
    try:
        exec(code, vars(module))
    except SystemExit as ending:
        if not isinstance(ending.code, (int, type(None))):
            raise
        status = ending.code or 0
    # The real shutdown takes longer than most cases, and has nothing more to write.
    atexit._run_exitfuncs()
    for stream in sys.stdout, sys.stderr:
        stream.flush()
    os._exit(status & 255)


main()

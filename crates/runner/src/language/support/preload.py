"""The warm server for an interpreter that is written in Python. It loads the interpreter once, and forks for each case.

The command line is the interpreter's script and that script's arguments. Each case's arguments are appended to it.
"""

import ast
import atexit
import os
import sys
from types import ModuleType

from fork_server import freeze_heap, serve

# Forks share one hash seed, so the server is restarted after this many cases.
MAX_CASES = 500


def main() -> None:
    del sys.argv[0]
    script = sys.argv[0]
    # If the script is a folder, Python runs the `__main__.py` in it.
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
    freeze_heap()

    sys.argv += serve(MAX_CASES)
    # Only a child gets here.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    status = 0
    try:
        exec(code, vars(module))
    except SystemExit as error:
        if not isinstance(error.code, (int, type(None))):
            raise
        status = error.code or 0
    # The interpreter's shutdown takes longer than most cases, so only the parts that write output are run.
    atexit._run_exitfuncs()
    for stream in sys.stdout, sys.stderr:
        stream.flush()
    os._exit(status & 255)


main()

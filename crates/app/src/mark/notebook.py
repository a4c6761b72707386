"""Reads a JSON list of notebook cells, and prints one Python program that does what running them all would do.

IPython parses each cell, and writes its own syntax as calls of `get_ipython()`. A magic that runs Python code is
replaced by that code. Other magics, shell commands and requests for help are left out, as their output is no answer.
"""

import ast
import json
import sys
import textwrap

from IPython.core.inputtransformer2 import TransformerManager  # type: ignore[import-not-found, unused-ignore]

TIMERS = ("time", "prun")


def replacement(call: ast.Call, is_statement: bool) -> "str | None":
    """Returns the Python code for a call on `get_ipython()`, or None for any other call."""
    method = call.func
    if not isinstance(method, ast.Attribute) or ast.unparse(method.value) != "get_ipython()":
        return None
    words = [str(argument.value) for argument in call.args if isinstance(argument, ast.Constant)]
    if method.attr == "run_line_magic" and len(words) == 2 and words[0] in TIMERS:
        return convert(words[1]).strip()
    if method.attr == "run_cell_magic" and len(words) == 3 and is_statement:
        name, line, body = words
        if name in TIMERS:
            return convert(body)
        if name == "capture":
            return "with __import__('contextlib').redirect_stdout(__import__('io').StringIO()):\n" + textwrap.indent(convert(body) + "pass", " ")
        if name in ("writefile", "file") and line.split():
            path, mode = line.split()[-1], "a" if "-a" in line.split() else "w"
            return f"__import__('sys').path.append('.');print(end={body!r},file=open({path!r},{mode!r}),flush=True)"
    return "None"


def convert(cell: str) -> str:
    code: str = TransformerManager().transform_cell(cell)
    try:
        tree = ast.parse(code)
    except SyntaxError as error:
        return f"raise SyntaxError({error.msg!r})\n"
    statements = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.lineno == node.end_lineno]
    lines = code.encode().splitlines(keepends=True)
    for call in sorted(calls, key=lambda it: -it.col_offset):
        new = replacement(call, call in statements)
        if new is not None:
            line = lines[call.lineno - 1]
            lines[call.lineno - 1] = line[: call.col_offset] + new.encode() + line[call.end_col_offset :]
    return b"".join(lines).decode()


def main() -> None:
    program = "".join(convert(cell) for cell in json.load(sys.stdin))
    if "display(" in program:
        # A notebook that prints nothing shows its answer in this way.
        stream = "stderr" if "print(" in program else "stdout"
        program = (
            f"def display(*values, **_): print(*map(repr, values), sep='\\n', file=__import__('sys').{stream})\n{program}"
        )
    sys.stdout.buffer.write(program.encode())


main()

"""Calls the function in source.py with the arguments on standard input: twice, or once for each case of a batch."""

import sys
from _ast import Expr, Expression, Lambda, Module, PyCF_ONLY_AST

# Loading `typing` would take longer than most cases.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, TracebackType
    from typing import TypeVar

    T = TypeVar("T")

ENTRY = "{entry}"
PLAIN_RESULTS = "{plain_results}"
CURRIED = "{if curried}yes{end}"
LEFT = "{if left}yes{end}"
ENDLESS = "{if endless}{item count}{end}"
MARK = "\x1egolf\x1e"
BATCH = "{batch}"
INTEGER_LIST_BYTES = b" ,[]-0123456789"
MIN_LENGTH_FOR_SCANNER = 200
# The frames of `main` and `call_function`, which a plain call from the top level does not have.
HARNESS_FRAMES = 2
# Earlier calls may have done work, such as compiling a regex, for which a first call needs this many frames.
STRICT_RECURSION_MARGIN = 100
PATH = __file__.removesuffix("main.py") + "source.py"


def load(namespace: "dict[str, object]") -> object:
    """Returns the entry, or else the last top-level expression, or else the only function that the source defines."""
    with open(PATH, "rb") as file:
        source = file.read()
    if ENTRY:
        exec(compile(source, PATH, "exec"), namespace)
        return eval(ENTRY, namespace)
    tree = compile(source, PATH, "exec", PyCF_ONLY_AST)
    assert isinstance(tree, Module)
    alone = [statement for statement in tree.body if isinstance(statement, Expr)]
    chosen = [statement for statement in alone if isinstance(statement.value, Lambda)] or alone
    if chosen:
        tree.body.remove(chosen[-1])
    exec(compile(tree, PATH, "exec"), namespace)
    last = eval(compile(Expression(chosen[-1].value), PATH, "eval"), namespace) if chosen else None
    # A packed source ends in a call of `exec`, which defines the function and returns None.
    defined = [value for value in namespace.values() if getattr(value, "__module__", None) == "source"]
    return defined[0] if last is None and len(defined) == 1 else last


def may_catch_errors() -> bool:
    """Whether the function could notice a lower recursion limit and still return."""
    with open(PATH, "rb") as file:
        source = file.read()
    return any(word in source for word in (b"except", b"finally", b"recursionlimit"))


def plain(value: object) -> object:
    if PLAIN_RESULTS and type(value) is not int:
        # The contests' checker writes the result with `json.dumps`, and then refuses a minus sign.
        if not isinstance(value, (list, tuple, dict, int, float, str)) and value is not None:
            sys.exit(f"the result holds a {type(value).__name__}, which JSON cannot; make it a list")
        if isinstance(value, float) and float.__repr__(value) == "-0.0":
            return "-0.0"
    if value is None or type(value) in (int, str, bool, float):
        return value
    if isinstance(value, (bytes, bytearray)):
        return value.decode()
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if hasattr(value, "__iter__") and not isinstance(value, str):
        return list(map(plain, value))
    if hasattr(value, "as_integer_ratio"):
        numerator, denominator = value.as_integer_ratio()
        return numerator if denominator == 1 else numerator / denominator
    return str(value)


def without_digit_limit(convert: "Callable[[], T]") -> "T":
    """Calls `convert` with no limit on the digits of an integer. The limit still holds for the submission."""
    limit = getattr(sys, "get_int_max_str_digits", int)()
    set_limit = getattr(sys, "set_int_max_str_digits", int)
    set_limit(0)
    converted = convert()
    set_limit(limit)
    return converted


class StateMonitor:
    """Detects state that a call leaves behind, by comparing every object that the source can reach with a snapshot."""

    Function, Code, Module = type(plain), type(plain.__code__), type(sys)
    # A module's internal state cannot be inspected, so the source may use only these modules, which keep none.
    STATELESS = "re math cmath itertools functools operator string collections zlib heapq bisect copy fractions"
    UNSAFE_NAMES = "setattr delattr vars __dict__ __import__ __builtins__ __self__ __globals__ open input id _cache"
    IMMUTABLE = "int float complex str bytes bool NoneType ellipsis range frozenset Pattern RegexFlag method_descriptor"
    MAX_VALUES = 2000
    # The opcodes that set or delete an attribute, or import. They are in the first sample and not in the second.
    STORE_OPCODES = frozenset(compile("a.b = a; del a.b; import a", "", "exec").co_code[::2])
    STORE_OPCODES -= {*compile("a = a; a = 0; a = None; a.b; del a", "", "exec").co_code[::2]}

    def __init__(self, namespace: "dict[str, object]", function: object) -> None:
        self.namespace, self.function, self.immutable = namespace, function, set(self.IMMUTABLE.split())
        self.harmless: set[object] = set()
        self.before = self.state()

    def is_fresh(self) -> bool:
        now = self.before and self.state()
        if not (self.before and now and list(map(id, now)) == list(map(id, self.before))):
            self.before = None
        return self.before is not None

    def state(self) -> "list[object] | None":
        """Returns every object that the source can reach, or None if one of them cannot be inspected."""
        values = [self.function, *(value for name, value in self.namespace.items() if name != "__builtins__")]
        seen = set()
        for value in values:
            if type(value).__name__ not in self.immutable and id(value) not in seen:
                seen.add(id(value))
                parts = self.parts(value)
                if parts is None or len(values) > self.MAX_VALUES:
                    return None
                values += [*parts, None]
        return values

    def parts(self, value: object) -> "list[object] | None":
        if type(value) is dict:
            return [*value, *value.values()]
        if type(value) in (list, tuple, set):
            return [*value]  # type: ignore[misc]
        if isinstance(value, self.Function) and value.__globals__ is self.namespace:
            cells = [cell.cell_contents for cell in value.__closure__ or () if "empty" not in repr(cell)]
            held = [value.__defaults__, value.__kwdefaults__, value.__dict__, *cells]
            return held if value.__code__ in self.harmless or self.is_harmless(value.__code__) else None
        if isinstance(value, self.Module):
            is_stateless = value.__name__.lstrip("_") in ["builtins", *self.STATELESS.split()]
            return [] if is_stateless else None
        if type(value) is type(len):
            is_unsafe = value.__name__ in self.UNSAFE_NAMES.split()
            return None if is_unsafe else [value.__self__]  # type: ignore[attr-defined]
        if isinstance(value, (self.Function, type)):
            return [] if value.__module__.lstrip("_") in ["builtins", *self.STATELESS.split()] else None
        return None

    def is_harmless(self, code: "CodeType") -> bool:
        text = " ".join([*code.co_names, *(value for value in code.co_consts if isinstance(value, str))])
        inner = [value for value in code.co_consts if isinstance(value, self.Code)]
        if any(word in text for word in self.UNSAFE_NAMES.split() if word != "id") or "id" in code.co_names:
            return False
        if not self.STORE_OPCODES.isdisjoint(code.co_code[::2]) or not all(map(self.is_harmless, inner)):
            return False
        self.harmless.add(code)
        return True


class JsonSettings:
    """The settings of the scanner inside `json`, which reads a grid ten times as fast as the compiler does."""

    strict, object_hook, object_pairs_hook, parse_float, parse_int, parse_constant = True, None, None, float, int, float


def is_made_of(characters: bytes, text: str) -> bool:
    return text.isascii() and not text.encode().translate(None, characters)


def parse_arguments(text: str, scan: "Callable[[str, int], tuple[object, int]] | None") -> "list[object]":
    parsed = scan(text, 0)[0] if scan and is_made_of(INTEGER_LIST_BYTES, text) else eval(text, {})
    assert isinstance(parsed, list)
    return parsed


def to_literal(result: object) -> str:
    text = without_digit_limit(result.__repr__) if type(result) in (list, tuple) else "?"
    return text if is_made_of(INTEGER_LIST_BYTES + b"()", text) else without_digit_limit(plain(result).__repr__)


def call_function(function: object, given: "list[object]") -> object:
    for group in [[one] for one in given] if CURRIED else [given]:
        function = function(*group)  # type: ignore[operator]
    if ENDLESS and hasattr(function, "__next__"):
        return [item for _, item in zip(range(int(ENDLESS)), function)]  # type: ignore[call-overload]
    return function


def report_error(kind: "type[BaseException]", error: BaseException, frames: "TracebackType | None") -> None:
    """Prints an uncaught error without the frames of this harness."""
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    sys.__excepthook__(kind, error.with_traceback(frames), frames)


def main() -> None:
    sys.excepthook = report_error
    stdout, text = sys.stdout, sys.stdin.read()
    calls, scan, monitor = [text, text], None, None
    namespace: dict[str, object] = {"__name__": "source", "__file__": PATH}
    is_strict = sys.argv[1:] == ["strict"]
    del sys.argv[1:]
    function = load(namespace)
    if not callable(function):
        sys.exit("the source is not one function; name the one to call with --entry")
    if text.startswith(BATCH):
        calls = text.split(BATCH)[1:]
    if is_strict and not may_catch_errors():
        monitor = StateMonitor(namespace, function)
    sys.setrecursionlimit(sys.getrecursionlimit() + HARNESS_FRAMES - STRICT_RECURSION_MARGIN * is_strict)
    if len(text) > MIN_LENGTH_FOR_SCANNER:
        from _json import make_scanner

        scan = make_scanner(JsonSettings)  # type: ignore[arg-type]
    for call in calls:
        given = without_digit_limit(lambda: parse_arguments(call, scan))  # noqa: B023
        stdout.write(MARK)
        stdout.flush()
        result = to_literal(call_function(function, given)) + (f"\nleft {to_literal(given)}" if LEFT else "")
        stdout.write(f"{MARK}{result}\n" + ("fresh\n" if monitor and monitor.is_fresh() else ""))


main()

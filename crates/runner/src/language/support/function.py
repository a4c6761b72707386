"""Calls the function in source.py with the arguments on standard input: twice, or once for each of a batch."""

import sys
from _ast import Expr, Expression, Lambda, Module, PyCF_ONLY_AST

# Loading `typing` would take longer than most cases.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import TypeVar

    T = TypeVar("T")

ENTRY = "{entry}"
PLAIN_RESULTS = "{plain_results}"
CURRIED = "{if curried}yes{end}"
LEFT = "{if left}yes{end}"
ENDLESS = "{if endless}{item count}{end}"
MARK = "\x1egolf\x1e"
BATCH = "{batch}"
WHOLE_NUMBERS = b" ,[]-0123456789"
WORTH_A_SCANNER = 200
PATH = __file__.removesuffix("main.py") + "source.py"


def load(namespace: "dict[str, object]") -> object:
    """Without an entry, the function is the last expression that stands alone, or else the only one defined."""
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
    # A packed source ends in a call of `exec`, which defines the function and gives nothing.
    defined = [value for value in namespace.values() if getattr(value, "__module__", None) == "source"]
    return defined[0] if last is None and len(defined) == 1 else last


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
    return str(value)


def at_any_length(convert: "Callable[[], T]") -> "T":
    """Lifts the limit on the digits of an integer, which still holds for the function itself."""
    limit = getattr(sys, "get_int_max_str_digits", int)()
    set_limit = getattr(sys, "set_int_max_str_digits", int)
    set_limit(0)
    converted = convert()
    set_limit(limit)
    return converted


class Witness:
    """Vouches that calls leave nothing behind: all that the source holds is as it was, and it reaches for no more."""

    Function, Code, Module = type(plain), type(plain.__code__), type(sys)
    # A module's own state cannot be watched, so only these may be named, which keep none.
    STATELESS = "re math cmath itertools functools operator string collections zlib heapq bisect copy fractions"
    REACHING = "setattr delattr vars __dict__ __import__ __builtins__ __self__ __globals__ open input id _cache"
    FIXED = "int float complex str bytes bool NoneType ellipsis range frozenset Pattern RegexFlag method_descriptor"
    MOST_VALUES = 2000
    # The instructions that set or delete an attribute, or import: those of the first sample and not the second.
    STORING = frozenset(compile("a.b = a; del a.b; import a", "", "exec").co_code[::2])
    STORING -= {*compile("a = a; a = 0; a = None; a.b; del a", "", "exec").co_code[::2]}

    def __init__(self, namespace: "dict[str, object]", function: object) -> None:
        self.namespace, self.function, self.fixed = namespace, function, set(self.FIXED.split())
        self.harmless: set[object] = set()
        self.before = self.state()

    def is_fresh(self) -> bool:
        now = self.before and self.state()
        if not (self.before and now and list(map(id, now)) == list(map(id, self.before))):
            self.before = None
        return self.before is not None

    def state(self) -> "list[object] | None":
        """Every object that the source can reach, or nothing if one of them cannot be looked into."""
        values = [self.function, *(value for name, value in self.namespace.items() if name != "__builtins__")]
        seen = set()
        for value in values:
            if type(value).__name__ not in self.fixed and id(value) not in seen:
                seen.add(id(value))
                parts = self.parts(value)
                if parts is None or len(values) > self.MOST_VALUES:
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
            return None if value.__name__ in self.REACHING.split() else [value.__self__]  # type: ignore[attr-defined]
        if isinstance(value, (self.Function, type)):
            return [] if value.__module__.lstrip("_") in ["builtins", *self.STATELESS.split()] else None
        return None

    def is_harmless(self, code: "CodeType") -> bool:
        text = " ".join([*code.co_names, *(value for value in code.co_consts if isinstance(value, str))])
        inner = [value for value in code.co_consts if isinstance(value, self.Code)]
        if any(word in text for word in self.REACHING.split() if word != "id") or "id" in code.co_names:
            return False
        if not self.STORING.isdisjoint(code.co_code[::2]) or not all(map(self.is_harmless, inner)):
            return False
        self.harmless.add(code)
        return True


class Json:
    """The settings of the scanner inside `json`, which reads a grid ten times as fast as the compiler does."""

    strict, object_hook, object_pairs_hook, parse_float, parse_int, parse_constant = True, None, None, float, int, float


def is_made_of(characters: bytes, text: str) -> bool:
    return text.isascii() and not text.encode().translate(None, characters)


def arguments(text: str, scan: "Callable[[str, int], tuple[object, int]] | None") -> "list[object]":
    parsed = scan(text, 0)[0] if scan and is_made_of(WHOLE_NUMBERS, text) else eval(text, {})
    assert isinstance(parsed, list)
    return parsed


def shown(result: object) -> str:
    text = at_any_length(result.__repr__) if type(result) in (list, tuple) else "?"
    return text if is_made_of(WHOLE_NUMBERS + b"()", text) else at_any_length(plain(result).__repr__)


def called(function: object, given: "list[object]") -> object:
    for group in [[one] for one in given] if CURRIED else [given]:
        function = function(*group)  # type: ignore[operator]
    if ENDLESS and hasattr(function, "__next__"):
        return [item for _, item in zip(range(int(ENDLESS)), function)]  # type: ignore[call-overload]
    return function


def main() -> None:
    stdout, text = sys.stdout, sys.stdin.read()
    calls, scan, witness = [text, text], None, None
    namespace: dict[str, object] = {"__name__": "source", "__file__": PATH}
    function = load(namespace)
    if not callable(function):
        sys.exit("the source is not one function; name the one to call with --entry")
    if text.startswith(BATCH):
        calls, witness = text.split(BATCH)[1:], Witness(namespace, function)
    if len(text) > WORTH_A_SCANNER:
        from _json import make_scanner

        scan = make_scanner(Json)  # type: ignore[arg-type]
    for call in calls:
        given = at_any_length(lambda: arguments(call, scan))  # noqa: B023
        stdout.write(MARK)
        stdout.flush()
        result = shown(called(function, given)) + (f"\nleft {shown(given)}" if LEFT else "")
        stdout.write(f"{MARK}{result}\n" + ("fresh\n" if witness and witness.is_fresh() else ""))


main()

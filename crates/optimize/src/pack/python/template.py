"""Reads a line of names to keep and then a program, and prints the program's template as JSON. It never runs it.

Among the names, `*` stands for every global one, and `?` says that nothing will judge the result.
`template.rs` explains the output. Python's own parser is used because the scopes must be exact.
"""

import ast
import builtins
import io
import json
import re
import sys
import tokenize
from bisect import bisect_left
from importlib.util import decode_source
from itertools import accumulate, chain

Position = tuple[int, int]
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# Words by which a program may reach its variables by name, or print their names.
REFLECTION = re.compile(
    r"eval|exec|compile|locals|globals|vars|dir|help|modules|_getframe|exc_info|exception|(f|gi|co|tb)_[a-z]{4,}"
    r"|inspect|traceback|dis|pickle|marshal|doctest|timeit|cProfile|pdb|gc|__(?!init__|import__).*"
)
# In a program with these words, an operator may not commute, or the order of evaluation may be observable.
ORDER_SENSITIVE = {"class", "try", "with", "case", "numpy", "sympy", "defaultdict"}
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}


class Scope:
    def __init__(self, parent: "Scope | None", node: ast.AST) -> None:
        self.chain: list[Scope] = [self, *(parent.chain if parent else [])]
        self.node = node
        self.bound: set[str] = set()


class Names:
    """Every use of a name, with its scope."""

    def __init__(self, tree: ast.Module) -> None:
        self.module = Scope(None, tree)
        self.uses: list[tuple[ast.AST, str, Scope]] = []
        # No variable is renamed from or to one of these names.
        self.pinned: set[str] = set()
        self.visit(tree, self.module)

    def use(self, node: ast.AST, field: str, scope: Scope, owner: "Scope | None") -> None:
        self.uses.append((node, field, scope))
        if owner:
            (self.pinned if isinstance(owner.node, ast.ClassDef) else owner.bound).add(getattr(node, field))

    def visit(self, node: ast.AST, scope: Scope) -> None:
        inner, outside, inside = Scope(scope, node), list(ast.iter_child_nodes(node)), list[ast.AST]()
        if isinstance(node, ast.Name):
            self.use(node, "id", scope, None if isinstance(node.ctx, ast.Load) else scope)
        elif isinstance(node, ast.NamedExpr):
            owner = next(it for it in scope.chain if not isinstance(it.node, COMPREHENSIONS))
            self.use(node.target, "id", scope, owner)
            outside = [node.value]
        elif isinstance(node, COMPREHENSIONS):
            first = node.generators[0]
            inside, outside = [first.target, *first.ifs, *(it for it in outside if it is not first)], [first.iter]
        elif isinstance(node, (*FUNCTIONS, ast.Lambda, ast.ClassDef)):
            inside = [node.body] if isinstance(node, ast.Lambda) else [*node.body]
            outside = [it for it in outside if it not in inside]
            if not isinstance(node, ast.Lambda):
                self.use(node, "name", scope, scope)
            if not isinstance(node, ast.ClassDef):
                for parameter in ast.iter_child_nodes(node.args):
                    if isinstance(parameter, ast.arg):
                        self.use(parameter, "arg", inner, inner)
        elif not isinstance(node, (ast.arg, ast.Attribute, ast.Constant)):
            # Imports, `global`, keyword arguments, `except ... as` and patterns hold names as bare strings.
            for _, value in ast.iter_fields(node):
                words = value if isinstance(value, list) else [value]
                self.pinned.update(word.split(".")[0] for word in words if isinstance(word, str))
        for child in outside:
            self.visit(child, scope)
        for child in inside:
            self.visit(child, inner)


def tokens_of(source: str) -> "list[tuple[int, str, Position]]":
    """The tokens, with positions as `ast` counts them. An f-string is one token in every version of Python."""
    lines, tokens, opened = source.split("\n"), [], []
    for kind, text, start, end, _ in tokenize.generate_tokens(io.StringIO(source).readline):
        if tokenize.tok_name[kind].endswith("STRING_START"):
            opened.append(start)
        elif tokenize.tok_name[kind].endswith("STRING_END"):
            kind, start = tokenize.STRING, opened.pop()
            text = "\n".join([*lines[start[0] - 1 : end[0] - 1], lines[end[0] - 1][: end[1]]])[start[1] :]
        if not opened and kind not in (tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER) and text != ";":
            column = len(lines[start[0] - 1][: start[1]].encode()) if text.strip() else -1
            tokens.append((kind, text, (start[0], column)))
    return tokens


def start_of(node: ast.AST) -> Position:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def end_of(node: ast.AST) -> Position:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def precedence(node: ast.AST) -> type:
    """A value that is equal for operators of the same precedence."""
    kind = type(getattr(node, "op", None))
    return ast.Add if kind is ast.Sub else ast.Mult if kind in (ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult) else kind


def commutes(left: ast.AST, sign: str, right: ast.AST) -> bool:
    """Whether the operands can be swapped for all built-in types. `a+b` is not `b+a` for lists, but `a+1` is `1+a`."""
    if any(isinstance(it, ast.Constant) and isinstance(it.value, int) for it in (left, right)):
        return sign in ("+", "*", "&", "|", "^", *MIRRORED)
    effects = (ast.Call, ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await, ast.Starred, *COMPREHENSIONS)
    parts = chain(ast.walk(left), ast.walk(right))
    is_pure = not any(isinstance(it, (*effects, ast.In, ast.NotIn)) for it in parts)
    return is_pure and sign in ("*", *MIRRORED)


class Template:
    def __init__(self, source: str, kept: "list[str]") -> None:
        self.tree, self.tokens = ast.parse(source), tokens_of(source)
        self.nodes = list(ast.walk(self.tree))
        self.index = {place: at for at, (_, _, place) in enumerate(self.tokens)}
        # Blank tokens have no usable position, so they repeat the previous one. That keeps the list sorted.
        self.places = list(accumulate((place if text.strip() else (0, 0) for _, text, place in self.tokens), max))
        self.formatted = {it for node in self.nodes if type(node).__name__.endswith("Str") for it in ast.walk(node)}
        self.words = {text for kind, text, _ in self.tokens if kind == tokenize.NAME}
        self.words.update(getattr(it, "id", getattr(it, "attr", "")) for it in self.nodes)
        # Switch 0 chooses tabs over spaces, and switch 1 exchanges single and double quotes.
        self.switches = [source.count("\t") > source.count(" "), False]
        self.swaps: list[int] = []
        self.pieces: list[list[object]] = [
            [self.piece(kind, text)] if text.strip() else [] for kind, text, _ in self.tokens
        ]
        self.variables: list[dict[str, object]] = []
        self.pinned = self.find_variables(kept)
        self.find_lines()
        if not self.words & ORDER_SENSITIVE:
            self.find_swaps()

    def switch(self, is_on: bool) -> int:
        self.switches.append(is_on)
        return len(self.switches) - 1

    def piece(self, kind: int, text: str) -> object:
        if kind == tokenize.STRING and re.fullmatch(r"""\w*(['"])[^'"]*\1""", text):
            return {"either": [1, text, text.translate({34: 39, 39: 34})]}
        return {"text": text}

    def uses_reflection(self) -> bool:
        """Whether names are observable, as they also are through `f(**named)` and through an error's message."""
        return any(map(REFLECTION.fullmatch, self.words - {"__name__"})) or any(
            getattr(it, "attr", "") == "__name__"
            or (isinstance(it, ast.keyword) and not it.arg)
            or (isinstance(it, ast.ExceptHandler) and it.name)
            or (isinstance(it, ast.Constant) and re.search(r"__\w+__", str(it.value)) and it.value != "__main__")
            for it in self.nodes
        )

    def find_variables(self, kept: "list[str]") -> "set[str]":
        names, is_dynamic = Names(self.tree), self.uses_reflection()
        if is_dynamic:
            strings = " ".join(text for kind, text, _ in self.tokens if kind == tokenize.STRING)
            quoted = re.findall(r"[^\W\d]\w*", re.sub(r"\\.", " ", strings))
            names.pinned.update(self.words if "?" in kept else quoted)
        keeps_globals = "*" in kept or "*" in names.pinned
        found: dict[tuple[Scope, str], tuple[int, list[int], set[Scope]]] = {}
        for node, field, scope in names.uses:
            name, at = getattr(node, field), self.index.get(start_of(node), -1)
            at += 0 if field != "name" else 1
            owner = next((it for it in scope.chain if name in it.bound), names.module)
            number, places, crossed = found.setdefault((owner, name), (len(found), [], set()))
            is_token = self.tokens[at][1] == name and not isinstance(node, ast.ClassDef)
            places.append(at if is_token else -1)
            crossed.update(scope.chain[: scope.chain.index(owner) + 1])
            setattr(node, field, f"{number}")
        hidden = {it.id for it in self.formatted if isinstance(it, ast.Name)}
        scopes = {scope: number for number, (scope, _) in enumerate(found)}
        for (owner, name), (number, places, crossed) in found.items():
            is_shared = keeps_globals or name in kept or name not in owner.bound or hasattr(builtins, name)
            is_kept = -1 in places or f"{number}" in hidden or name in names.pinned or name.startswith("__")
            is_kept = is_kept or owner is names.module and is_shared
            seen_in = [scopes[it] for it in crossed if it in scopes]
            self.variables.append({"name": name, "kept": is_kept, "scope": scopes[owner], "seen_in": seen_in})
            for at in [] if is_kept else places:
                self.pieces[at] = [{"variable": number}]
        return names.pinned | set(kept if is_dynamic else [])

    def find_lines(self) -> None:
        """Adds a switch for each optional line break. A block that follows its colon must stay on one line."""
        joins: dict[Position, tuple[str, list[int]]] = {}
        for node in self.nodes:
            for _, body in ast.iter_fields(node):
                if isinstance(body, list) and body and isinstance(body[0], ast.stmt):
                    simple = [not hasattr(it, "body") and not hasattr(it, "cases") for it in body]
                    opener: list[int] = []
                    for turn, statement in enumerate(body):
                        at = self.index.get(start_of(statement), 0)
                        is_first = not self.tokens[at - 1][1].strip()
                        if turn == 0 and all(simple) and node is not self.tree:
                            opener = [self.switch(is_first)]
                            joins[start_of(statement)] = "", opener
                        elif turn and simple[turn - 1] and simple[turn]:
                            joins[start_of(statement)] = ";", [*opener, self.switch(is_first)]
        depth, is_first, after_colon = 0, False, 0
        self.breaks: dict[int, object] = {}
        for at, (kind, text, place) in enumerate(self.tokens):
            depth += (kind == tokenize.INDENT) - (kind == tokenize.DEDENT)
            if not text.strip():
                is_first, after_colon = True, 0
            elif is_first or place in joins:
                joined, switches = joins.get(place, ("", []))
                after_colon |= not is_first and not joined
                self.breaks[at] = {"line": [depth + after_colon, joined, switches]}
                is_first = False

    def find_swaps(self) -> None:
        """Adds a switch for each swap, innermost first. Each swap replaces its tokens with a single piece."""
        for node in reversed(self.nodes):
            if isinstance(node, ast.BinOp):
                left, right = node.left, node.right
            elif isinstance(node, ast.Compare) and len(node.ops) == 1:
                left, right = node.left, node.comparators[0]
            else:
                continue
            if node in self.formatted:
                continue
            first, middle, end = (bisect_left(self.places, it) for it in (start_of(node), end_of(left), end_of(node)))
            while self.tokens[middle][1] == ")":
                middle += 1
            sign = self.tokens[middle][1]
            # In `a%b*c`, the left operand would need brackets on the right.
            needs_brackets = (
                isinstance(left, ast.BinOp)
                and precedence(left) == precedence(node)
                and start_of(left) == start_of(node)
            )
            if commutes(left, sign, right) and not needs_brackets:
                self.swaps.append(self.switch(False))
                before, after = (list(chain(*self.pieces[a:b])) for a, b in ((first, middle), (middle + 1, end)))
                swap = [self.swaps[-1], before, [sign, MIRRORED.get(sign, sign)], after]
                self.pieces[first:end] = [[{"swap": swap}], *([] for _ in range(first + 1, end))]

    def to_json(self) -> str:
        lines = ([self.breaks[at], *some] if at in self.breaks else some for at, some in enumerate(self.pieces))
        pieces = [piece for some in lines for piece in some]
        kept = [it["name"] if it["kept"] else "" for it in self.variables]
        shown = {"pieces": pieces, "variables": self.variables, "pinned": sorted(self.pinned)}
        tree_dump = ast.dump(self.tree) + repr(kept)
        return json.dumps({**shown, "switches": self.switches, "swaps": self.swaps, "tree_dump": tree_dump})


names_to_keep = sys.stdin.buffer.readline().decode().split()
print(Template(decode_source(sys.stdin.buffer.read()), names_to_keep).to_json())

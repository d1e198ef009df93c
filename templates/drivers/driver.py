"""Handles solution.py: --compile, --program ARGUMENTS..., or --function NAME RESULT TYPES...

RESULT is a type, after `POSITION:` where a parameter is changed in place.
"""

from __future__ import annotations

import builtins
import marshal
import sys

# Importing typing would cost every run several milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, TracebackType
    from typing import Any

FOLDER = __file__[: -len("driver.py")]
# What a function may use without importing it. Only what it mentions is loaded, since imports take time.
MODULES = "array bisect collections copy functools heapq itertools math operator random re string sys typing"
NAMES = {
    "bisect": "bisect_left bisect_right insort insort_left insort_right",
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "functools": "cache cmp_to_key lru_cache partial reduce",
    "heapq": "heapify heappop heappush heappushpop heapreplace nlargest nsmallest",
    "itertools": "accumulate chain combinations count groupby islice pairwise permutations product zip_longest",
    "math": "ceil comb factorial floor gcd inf isqrt lcm log log2 prod sqrt",
    "operator": "add itemgetter mul sub xor",
    "typing": "Any Callable Deque Dict Iterable List Optional Sequence Set Tuple Union",
}


def mentioned(code: CodeType) -> set[str]:
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            names |= mentioned(constant)
    return names


def supply_imports(code: CodeType) -> None:
    names = mentioned(code)
    for module in names.intersection(MODULES.split()):
        setattr(builtins, module, __import__(module))
    for module, members in NAMES.items():
        for member in names.intersection(members.split()):
            setattr(builtins, member, getattr(__import__(module), member, None))


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(1_100_000)
    vars(sys)["setrecursionlimit"] = lambda limit: None
    if sys.version_info >= (3, 12):
        # These versions cap recursion through C, so functools must fall back on its cache written in Python.
        import _functools

        del _functools._lru_cache_wrapper


class ListNode:
    def __init__(self, val: int = 0, next: ListNode | None = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(self, val: int = 0, left: TreeNode | None = None, right: TreeNode | None = None) -> None:
        self.val = val
        self.left = left
        self.right = right


LINKS = {"ListNode": ("next",), "TreeNode": ("left", "right")}


def inner(kind: str) -> str | None:
    """The type of an array's elements."""
    if kind.endswith("Grid"):
        return kind[: -len("Grid")] + "Array"
    return kind[: -len("Array")] if kind.endswith("Array") else None


def is_token(text: str) -> bool:
    return bool(text) and min(text) > " "


def is_quoted(text: str) -> bool:
    return text == '""' or text[0] == text[-1] == '"' and "\\u00" in text


def unquoted(token: bytes) -> str:
    text = token.decode()
    if not is_quoted(text):
        return text
    first, *escaped = text[1:-1].split("\\u00")
    return first + "".join(chr(int(piece[:2], 16)) + piece[2:] for piece in escaped)


def quoted(text: str) -> str:
    if is_token(text) and not is_quoted(text):
        return text
    return '"' + "".join(f"\\u{ord(it):04x}" if it <= " " or it in '"\\' else it for it in text) + '"'


def read_nodes(make: Any, links: tuple[str, ...], tokens: Iterator[bytes]) -> object:
    nodes: list[object] = []
    for place in range(-1, int(next(tokens)) - 1):
        token = next(tokens)
        if token != b"null":
            nodes.append(make(int(token)))
            if place >= 0:
                setattr(nodes[place // len(links)], links[place % len(links)], nodes[-1])
    return nodes[0] if nodes else None


def read(kind: str, tokens: Iterator[bytes], scope: dict[str, Any]) -> object:
    if kind in LINKS:
        return read_nodes(scope.get(kind, globals()[kind]), LINKS[kind], tokens)
    if kind in ("IntArray", "LongArray"):
        from itertools import islice

        return list(map(int, islice(tokens, int(next(tokens)))))
    element = inner(kind)
    token = next(tokens)
    if element:
        return [read(element, tokens, scope) for _ in range(int(token))]
    if kind == "Bool":
        return token[0] in b"tT1"
    return unquoted(token) if kind in ("Char", "String") else float(token) if kind == "Double" else int(token)


def show_nodes(links: tuple[str, ...], first: Any) -> str:
    nodes = [first]
    seen = set()
    for node in nodes:
        if node is not None:
            if id(node) in seen:
                return "cycle"
            seen.add(id(node))
            nodes += [getattr(node, link) for link in links]
    while nodes and nodes[-1] is None:
        nodes.pop()
    return " ".join([str(len(nodes)), *["null" if node is None else show("Int", node.val) for node in nodes]])


def show(kind: str, value: Any) -> str:
    if kind in LINKS:
        return show_nodes(LINKS[kind], value)
    element = inner(kind)
    if element and value is not None:
        elements = [show(element, it) for it in value]
        return " ".join([str(len(elements)), *elements])
    if kind == "Bool" and value in (True, False):
        return "true" if value else "false"
    if kind == "Double" and isinstance(value, (int, float)):
        return f"{value:.9f}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if kind in ("Char", "String"):
        return quoted(str(value))
    text = str(value).replace("\n", " ")
    return f"\t{text}\t" if kind == "Bare" and not is_token(text) else text


def find(name: str, scope: dict[str, Any]) -> Callable[[], Any]:
    """Gives a function that gives the callable for one case."""
    classes = [it for it in (scope.get("Solution"), *scope.values()) if isinstance(it, type)]
    # An imported class may have a method of the same name, such as `count`.
    owner = next((it for it in classes if it.__module__ == "solution" and hasattr(it, name)), None)
    if owner:
        return lambda: getattr(owner(), name)
    if name not in scope:
        sys.exit(f"The function {name} must be at the top level of the file or of a class.")
    return lambda: scope[name]


def drive(code: CodeType, scope: dict[str, Any], name: str, result: str, *parameters: str) -> None:
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    tokens = iter(sys.stdin.buffer.read().split())
    supply_imports(code)
    vars(builtins).update(ListNode=ListNode, TreeNode=TreeNode)
    try:
        exec(code, scope)
    except SystemExit as ended:
        # The learner's own test of the function may end so.
        if ended.code:
            raise
    fresh = find(name, scope)
    changed, _, result = result.rpartition(":")
    for _ in range(int(next(tokens))):
        arguments = [read(kind, tokens, scope) for kind in parameters]
        value = fresh()(*arguments)
        results.write(show(result, arguments[int(changed)] if changed else value).encode() + b"\n")
        results.flush()


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    import linecache
    import traceback

    with open(FOLDER + "solution.py", encoding="utf-8") as source:
        linecache.cache["solution.py"] = (0, None, source.readlines(), "solution.py")
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    print(file=sys.stderr, end="\n" if kind is MemoryError else "")
    traceback.print_exception(kind, error, trace, limit=-20)


def stop(code: object = None) -> None:
    """`exit` and `quit`, which Python lacks when it starts without `site`."""
    raise SystemExit(code)


def main(mode: str, *arguments: str) -> None:
    sys.excepthook = report
    if mode == "--compile":
        with open(FOLDER + "solution.py", encoding="utf-8") as source, open(FOLDER + "solution.code", "wb") as compiled:
            marshal.dump(compile(source.read(), "solution.py", "exec", dont_inherit=True), compiled)
        return
    with open(FOLDER + "solution.code", "rb") as compiled:
        code = marshal.loads(compiled.read())
    start(code, mode, *arguments)


def start(code: CodeType, mode: str, *arguments: str) -> None:
    allow_deep_recursion()
    sys.path.append(FOLDER)
    vars(builtins).update(exit=stop, quit=stop)
    module = type(sys)("solution" if mode == "--function" else "__main__")
    sys.modules["driver"], sys.modules[module.__name__] = sys.modules["__main__"], module
    if mode == "--function":
        drive(code, vars(module), *arguments)
    else:
        module.__file__ = FOLDER + "solution.py"
        sys.argv[:] = [module.__file__, *arguments]
        exec(code, vars(module))


if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)
if __name__ == "__main__":
    main(*sys.argv[1:])

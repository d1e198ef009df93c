"""Says which loops go round, as src/language/checks/passes.rs reads it.

As a script, it compiles solution.py in the driver's place, with calls to itself as a module.
"""

from __future__ import annotations

import sys
from posix import write
from time import monotonic

LOOPS_PER_LINE = 4
entered: dict[int, int] = {}
passed: dict[int, int] = {}


def enter(loop: int) -> None:
    period = int(monotonic() * 200)
    if entered.get(loop) != period:
        entered[loop] = period
        write(2, f"\ncounterplay-loop enter {period} {loop}\n".encode())


def go_round(loop: int, names: tuple[str, ...]) -> None:
    period = int(monotonic() * 200)
    if passed.get(loop) != period:
        passed[loop] = period
        frame = sys._getframe(1)
        text = f"\ncounterplay-loop pass {period} {loop}\n"
        for name in names:
            value = frame.f_locals.get(name, frame.f_globals.get(name, sys))
            if is_short(value):
                text += f"counterplay-value {name} = {value!r}\n"
        write(2, text.encode(errors="replace"))


def is_short(value: object) -> bool:
    if isinstance(value, (str, list)):
        return len(value) <= 20 and all(isinstance(it, (str, int, float)) for it in value)
    return value is None or isinstance(value, float) or isinstance(value, int) and value.bit_length() < 200


def compile_marked() -> None:
    import ast
    import marshal

    def call(text: str, place: ast.stmt) -> ast.stmt:
        statement = ast.parse(text).body[0]
        for node in ast.walk(statement):
            ast.copy_location(node, place)
        return statement

    class Marker(ast.NodeTransformer):
        def mark(self, loop: ast.While | ast.For) -> list[ast.stmt]:
            self.generic_visit(loop)
            number = loop.lineno * LOOPS_PER_LINE
            words = ast.walk(loop.test if isinstance(loop, ast.While) else loop.target)
            found = sorted((it.col_offset, it.id) for it in words if isinstance(it, ast.Name))
            names = tuple(dict.fromkeys(name for _, name in found))
            loop.body.insert(0, call(f"counterplay_loops.go_round({number}, {names!r})", loop))
            return [call(f"counterplay_loops.enter({number})", loop), loop]

        def visit_While(self, node: ast.While) -> list[ast.stmt]:
            return self.mark(node)

        def visit_For(self, node: ast.For) -> list[ast.stmt]:
            return self.mark(node)

    with open("solution.py", encoding="utf-8") as source:
        tree = Marker().visit(ast.parse(source.read()))
    futures = [i for i, it in enumerate(tree.body) if isinstance(it, ast.ImportFrom) and it.module == "__future__"]
    tree.body.insert(max(futures, default=-1) + 1, call("import counterplay_loops", tree.body[-1]))
    with open("solution.code", "wb") as compiled:
        marshal.dump(compile(tree, "solution.py", "exec", dont_inherit=True), compiled)


if __name__ == "__main__":
    compile_marked()

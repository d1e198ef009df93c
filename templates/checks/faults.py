"""Runs DRIVER ARGUMENTS..., and reports an uncaught error as src/language/checks/python.rs reads it."""

from __future__ import annotations

import ast
import os
import reprlib
import sys
import threading
from types import FrameType, ModuleType, TracebackType

SOURCE = "solution.py"
REPORTED = 86
# Unwinding from the driver's own limit takes seconds.
DEEPEST = 100_000
FRAMES = 64


def own_frames(trace: TracebackType | None) -> list[tuple[FrameType, int]]:
    """Innermost first."""
    frames = []
    while trace:
        if trace.tb_frame.f_code.co_filename == SOURCE:
            frames.append((trace.tb_frame, trace.tb_lineno))
        trace = trace.tb_next
    return frames[: -FRAMES - 1 : -1]


def values(frame: FrameType, line: int) -> dict[str, str]:
    """Of the variables and fields that the line names."""
    with open(os.path.join(os.path.dirname(__file__), SOURCE), encoding="utf-8") as source:
        nodes = [it for it in ast.walk(ast.parse(source.read())) if isinstance(it, (ast.Name, ast.Attribute))]
    scope = {**frame.f_globals, **frame.f_locals}
    short = reprlib.Repr()
    short.maxlist = short.maxtuple = short.maxset = short.maxdeque = 10
    short.maxlevel = 2
    shown = {}
    for node in sorted((it for it in nodes if it.lineno == line), key=lambda it: it.col_offset):
        if isinstance(node, ast.Name):
            holder, key, name = scope, node.id, node.id
        elif isinstance(node.value, ast.Name):
            holder, key, name = getattr(scope.get(node.value.id), "__dict__", {}), node.attr, ast.unparse(node)
        else:
            continue
        value = holder.get(key, sys)
        # These would show only a name or an address.
        if callable(value) or isinstance(value, ModuleType) or (text := short.repr(value)).startswith("<"):
            continue
        shown[name] = text
        if isinstance(value, (list, tuple, str)) and "..." in text:
            shown[f"len({name})"] = str(len(value))
    return shown


def report(error: BaseException) -> None:
    frames = own_frames(error.__traceback__)
    kind = next(it for it in type(error).__mro__ if it.__module__ == "builtins")
    lines = [kind.__name__, *(f"frame@{SOURCE}:{line}" for _, line in frames)]
    try:
        lines[0] += f": {error}"[:300].rstrip(": ")
        if not isinstance(error, RecursionError):
            lines += [f"counterplay-value {name} = {text}" for name, text in values(*frames[0]).items()]
    finally:
        # The program's own `__str__` or `__repr__` may fail.
        text = "".join(line.replace("\n", " ") + "\n" for line in lines)
        os.write(2, f"\ncounterplay-report\n{text}".encode(errors="replace"))
        os._exit(REPORTED)


def report_thread(ended: threading.ExceptHookArgs) -> None:
    if ended.exc_value and not isinstance(ended.exc_value, SystemExit):
        report(ended.exc_value)


def main() -> None:
    del sys.argv[0]
    set_limit = sys.setrecursionlimit
    vars(sys)["setrecursionlimit"] = lambda limit: set_limit(min(limit, DEEPEST))
    threading.excepthook = report_thread
    with open(sys.argv[0], encoding="utf-8") as driver:
        code = compile(driver.read(), sys.argv[0], "exec", dont_inherit=True)
    try:
        exec(code, {"__name__": "__main__", "__file__": sys.argv[0]})
    except Exception as error:  # noqa: BLE001
        report(error)


main()

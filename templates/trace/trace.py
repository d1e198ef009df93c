"""Runs the driver on these arguments, and writes the steps of solution.py as src/language/trace/records.rs reads them.

A value is read only through the methods of built-in types, so that none of the program's own code runs.
"""

from __future__ import annotations

import ast
import os
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from opcode import opname
from types import FrameType, GetSetDescriptorType, MemberDescriptorType
from typing import Any, NoReturn

FOLDER = os.path.dirname(__file__)
sys.path.append(FOLDER)
driver = __import__("driver")

MAX_STEPS = 1000
MAX_BYTES = 4 << 20
MAX_VARIABLES = 48
MAX_CELLS = 2000
MAX_ENTRIES = 256
MAX_TEXT = 100
# How many items are shown at each depth, where they are plain and where they have items of their own.
CELLS = (64, 24, 8, 4)
ROWS = (24, 12, 4, 2)
SEQUENCES: tuple[Any, ...] = (list, tuple, deque, set, frozenset, bytearray)
IS_FUNCTION = 1
LOOPS = (ast.For, ast.While)


def plain(value: Any) -> str | None:
    kind = type(value)
    if kind is int and value.bit_length() > 3 * MAX_TEXT:
        return f"({value.bit_length()} bits)"
    if kind is str or kind is bytes:
        return repr(value[:MAX_TEXT]) + "…" * (len(value) > MAX_TEXT)
    if kind is int or kind is bool or kind is float or value is None or kind is range or kind is complex:
        return repr(value)
    return repr(value) if class_of(kind)[0] in ("decimal", "fractions") else None


def class_of(kind: type) -> tuple[str, str]:
    return vars(type)["__module__"].__get__(kind), vars(type)["__name__"].__get__(kind)


def base_of(value: object) -> Any:
    """The built-in container that it is one of, if any."""
    kind = type(value)
    if class_of(kind) == ("array", "array"):
        return kind
    return next((base for base in (*SEQUENCES, dict) if issubclass(kind, base)), None)


def fields_of(value: object) -> dict[str, object] | None:
    """None unless its class is the program's own, or a node of the driver's."""
    kind = type(value)
    if class_of(kind)[0] not in ("solution", "__main__", "driver"):
        return None
    fields = {}
    for name, member in vars(kind).items():
        if name == "__dict__" and type(member) is GetSetDescriptorType:
            fields.update(member.__get__(value))
        elif type(member) is MemberDescriptorType:
            try:
                fields[name] = member.__get__(value)
            except AttributeError:
                continue
    return fields


def key_text(key: Any, depth: int = 0) -> str:
    base = base_of(key)
    if base not in (tuple, frozenset) or depth > 2:
        return plain(key) or "…"
    return "(" + ", ".join(key_text(part, depth + 1) for part in islice(base.__iter__(key), CELLS[1])) + ")"


def show(value: Any, fields: list[str], depth: int = 0) -> bool:
    """Adds the value to a record's fields, unless it is of a kind that is not shown."""
    if (text := plain(value)) is not None:
        fields.append("=" + text)
        return True
    base = base_of(value)
    entries = value if base is dict else None if base else fields_of(value)
    if not base and entries is None:
        return False
    if depth == len(CELLS):
        fields.append("=…")
    elif entries is not None:
        # An ordered dictionary keeps its order apart from its items.
        items = entries.items() if class_of(type(entries)) == ("collections", "OrderedDict") else dict.items(entries)
        fields.append(f"{{{dict.__len__(entries)}")
        for key, item in islice(items, CELLS[depth] if depth else MAX_ENTRIES):
            if len(fields) > MAX_CELLS:
                break
            fields.append("=" + key_text(key) if base else f"={key}")
            show_items([item], fields, depth)
        fields.append("}")
    else:
        first = list(islice(base.__iter__(value), CELLS[depth]))
        fields.append(f"[{base.__len__(value)}")
        show_items(first[: ROWS[depth]] if first and base_of(first[0]) else first, fields, depth)
        fields.append("]")
    return True


def show_items(items: Iterable[object], fields: list[str], depth: int) -> None:
    for item in items:
        if type(item) is int and item.bit_length() < 64:
            fields.append(f"={item}")
        elif not show(item, fields, depth + 1):
            fields.append("=…")
        if len(fields) > MAX_CELLS:
            break


def text_of(value: object) -> str | None:
    fields: list[str] = []
    return "\t".join(fields) if show(value, fields) else None


class Outline:
    """What the tracer needs to know of the source."""

    def __init__(self, source: bytes) -> None:
        # The first line of the statement that each line is part of.
        self.starts: dict[int, int] = {}
        self.one_line_loops: set[int] = set()
        self.lambdas: dict[int, str] = {}
        # Leaves out what `import *` brings.
        self.assigned: set[str] = set()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, (ast.stmt, ast.ExceptHandler)):
                first = min(it.lineno for it in [node, *getattr(node, "decorator_list", [])])
                self.starts.update(dict.fromkeys(range(first, (node.end_lineno or first) + 1), node.lineno))
            for case in getattr(node, "cases", []):
                self.starts[case.pattern.lineno] = case.pattern.lineno
            if isinstance(node, LOOPS) and node.body[0].lineno == node.lineno:
                self.one_line_loops.add(node.lineno)
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
                self.lambdas[node.value.lineno] = ast.unparse(node.targets[0])
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.assigned.add(node.id)


class Recorder:
    def __init__(self) -> None:
        self.channel = os.dup(1)
        self.stdout = sys.stdout
        self.lock = threading.RLock()
        self.calls = 0
        self.steps = 0
        self.written = 0
        self.latest: dict[str, str] = {}

    def write(self, *fields: object) -> None:
        try:
            self.stdout.flush()
        except (OSError, ValueError):
            pass  # The program has closed it.
        record = "\0\x1e" + "\t".join(map(str, fields)) + "\n"
        self.written += os.write(self.channel, record.encode(errors="replace"))

    def end(self, why: str) -> NoReturn:
        self.write(why)
        os._exit(0)

    def step(self, frame: FrameType, *head: object) -> None:
        with self.lock:
            self.steps += 1
            if self.steps > MAX_STEPS or self.written > MAX_BYTES:
                self.end("cut")
            shown = ((name, text) for name, value in variables(frame) if (text := text_of(value)))
            fields = []
            for name, text in islice(shown, MAX_VARIABLES):
                fields += [name, "~" if self.latest.get(name) == text else text]
                self.latest[name] = text
            self.write(*head, *fields)


def variables(frame: FrameType) -> Iterator[tuple[str, object]]:
    code = frame.f_code
    own = dict(frame.f_locals) if code.co_flags & IS_FUNCTION else {}
    yield from ((name, own[name]) for name in own if name != "self" and name.isidentifier())
    if (fields := fields_of(own.get("self"))) is not None:
        shared = {name: value for name, value in vars(type(own["self"])).items() if name in outline.assigned}
        yield from ((f"self.{name}", value) for name, value in {**shared, **fields}.items() if name[:2] != "__")
    hidden = (*code.co_varnames, *code.co_cellvars) if code.co_flags & IS_FUNCTION else ()
    for name, value in list(frame.f_globals.items()):
        if name in outline.assigned and name not in own and name not in hidden:
            yield name, value


class Call:
    """The trace function of one frame."""

    def __init__(self, frame: FrameType, name: str, parent: int) -> None:
        with recorder.lock:
            recorder.calls += 1
            self.number = recorder.calls
        self.line = 0
        code = frame.f_code
        recorder.write("call", self.number, parent, name, *code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])

    def __call__(self, frame: FrameType, event: str, value: object) -> Call:
        line = outline.starts.get(frame.f_lineno, frame.f_lineno)
        if event == "line" and (line != self.line or line in outline.one_line_loops):
            self.line = line
            recorder.step(frame, "line", self.number, line)
        # An exception and a `yield` leave a frame by this event too.
        elif event == "return" and "RETURN" in opname[frame.f_code.co_code[frame.f_lasti]]:
            returned = None if value is None else text_of(value)
            recorder.step(frame, "return", self.number, self.line, returned or "-")
        return self


def enter(frame: FrameType, _event: str, _value: object) -> Any:
    code = frame.f_code
    if code.co_filename != "solution.py":
        return None
    if frame.f_trace:
        return frame.f_trace  # A generator goes on.
    name = outline.lambdas.get(code.co_firstlineno, "<") if code.co_name == "<lambda>" else code.co_name
    if name == "<module>":
        return Call(frame, "", 0) if mode == "--program" else None
    if name.startswith("<") or not code.co_flags & IS_FUNCTION:
        return None
    caller = frame.f_back
    while caller and not isinstance(caller.f_trace, Call):
        # Beside a bare function, the statements of the file are the learner's own tests of it.
        if (caller.f_code.co_filename, caller.f_code.co_name) == ("solution.py", "<module>"):
            return None
        caller = caller.f_back
    return Call(frame, name, getattr(caller and caller.f_trace, "number", 0))


def end_thread(ended: threading.ExceptHookArgs) -> None:
    if ended.exc_type is not SystemExit:
        recorder.end("crash")


with open(FOLDER + "/solution.py", "rb") as solution:
    program = solution.read()
outline = Outline(program)
recorder = Recorder()
mode = sys.argv[1]
compiled = compile(program, "solution.py", "exec", dont_inherit=True)
threading.excepthook = end_thread
threading.settrace(enter)
sys.settrace(enter)
try:
    driver.start(compiled, *sys.argv[1:])
except MemoryError:
    raise
except Exception:  # noqa: BLE001
    recorder.end("crash")

"""Runs a Python program once for each try, as src/language/sweep/protocol.rs describes.

It takes the driver's arguments. A try's choice is the whole of the changed source.
"""

from __future__ import annotations

import gc
import mmap
import os
import signal
import struct
import sys
from types import FrameType
from typing import Any, NoReturn

FOLDER = os.path.dirname(__file__)
sys.path.append(FOLDER)
driver = __import__("driver")


def read_number() -> int:
    return int.from_bytes(request.read(4), "little")


def run(source: bytes, coverage: mmap.mmap | None) -> NoReturn:
    def trace(frame: FrameType, _event: str, _argument: object) -> Any:
        if coverage is None or frame.f_code.co_filename != "solution.py":
            return None
        coverage[frame.f_lineno or 0] = 1
        return trace

    status = 1
    results = sys.stdout
    try:
        code = compile(source, "solution.py", "exec", dont_inherit=True)
        if coverage is not None:
            sys.settrace(trace)
        try:
            driver.start(code, *sys.argv[1:])
        except SystemExit as ended:
            if ended.code:
                raise
        if "threading" in sys.modules:
            threading = sys.modules["threading"]
            for thread in threading.enumerate():
                if thread is not threading.current_thread():
                    thread.join()
        results.flush()
        status = 0
    finally:
        os._exit(status)


def serve(original: bytes) -> None:
    coverage = mmap.mmap(-1, original.count(b"\n") + 2)
    while request.peek(1):
        if read_number():
            with open("input", "wb+") as file:
                file.write(request.read(read_number()))
                os.dup2(file.fileno(), 0)
        _steps, micros, room = read_number(), read_number(), read_number()
        changed = request.read(read_number())
        coverage[:] = bytes(len(coverage))
        os.lseek(0, 0, os.SEEK_SET)
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            os.dup2(writing, 1)
            os.close(reading)
            os.close(writing)
            signal.setitimer(signal.ITIMER_PROF, micros / 1e6)
            run(changed or original, None if changed else coverage)
        os.close(writing)
        with open(reading, "rb") as pipe:
            output = pipe.read(room)
        _, status, used = os.wait4(child, 0)
        covered = b"" if changed else coverage[:]
        micros = int((used.ru_utime + used.ru_stime) * 1e6)
        head = struct.pack("<4I", status == 0 and len(output) < room, 0, micros, len(covered))
        os.write(1, head + covered + struct.pack("<I", len(output)) + output)


with open(os.dup(0), "rb") as request, open(FOLDER + "/solution.py", "rb") as solution:
    text = solution.read()
    # Imported once here, so that no try pays for it.
    for module in driver.mentioned(compile(text, "solution.py", "exec")).intersection(driver.MODULES.split()):
        __import__(module)
    gc.freeze()
    serve(text)

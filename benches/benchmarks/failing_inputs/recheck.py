"""Checks failing inputs again, sharing no code with the judge: plain compilers, bubblewrap and pyctd.

Usage: recheck.py PACKAGE < CASES. Each line of CASES is a JSON object with `path` (the submission), `input`, `expected`
and `try_smaller`. Each is answered by a line with `fault` (null if all holds) and `smaller` (a smaller failing input).
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml

PACKAGE = Path(sys.argv[1]).resolve()
SCRATCH = tempfile.TemporaryDirectory()
SECONDS = 5
RUNS = 3
TOKENS_THAT_MAY_COINCIDE = 8
ACCEPTED = 42
CPP = (".cc", ".cpp", ".cxx", ".c++")
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", *map(str, Path("/etc").glob("java*"))]

Program = tuple[Path, tuple[str, ...]]
Flags = tuple[str, ...]


class Unchecked(Exception):
    """A program that the check needs cannot be run."""


def run(program: Program, given: str, args: Flags = (), writable: Path | None = None, seconds: int = SECONDS):
    """The exit status, or None after a timeout, and the output."""
    folder, command = program
    confined = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    confined += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for path in [*SYSTEM, sys.base_prefix, sys.prefix, str(folder)]:
        confined += ["--ro-bind-try", path, path]
    if writable:
        confined += ["--bind", str(writable), str(writable)]
    limits = ["prlimit", f"--data={4 << 30}", f"--stack={512 << 20}", f"--fsize={64 << 20}", "--core=0"]
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
        stdin.write(given.encode())
        stdin.seek(0)
        try:
            status = subprocess.run(
                [*confined, "--chdir", str(folder), *limits, *command, *args],
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.DEVNULL,
                env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8"},
                timeout=seconds,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
        stdout.seek(0)
        return status, stdout.read().decode(errors="replace")


@cache
def build(source: Path) -> Program | None:
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    if source.is_dir():
        shutil.copytree(source, folder, dirs_exist_ok=True)
    else:
        shutil.copy(source, folder)

    def named(*endings: str) -> list[str]:
        return sorted(file.name for file in folder.iterdir() if file.suffix in endings)

    if names := named(*CPP):
        compiler, command = ["g++", "-std=gnu++20", "-O2", "-DONLINE_JUDGE", *names], ["./a.out"]
    elif names := named(".c"):
        compiler, command = ["gcc", "-std=gnu17", "-O2", "-DONLINE_JUDGE", "-static", *names, "-lm"], ["./a.out"]
    elif names := named(".java"):
        compiler = ["javac", "-J-Xmx768m", "-encoding", "UTF-8", *names]
        command = ["java", "-XX:+UseSerialGC", "-Xmx1g", "-Xss256m", "-cp", ".", Path(names[0]).stem]
    elif names := named(".py"):
        compiler = [sys.executable, "-m", "py_compile", *names]
        command = [sys.executable, "main.py" if "main.py" in names else names[0]]
    elif names := named(".ctd"):
        compiler, command = ["true"], [sys.executable, "-m", "checktestdata", names[0]]
    else:
        return None
    status, _ = run((folder, tuple(compiler)), "", writable=folder, seconds=120)
    return (folder, tuple(command)) if status == 0 else None


def programs_in(*folders: str) -> list[Path]:
    return sorted(path for folder in folders for path in (PACKAGE / folder).glob("[!.]*"))


@cache
def settings(path: Path) -> dict:
    return (path.is_file() and yaml.safe_load(path.read_text())) or {}


def words(values: dict, *keys: str) -> Flags:
    given = next((values[key] for key in keys if values.get(key)), "")
    return tuple(map(str, given if isinstance(given, list) else str(given).split()))


@cache
def groups() -> list[tuple[Flags, Flags]]:
    """The validators' and the checker's flags of each group of hidden tests, the last group first."""
    found = []
    for folder in sorted({test.parent for test in (PACKAGE / "data/secret").rglob("*.in")}, reverse=True):
        values: dict = {}
        for above in reversed([folder, *folder.parents]):
            if above.is_relative_to(PACKAGE):
                values |= settings(above / "testdata.yaml") | settings(above / "test_group.yaml")
        checker = words(settings(PACKAGE / "problem.yaml"), "validator_flags")
        checker += words(values, "output_validator_flags", "output_validator_args")
        found.append((words(values, "input_validator_flags", "input_validator_args"), checker))
    return list(dict.fromkeys(found))


@cache
def validators() -> list[Program]:
    built = list(filter(None, map(build, programs_in("input_validators", "input_format_validators"))))
    if not built:
        raise Unchecked("no validator builds")
    return built


@cache
def checker_flags_if_legal(given: str) -> Flags | None:
    def accepts(validator: Program, flags: Flags) -> bool:
        if validator[1][-1].endswith(".ctd"):
            return run(validator, given)[0] == 0
        return run(validator, given, flags)[0] == ACCEPTED

    for validator_flags, checker_flags in groups():
        if all(accepts(validator, validator_flags) for validator in validators()):
            return checker_flags
    return None


@cache
def answer(given: str) -> str:
    for source in sorted(programs_in("submissions/accepted"), key=lambda path: path.suffix not in (".c", *CPP)):
        if program := build(source):
            status, output = run(program, given, seconds=4 * SECONDS)
            if status == 0:
                return output
    raise Unchecked("no accepted solution answers")


def tokens_agree(right: str, output: str, flags: Flags) -> bool:
    def tolerance(kind: str) -> float:
        names = ("float_tolerance", f"float_{kind}_tolerance")
        return next((float(flags[flags.index(name) + 1]) for name in names if name in flags), -1)

    def agree(wanted: str, got: str) -> bool:
        if wanted == got or ("case_sensitive" not in flags and wanted.lower() == got.lower()):
            return True
        try:
            error = abs(float(wanted) - float(got))
        except ValueError:
            return False
        is_near = tolerance("relative") >= 0 and error <= tolerance("relative") * abs(float(wanted))
        return is_near or error <= tolerance("absolute")

    piece = r"(?a)\S+|\s" if "space_change_sensitive" in flags else r"(?a)\S+"
    wanted, got = re.findall(piece, right), re.findall(piece, output)
    return len(wanted) == len(got) and all(map(agree, wanted, got))


def is_right(given: str, output: str) -> bool:
    flags = checker_flags_if_legal(given) or ()
    if (PACKAGE / "output_validator").is_dir():
        checkers = [PACKAGE / "output_validator"]
    elif "custom" in settings(PACKAGE / "problem.yaml").get("validation", ""):
        checkers = programs_in("output_validators")
    else:
        return tokens_agree(answer(given), output, flags)
    built = list(filter(None, map(build, checkers)))
    if not built:
        raise Unchecked("the checker does not build")
    with tempfile.TemporaryDirectory(dir=SCRATCH.name) as folder:
        Path(folder, "in").write_text(given)
        Path(folder, "ans").write_text(answer(given))
        args = (f"{folder}/in", f"{folder}/ans", f"{folder}/", *flags)
        return all(run(checker, output, args, Path(folder))[0] == ACCEPTED for checker in built)


def passes(submission: Program, given: str) -> bool:
    status, output = run(submission, given)
    return status == 0 and is_right(given, output)


def is_agreed(given: str) -> bool:
    """A lax validator lets through inputs that have no right output, and those may not be shown."""
    return all(passes(program, given) for program in filter(None, map(build, programs_in("submissions/accepted"))))


def is_hidden_test(given: str) -> bool:
    def is_in(folder: str) -> bool:
        tests = (test for test in (PACKAGE / folder).rglob("*.in") if test.stat().st_size <= 4 * len(given))
        return any(test.read_text(errors="replace").split() == given.split() for test in tests)

    return len(given.split()) > TOKENS_THAT_MAY_COINCIDE and is_in("data/secret") and not is_in("data/sample")


def one_step_smaller(given: str) -> Iterator[str]:
    lines = given.splitlines(keepends=True)
    for index in range(len(lines)):
        yield "".join(lines[:index] + lines[index + 1 :])
    for token in re.finditer(r"\S+", given):
        before, after = given[: token.start()], given[token.end() :]
        yield before + after[1:] if after.startswith(" ") else before.removesuffix(" ") + after
        if re.fullmatch(r"-?[1-9][0-9]{0,999}", token[0]):
            number = int(token[0])
            yield f"{before}{number - 1 if number > 0 else number + 1}{after}"


def fault(submission: Program, given: str, expected: str) -> str | None:
    if checker_flags_if_legal(given) is None:
        return "illegal"
    if is_hidden_test(given):
        return "a hidden test"
    if not is_right(given, expected):
        return "wrong expected output"
    passed = [passes(submission, given) for _ in range(RUNS)]
    return "passes" if all(passed) else "passes sometimes" if any(passed) else None


def recheck(case: dict) -> dict:
    submission = build(Path(case["path"]))
    if not submission:
        raise Unchecked("the submission does not build")
    found = fault(submission, case["input"], case["expected"])
    candidates = one_step_smaller(case["input"]) if case["try_smaller"] and not found else []
    legal = (given for given in candidates if checker_flags_if_legal(given) is not None)
    failing = (given for given in legal if not any(passes(submission, given) for _ in range(RUNS)))
    return {"fault": found, "smaller": next(filter(is_agreed, failing), None)}


def main() -> None:
    # Without these, every program would seem to fail.
    if run((Path(SCRATCH.name), (sys.executable, "-c", "import checktestdata")), "")[0] != 0:
        sys.exit("Python cannot import checktestdata under bubblewrap.")
    for line in sys.stdin:
        try:
            print(json.dumps(recheck(json.loads(line))))
        except Unchecked as cause:
            print(json.dumps({"fault": f"unchecked: {cause}", "smaller": None}))


with SCRATCH:
    main()

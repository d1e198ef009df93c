"""Input validators for the 25 exercises of C-Pack-IPAs, which has none. The first argument names the exercise.

A model wrote them from the course's descriptions and tests. An input ends in a line break only where a test does.
Where a description gives no bound, the bound keeps the reference solution exact and quick.
"""

import re
import sys
from collections.abc import Callable

Rule = Callable[[str], bool]

INT_MAX = 2**31 - 1
INTEGER = r"0|-?[1-9][0-9]{0,9}"
REAL = r"(?!-0(\.0+)?$)-?(0|[1-9][0-9]{0,3})(\.[0-9]{1,3})?"
LINE = r"[ -~]{1,79}"
MESSAGE = r'"([ !#-\[\]-~]|\\["\\])*"'


def text(pattern: str) -> Rule:
    return lambda given: re.fullmatch(pattern, given) is not None


def integer(low: int, high: int) -> Rule:
    return lambda given: text(INTEGER)(given) and low <= int(given) <= high


def several(count: int, item: Rule) -> Rule:
    return lambda given: given.count(" ") == count - 1 and all(map(item, given.split(" ")))


def counted(most: int, item: Rule) -> Rule:
    def rule(given: str) -> bool:
        count, _, items = given.partition(" ")
        return integer(1, most)(count) and several(int(count), item)(items)

    return rule


def equally_long_numbers(given: str) -> bool:
    # The description allows 100 digits, but the reference solution has room for 79.
    return text(r"[0-9]{1,79} [0-9]{1,79}\n")(given) and len(set(map(len, given.split()))) == 1


ANY_INT = integer(-INT_MAX, INT_MAX)
BARS = counted(99, integer(1, 100))
RULES: dict[str, Rule] = {
    "lab02-ex01": several(3, ANY_INT),
    "lab02-ex02": several(2, ANY_INT),
    "lab02-ex03": several(2, integer(1, INT_MAX)),
    "lab02-ex04": several(3, ANY_INT),
    "lab02-ex05": integer(1, 10_000),
    "lab02-ex06": counted(100, text(REAL)),
    "lab02-ex07": integer(1, 1_000_000),
    "lab02-ex08": counted(100, text(REAL)),
    "lab02-ex09": integer(0, 100 * 3600 - 1),
    "lab02-ex10": integer(1, INT_MAX),
    "lab03-ex01": integer(2, 100),
    "lab03-ex02": integer(2, 100),
    "lab03-ex03": integer(1, 100),
    "lab03-ex04": text(r"[0-9]+([ \n][0-9]+)*"),
    "lab03-ex05": text(f"{MESSAGE}( {MESSAGE})*"),
    "lab03-ex06": text(r"[1-9][0-9]{0,99}"),
    "lab03-ex07": text(r"(0|[1-9][0-9]{0,6})( [+-] (0|[1-9][0-9]{0,6})){0,99}\n"),
    "lab04-ex01": BARS,
    "lab04-ex02": BARS,
    "lab04-ex03": BARS,
    "lab04-ex04": text(r"[!-~]{0,79}"),
    "lab04-ex05": text(LINE + r"\n?"),
    "lab04-ex06": text(LINE + r"\n?"),
    "lab04-ex07": text(LINE + r"\n[!-~]"),
    "lab04-ex08": equally_long_numbers,
}

if not RULES[sys.argv[1]](sys.stdin.buffer.read().decode("latin-1")):
    print(f"not an input of {sys.argv[1]}", file=sys.stderr)
    sys.exit(43)
sys.exit(42)

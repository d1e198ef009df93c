"""Plays the perfect engine against a submission. Called as: interactor INPUT ANSWER FEEDBACK_FOLDER."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

ACCEPTED, REJECTED = 42, 43
LONGEST_LINE = 1000


def margins(piles: list[int]) -> list[list[int]]:
    """Cell [start][stop] is the mover's margin on piles[start:stop]."""
    table = [[0] * (len(piles) + 1) for _ in range(len(piles) + 1)]
    for start in reversed(range(len(piles))):
        for stop in range(start + 1, len(piles) + 1):
            table[start][stop] = max(piles[start] - table[start + 1][stop], piles[stop - 1] - table[start][stop - 1])
    return table


def words() -> Iterator[str]:
    while line := sys.stdin.buffer.readline(LONGEST_LINE):
        yield from line.decode(errors="replace").lower().split()


def play(piles: list[int], feedback: Path) -> str:
    """Gives what the submission did wrong, or nothing."""
    table, said = margins(piles), words()
    start, stop, margin = 0, len(piles), 0
    moves: list[dict[str, object]] = []
    print(len(piles), " ".join(map(str, piles)), sep="\n", flush=True)
    while start < stop:
        is_engines = len(moves) % 2 == 1
        if is_engines:
            end = "left" if piles[start] - table[start + 1][stop] == table[start][stop] else "right"
            print(end, flush=True)
        else:
            end = next(said, "")
            if end not in ("left", "right"):
                return "Each move must be the word left or right." if end else "The program ended before the game did."
        takes_left = end == "left" or stop - start == 1
        taken = piles[start] if takes_left else piles[stop - 1]
        start, stop = (start + 1, stop) if takes_left else (start, stop - 1)
        margin += -taken if is_engines else taken
        moves.append({"end": "left" if takes_left else "right", "count": 1})
    if margin < table[0][-1]:
        replay = {"rules": {"ends": "both", "counts": [1]}, "row": piles, "moves": moves}
        (feedback / "replay.json").write_text(json.dumps(replay))
        return f"Your margin was {margin}, but best play reaches {table[0][-1]}."
    return "The program went on printing after the game was over." if next(said, "") else ""


def main() -> int:
    feedback = Path(sys.argv[3])
    try:
        fault = play([int(pile) for pile in Path(sys.argv[1]).read_text().split()[1:]], feedback)
    except BrokenPipeError:
        fault = "The program ended before the game did."
    for name in ("teammessage.txt", "judgemessage.txt"):
        (feedback / name).write_text(fault)
    return REJECTED if fault else ACCEPTED


sys.exit(main())

"""Exits with 42 on an input that is within the statement's constraints."""

import re
import sys

NUMBER = "[1-9][0-9]{0,4}"

text = sys.stdin.buffer.read().decode(errors="replace")
if not re.fullmatch(f"{NUMBER}\n{NUMBER}( {NUMBER})*\n", text):
    sys.exit("expected a line with n and a line of piles")
count, *piles = map(int, text.split())
if count != len(piles) or count > 60 or max(piles) > 10_000:
    sys.exit("expected n piles, with n at most 60 and each at most 10,000")
sys.exit(42)

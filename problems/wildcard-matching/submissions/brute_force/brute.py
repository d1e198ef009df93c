from itertools import combinations_with_replacement


class Solution:
    def isMatch(self, s: str, p: str) -> bool:
        # Share the spare letters among the stars in every way, writing each star as that many question marks.
        stars = [j for j, symbol in enumerate(p) if symbol == "*"]
        spare = len(s) - (len(p) - len(stars))
        if spare < 0:
            return False
        for takers in combinations_with_replacement(stars, spare):
            plain = "".join("?" * takers.count(j) if symbol == "*" else symbol for j, symbol in enumerate(p))
            if all(symbol in ("?", letter) for symbol, letter in zip(plain, s)):
                return True
        return False

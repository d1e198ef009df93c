from itertools import combinations


class Solution:
    def numDistinct(self, s: str, t: str) -> int:
        # Read every choice of as many positions as t has letters.
        return list(combinations(s, len(t))).count(tuple(t))

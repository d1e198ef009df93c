from itertools import combinations


class Solution:
    def wordBreak(self, s: str, wordDict: list[str]) -> bool:
        """Tries every set of cuts."""
        n = len(s)
        for size in range(n):
            for cuts in combinations(range(1, n), size):
                if all(s[a:b] in wordDict for a, b in zip((0, *cuts), (*cuts, n))):
                    return True
        return False

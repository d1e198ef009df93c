from itertools import combinations
from operator import ne


class Solution:
    def minDistance(self, word1: str, word2: str) -> int:
        # Choose the letters of word1 that survive, and the letters of word2 that they become.
        # The rest are deleted or inserted, and a survivor that differs is replaced.
        return min(
            len(word1) + len(word2) - 2 * size + sum(map(ne, before, after))
            for size in range(min(len(word1), len(word2)) + 1)
            for before in combinations(word1, size)
            for after in combinations(word2, size)
        )

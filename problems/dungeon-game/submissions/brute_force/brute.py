from itertools import combinations


class Solution:
    def calculateMinimumHP(self, dungeon: list[list[int]]) -> int:
        """Walks every order of the moves, and notes how low the running sum falls."""
        m, n = len(dungeon), len(dungeon[0])
        lows = []
        for downs in combinations(range(m + n - 2), m - 1):
            i = j = 0
            total = dungeon[0][0]
            low = min(0, total)
            for move in range(m + n - 2):
                i, j = (i + 1, j) if move in downs else (i, j + 1)
                total += dungeon[i][j]
                low = min(low, total)
            lows.append(low)
        return 1 - max(lows)

from itertools import combinations


class Solution:
    def minPathSum(self, grid: list[list[int]]) -> int:
        """Walks every order of the moves."""
        m, n = len(grid), len(grid[0])
        sums = []
        for downs in combinations(range(m + n - 2), m - 1):
            i = j = 0
            total = grid[0][0]
            for move in range(m + n - 2):
                i, j = (i + 1, j) if move in downs else (i, j + 1)
                total += grid[i][j]
            sums.append(total)
        return min(sums)

from itertools import combinations


class Solution:
    def uniquePathsWithObstacles(self, obstacleGrid: list[list[int]]) -> int:
        """Walks every order of the moves, and counts those that meet no obstacle."""
        m, n = len(obstacleGrid), len(obstacleGrid[0])
        count = 0
        for downs in combinations(range(m + n - 2), m - 1):
            i = j = 0
            met = obstacleGrid[0][0]
            for move in range(m + n - 2):
                i, j = (i + 1, j) if move in downs else (i, j + 1)
                met += obstacleGrid[i][j]
            count += met == 0
        return count

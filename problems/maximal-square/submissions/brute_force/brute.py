class Solution:
    def maximalSquare(self, matrix: list[list[str]]) -> int:
        """Looks at every cell of every square, the largest squares first."""
        m, n = len(matrix), len(matrix[0])
        for k in range(min(m, n), 0, -1):
            for top in range(m - k + 1):
                for left in range(n - k + 1):
                    if all("0" not in row[left : left + k] for row in matrix[top : top + k]):
                        return k * k
        return 0

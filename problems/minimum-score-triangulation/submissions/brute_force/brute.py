from itertools import combinations


class Solution:
    def minScoreTriangulation(self, values: list[int]) -> int:
        """Tries every set of n - 3 diagonals of which no two cross."""
        n = len(values)
        sides = {(i, i + 1) for i in range(n - 1)} | {(0, n - 1)}
        diagonals = [pair for pair in combinations(range(n), 2) if pair not in sides]
        scores = []
        for cuts in combinations(diagonals, n - 3):
            if any(a < c < b < d for (a, b), (c, d) in combinations(cuts, 2)):
                continue
            lines = sides.union(cuts)
            scores.append(sum(
                values[a] * values[b] * values[c]
                for a, b, c in combinations(range(n), 3)
                if (a, b) in lines and (b, c) in lines and (a, c) in lines
            ))
        return min(scores)

from itertools import combinations, pairwise


class Solution:
    def minCostClimbingStairs(self, cost: list[int]) -> int:
        """Tries every set of stairs that leaves no gap too wide for one move."""
        n = len(cost)
        totals = []
        for size in range(1, n + 1):
            for stairs in combinations(range(n), size):
                stops = (-1, *stairs, n)
                if all(b - a <= 2 for a, b in pairwise(stops)):
                    totals.append(sum(cost[i] for i in stairs))
        return min(totals)

from itertools import permutations


class Solution:
    def shortestRoundTrip(self, dist: list[list[int]]) -> int:
        # Measure the trip for every order of the other cities.
        return min(
            sum(dist[here][there] for here, there in zip((0, *order), (*order, 0)))
            for order in permutations(range(1, len(dist)))
        )

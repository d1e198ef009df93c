from itertools import compress, product


class Solution:
    def knapsack(self, weights: list[int], values: list[int], capacity: int) -> int:
        # Weigh every subset of the items.
        return max(
            sum(compress(values, packed))
            for packed in product((False, True), repeat=len(weights))
            if sum(compress(weights, packed)) <= capacity
        )

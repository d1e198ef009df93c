from itertools import combinations, pairwise


class Solution:
    def lengthOfLIS(self, nums: list[int]) -> int:
        """Tries every subsequence."""
        return max(
            size
            for size in range(1, len(nums) + 1)
            for kept in combinations(nums, size)
            if all(a < b for a, b in pairwise(kept))
        )

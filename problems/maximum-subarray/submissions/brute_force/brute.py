from itertools import combinations


class Solution:
    def maxSubArray(self, nums: list[int]) -> int:
        """Adds up every subarray."""
        return max(sum(nums[start:stop]) for start, stop in combinations(range(len(nums) + 1), 2))

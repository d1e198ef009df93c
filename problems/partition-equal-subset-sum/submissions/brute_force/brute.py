from itertools import product


class Solution:
    def canPartition(self, nums: list[int]) -> bool:
        # Try every way of dealing the numbers to two groups.
        for groups in product((0, 1), repeat=len(nums)):
            sums = [0, 0]
            for group, number in zip(groups, nums):
                sums[group] += number
            if sums[0] == sums[1]:
                return True
        return False

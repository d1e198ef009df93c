from itertools import product


class Solution:
    def findTargetSumWays(self, nums: list[int], target: int) -> int:
        # Add up every choice of signs.
        return sum(sum(signed) == target for signed in product(*((x, -x) for x in nums)))

from itertools import permutations
from operator import xor


class Solution:
    def minimumXORSum(self, nums1: list[int], nums2: list[int]) -> int:
        # Lay nums2 beside nums1 in every order.
        return min(sum(map(xor, nums1, order)) for order in permutations(nums2))

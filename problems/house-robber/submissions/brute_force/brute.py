class Solution:
    def rob(self, nums: list[int]) -> int:
        """Tries every set of houses that has no two neighbours."""
        return max(
            sum(coins for i, coins in enumerate(nums) if mask >> i & 1)
            for mask in range(1 << len(nums))
            if mask & (mask >> 1) == 0
        )

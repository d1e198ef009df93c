class Solution:
    def climbStairs(self, n: int) -> int:
        """Tries every set of stairs to step over. The top is not one, and no two may be neighbours."""
        return sum(1 for skipped in range(1 << (n - 1)) if skipped & (skipped << 1) == 0)

from itertools import combinations


class Solution:
    def longestPalindromeSubseq(self, s: str) -> int:
        """Tries every subsequence, the longest first."""
        for length in range(len(s), 0, -1):
            if any(kept == kept[::-1] for kept in combinations(s, length)):
                return length
        return 0

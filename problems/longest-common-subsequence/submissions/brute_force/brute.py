from itertools import combinations


class Solution:
    def longestCommonSubsequence(self, text1: str, text2: str) -> int:
        # List the subsequences of both strings, one length at a time.
        return max(
            size
            for size in range(len(text1) + 1)
            if set(combinations(text1, size)) & set(combinations(text2, size))
        )

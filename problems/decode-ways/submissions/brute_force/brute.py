from itertools import product

CODES = {str(place) for place in range(1, 27)}


class Solution:
    def numDecodings(self, s: str) -> int:
        """Tries every way to put spaces between the digits."""
        count = 0
        for gaps in product(("", " "), repeat=len(s) - 1):
            spaced = s[0] + "".join(gap + digit for gap, digit in zip(gaps, s[1:]))
            count += CODES.issuperset(spaced.split())
        return count

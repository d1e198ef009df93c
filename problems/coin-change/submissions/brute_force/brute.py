class Solution:
    def coinChange(self, coins: list[int], amount: int) -> int:
        # List every handful that is worth at most the amount, as its worth and its number of coins.
        handfuls = [(0, 0)]
        for coin in set(coins):
            handfuls = [
                (worth + copies * coin, size + copies)
                for worth, size in handfuls
                for copies in range((amount - worth) // coin + 1)
            ]
        return min((size for worth, size in handfuls if worth == amount), default=-1)

class Solution:
    def change(self, amount: int, coins: list[int]) -> int:
        # List every handful that is worth at most the amount: one entry each, holding its worth.
        handfuls = [0]
        for coin in coins:
            handfuls = [worth for start in handfuls for worth in range(start, amount + 1, coin)]
        return handfuls.count(amount)

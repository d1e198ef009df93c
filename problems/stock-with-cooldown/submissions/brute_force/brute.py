from itertools import combinations


class Solution:
    def maxProfit(self, prices: list[int]) -> int:
        """Tries every set of trading days, which are purchases and sales in turn."""
        profits = []
        for size in range(0, len(prices) + 1, 2):
            for days in combinations(range(len(prices)), size):
                buys, sales = days[0::2], days[1::2]
                if all(buy - sale >= 2 for sale, buy in zip(sales, buys[1:])):
                    profits.append(sum(prices[day] for day in sales) - sum(prices[day] for day in buys))
        return max(profits)

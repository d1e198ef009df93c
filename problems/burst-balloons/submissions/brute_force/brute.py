class Solution:
    def maxCoins(self, nums: list[int]) -> int:
        """Plays out every order of bursts."""
        most = 0
        games = [([1] + nums + [1], 0)]
        while games:
            row, coins = games.pop()
            if len(row) == 2:
                most = max(most, coins)
            for i in range(1, len(row) - 1):
                games.append((row[:i] + row[i + 1:], coins + row[i - 1] * row[i] * row[i + 1]))
        return most

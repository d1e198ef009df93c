from math import factorial


class Solution:
    def numRollsToTarget(self, n: int, k: int, target: int) -> int:
        """Lists every roll whose faces never fall, and counts the orders that its dice can be put in."""
        count = 0
        rolls: list[list[int]] = [[]]
        while rolls:
            roll = rolls.pop()
            dice, needed = n - len(roll), target - sum(roll)
            if dice > 0:
                lowest = roll[-1] if roll else 1
                rolls += [roll + [face] for face in range(lowest, min(k, needed // dice) + 1)]
            elif needed == 0:
                orders = factorial(n)
                for face in set(roll):
                    orders //= factorial(roll.count(face))
                count += orders
        return count % (10**9 + 7)

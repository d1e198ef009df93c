from math import isqrt


class Solution:
    def winnerSquareGame(self, n: int) -> bool:
        """Searches the tree of games for a strategy: one move on each of our turns, against every reply."""

        def first_takes_last(moves: tuple[int, ...]) -> bool:
            left = n - sum(moves)
            if left == 0:
                return len(moves) % 2 == 1
            outcomes = (first_takes_last((*moves, k * k)) for k in range(isqrt(left), 0, -1))
            return any(outcomes) if len(moves) % 2 == 0 else all(outcomes)

        return first_takes_last(())

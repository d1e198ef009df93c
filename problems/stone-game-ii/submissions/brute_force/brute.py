class Solution:
    def stoneGameII(self, piles: list[int]) -> int:
        """Plays out every game with both scores. Each player picks the ending that gives them the most."""

        def play(moves: tuple[int, ...], scores: tuple[int, int]) -> tuple[int, int]:
            left = piles[sum(moves) :]
            if not left:
                return scores
            player = len(moves) % 2
            endings = []
            for x in range(1, min(2 * max(moves, default=1), len(left)) + 1):
                after = list(scores)
                after[player] += sum(left[:x])
                endings.append(play((*moves, x), (after[0], after[1])))
            return max(endings, key=lambda ending: ending[player])

        return play((), (0, 0))[0]

class Solution:
    def numTrees(self, n: int) -> int:
        """Grows every tree by adding the keys in rising order, with one list entry for each tree.

        The largest key lies on the path that runs right from the root. It can go in at any place on that path, and
        takes what was below as its left subtree. So an entry need only hold the length of its tree's path.
        """
        paths = [0]
        for _ in range(n):
            grown: list[int] = []
            for length in paths:
                grown += range(1, length + 2)
            paths = grown
        return len(paths)

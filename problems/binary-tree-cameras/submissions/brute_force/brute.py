from itertools import combinations
from typing import Any


class Solution:
    def minCameraCover(self, root: Any) -> int:
        """Tries every set of cameras, the smallest first."""
        nodes, edges = [root], []
        for i, node in enumerate(nodes):
            for child in (node.left, node.right):
                if child:
                    edges.append((i, len(nodes)))
                    nodes.append(child)
        edges += [(b, a) for a, b in edges]
        for count in range(1, len(nodes) + 1):
            for cameras in combinations(range(len(nodes)), count):
                watched = set(cameras) | {b for a, b in edges if a in cameras}
                if len(watched) == len(nodes):
                    return count
        return 0

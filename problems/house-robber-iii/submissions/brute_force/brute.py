from typing import Any


class Solution:
    def rob(self, root: Any) -> int:
        """Tries every set of houses."""
        nodes, edges = [root], []
        for i, node in enumerate(nodes):
            for child in (node.left, node.right):
                if child:
                    edges.append((i, len(nodes)))
                    nodes.append(child)
        return max(
            sum(node.val for i, node in enumerate(nodes) if robbed >> i & 1)
            for robbed in range(1 << len(nodes))
            if not any(robbed >> a & robbed >> b & 1 for a, b in edges)
        )

from typing import Any


class Solution:
    def maxPathSum(self, root: Any) -> int:
        """Lists every path, walking the edges both ways."""
        nodes, edges = [root], []
        for i, node in enumerate(nodes):
            for child in (node.left, node.right):
                if child:
                    edges.append((i, len(nodes)))
                    nodes.append(child)
        edges += [(b, a) for a, b in edges]
        paths = [[i] for i in range(len(nodes))]
        for path in paths:
            paths += [path + [b] for a, b in edges if a == path[-1] and b not in path]
        return max(sum(nodes[i].val for i in path) for path in paths)

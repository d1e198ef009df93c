class Solution:
    def strangePrinter(self, s: str) -> int:
        """Undoes turns, breadth first. A "?" is a place that a later turn covers, so it may hold anything."""
        n = len(s)
        strips, turns = {s}, 0
        while "?" * n not in strips:
            earlier = set()
            for strip in strips:
                for start in range(n):
                    letter = strip[start]
                    if letter == "?":
                        continue
                    for end in range(start, n):
                        if strip[end] == letter:
                            earlier.add(strip[:start] + "?" * (end - start + 1) + strip[end + 1:])
                        elif strip[end] != "?":
                            break
            strips, turns = earlier, turns + 1
        return turns

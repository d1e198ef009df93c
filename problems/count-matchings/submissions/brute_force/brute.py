from itertools import permutations
from operator import getitem


class Solution:
    def countMatchings(self, able: list[list[int]]) -> int:
        # Hand the jobs to the workers in every order.
        return sum(all(map(getitem, able, jobs)) for jobs in permutations(range(len(able)))) % (10**9 + 7)

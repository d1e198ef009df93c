n = int(input())
piles = list(map(int, input().split()))
d = [[0] * (n + 1) for _ in range(n + 1)]  # d[i][j]: piles[i:j]
for i in reversed(range(n)):
    for j in range(i + 1, n + 1):
        d[i][j] = max(piles[i] - d[i + 1][j], piles[j - 1] - d[i][j - 1])

i, j = 0, n
for turn in range(n):
    if turn % 2 == 0:
        end = "left" if piles[i] - d[i + 1][j] == d[i][j] else "right"
        print(end, flush=True)
    else:
        end = input()
    i, j = (i + 1, j) if end == "left" else (i, j - 1)

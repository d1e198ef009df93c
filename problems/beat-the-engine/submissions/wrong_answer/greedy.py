n = int(input())
piles = list(map(int, input().split()))
for turn in range(n):
    if turn % 2 == 0:
        end = "left" if piles[0] >= piles[-1] else "right"
        print(end, flush=True)
    else:
        end = input()
    piles.pop(0 if end == "left" else -1)

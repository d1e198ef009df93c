for _ in range(int(input())):
    n = int(input())
    values = list(map(int, input().split()))
    after_one, after_two = values[-1], 0
    for i in range(n - 2, -1, -1):
        after_one, after_two = max(values[i] - after_one, values[i] + values[i + 1] - after_two), after_one
    print(after_one)

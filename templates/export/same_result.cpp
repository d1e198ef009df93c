// Wrong: gives the same result for every row.
#include <cstdio>

int main() {
    int cases = 0;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases-- > 0) std::puts("{{ result }}");
}

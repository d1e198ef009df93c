#include <algorithm>
#include <climits>
#include <cstdio>
#include <vector>

using Row = std::vector<long long>;
{% match solver %}
{%- when Solver::Linear %}
// A peak x, y, z plays like one value x - y + z. With no peak left, taking the larger end is best.
static long long margin(const Row& row) {
    Row stack;
    for (long long value : row) {
        while (stack.size() >= 2 && stack.back() >= value && stack.back() >= stack[stack.size() - 2]) {
            value += stack[stack.size() - 2] - stack.back();
            stack.resize(stack.size() - 2);
        }
        stack.push_back(value);
    }
    long long total = 0;
    for (int left = 0, right = int(stack.size()) - 1, sign = 1; left <= right; sign = -sign) {
        total += sign * (stack[left] >= stack[right] ? stack[left++] : stack[right--]);
    }
    return total;
}
{%- when Solver::Gap %}
static const int COUNTS[] = { {{ counts }} };

// best[i] is the mover's margin on the values from i on.
static long long margin(const Row& row) {
    const int n = row.size();
    Row before(n + 1), best(n + 1);
    for (int i = 0; i < n; i++) before[i + 1] = before[i] + row[i];
    for (int i = n - 1; i >= 0; i--) {
        best[i] = LLONG_MIN;
        for (int count : COUNTS) {
            if (i + count <= n) best[i] = std::max(best[i], before[i + count] - before[i] - best[i + count]);
        }
    }
    return best[0];
}
{%- else %}
static const int COUNTS[] = { {{ counts }} };

// best[length % kept][i] is the mover's margin on that many values from i on.
static long long margin(const Row& row) {
    const int n = row.size(), kept = std::max({ {{ counts }} }) + 1;
    Row before(n + 1);
    for (int i = 0; i < n; i++) before[i + 1] = before[i] + row[i];
    std::vector<Row> best(kept, Row(n + 1));
    for (int length = 1; length <= n; length++) {
        Row& now = best[length % kept];
        std::fill(now.begin(), now.end(), LLONG_MIN);
        for (int count : COUNTS) {
            if (count > length) break;
            const Row& rest = best[(length - count) % kept];
            for (int i = 0, end = length; end <= n; i++, end++) {
                const long long left = before[i + count] - before[i] - rest[i + count];
                const long long right = before[end] - before[end - count] - rest[i];
                now[i] = std::max(now[i], std::max(left, right));
            }
        }
    }
    return best[n % kept][0];
}
{%- endmatch %}

static long long read() {
    long long value = 0;
    return std::scanf("%lld", &value) == 1 ? value : 0;
}

int main() {
    for (long long cases = read(); cases > 0; cases--) {
        Row row(read());
        for (long long& value : row) value = read();
        const long long result = margin(row);
{%- match ask %}
{%- when Ask::FirstWins %}
        std::puts(result > 0 ? "true" : "false");
{%- when Ask::Winner %}
        std::puts(result > 0 ? "first" : result < 0 ? "second" : "tie");
{%- when Ask::Margin %}
        std::printf("%lld\n", result);
{%- endmatch %}
    }
}

// Accepts only an input within the constraints, with single spaces and no leading zeros.
#include <cstdio>
#include <cstdlib>

[[noreturn]] static void reject(const char* what, const char* why) {
    std::fprintf(stderr, "%s %s\n", what, why);
    std::exit(43);
}

static long long read(const char* what, long long least, long long most, char end) {
    int next = std::getchar();
    const bool negative = next == '-';
    if (negative) next = std::getchar();
    long long value = 0;
    int digits = 0;
    for (; next >= '0' && next <= '9'; next = std::getchar()) {
        if (digits > 0 && value == 0) reject(what, "has a leading zero");
        if (++digits > 18) reject(what, "is out of range");
        value = value * 10 + (next - '0');
    }
    if (digits == 0 || (negative && value == 0)) reject(what, "is missing or is not an integer");
    if (next != end) reject(what, end == ' ' ? "must be followed by a space" : "must end its line");
    if (negative) value = -value;
    if (value < least || value > most) reject(what, "is out of range");
    return value;
}

int main() {
    long long work = 0;
    for (long long cases = read("The number of cases", 1, {{ crate::game::MAX_CASES }}, '\n'); cases > 0; cases--) {
        const long long n = read("n", 1, {{ task.bounds.max_len }}, '\n');
        work += {% if task.workload.cost == Cost::Quadratic %}n * n{% else %}n{% endif %};
        if (work > {{ task.max_work() }}LL) reject("The input", "holds too much work");
        for (long long i = 1; i <= n; i++) {
            read("A value", {{ task.bounds.min_value }}LL, {{ task.bounds.max_value }}LL, i < n ? ' ' : '\n');
        }
    }
    if (std::getchar() != EOF) reject("The input", "goes on after its last case");
    return 42;
}

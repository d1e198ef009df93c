// Each assertion stays within the compiler's own limit on a constant expression, and together they take minutes.
constexpr bool churn(unsigned value) {
    for (int round = 0; round < 50000; ++round) value = (value * 31 + 7) % 251;
    return value < 251;
}

#define ONE static_assert(churn(__COUNTER__));
#define TEN ONE ONE ONE ONE ONE ONE ONE ONE ONE ONE
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
#define THOUSAND HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED
THOUSAND THOUSAND THOUSAND

int main() {}

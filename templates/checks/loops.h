/* Says which loops of a C or C++ program go round, as src/language/checks/passes.rs reads it. It includes nothing, as
   a header would take names from the solution. */

int cp_loop_print(int, const char *, ...) __asm__("dprintf");
int cp_loop_clock(int, long *) __asm__("clock_gettime");

static long cp_loop_period, cp_loop_calls, cp_loop_entered[1 << 16], cp_loop_passed[1 << 16];

__attribute__((unused)) static int cp_loop_note(const char *event, long *periods, int loop) {
    if (cp_loop_calls++ < 4096 || cp_loop_calls % 32 == 0) {
        long now[2];
        cp_loop_clock(1, now);
        cp_loop_period = now[0] * 200 + now[1] / 5000000;
    }
    if (periods[loop & 0xffff] == cp_loop_period) return 0;
    periods[loop & 0xffff] = cp_loop_period;
    cp_loop_print(2, "\ncounterplay-loop %s %ld %d\n", event, cp_loop_period, loop);
    return 1;
}

__attribute__((unused)) static int cp_loop_number(const char *name, int is_real, long double value) {
    cp_loop_print(2, "counterplay-value %s = %.*Lg\n", name, is_real ? 9 : 20, value);
    return 1;
}

#ifdef __cplusplus
#define CP_LOOP_FUNCTION static constexpr bool
#define CP_LOOP_RUNS !__builtin_is_constant_evaluated()
template <class Value> constexpr bool cp_loop_show(const char *name, const Value &value) {
    if constexpr (!__is_class(Value) && requires { value * 0.5; }) {
        cp_loop_number(name, !requires { value % 2; }, value);
    }
    return true;
}
#else
#define CP_LOOP_FUNCTION static inline int
#define CP_LOOP_RUNS 1
#define CP_LOOP_IS_REAL(value) (__builtin_classify_type(value) == 8)
#define CP_LOOP_IS_NUMBER(value) (__builtin_classify_type(value) == 1 || CP_LOOP_IS_REAL(value))
#define cp_loop_show(name, value) \
    (!CP_LOOP_IS_NUMBER(value) || \
     cp_loop_number(name, CP_LOOP_IS_REAL(value), __builtin_choose_expr(CP_LOOP_IS_NUMBER(value), value, 0)))
#endif

CP_LOOP_FUNCTION cp_loop_enter(int loop) {
    if (CP_LOOP_RUNS) cp_loop_note("enter", cp_loop_entered, loop);
    return 0;
}

CP_LOOP_FUNCTION cp_loop_pass(int loop) { return CP_LOOP_RUNS && cp_loop_note("pass", cp_loop_passed, loop); }

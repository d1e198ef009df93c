/* Reads cases and writes results for the C and C++ drivers. It comes before the solution, and every name that is used
   after the solution starts with cp_, so that the solution's names and macros cannot disturb it. */

#include <sys/syscall.h>

#ifdef __cplusplus
typedef bool cp_Bool;
#else
typedef _Bool cp_Bool;
#endif
typedef int cp_Int;
typedef long long cp_Long;
typedef double cp_Double;
typedef char *cp_String;

/* Declared under our own names, as headers would take common ones such as `index` from the solution. System calls go by
   number, as the linker would take the solution's own `read` or `dup` for the library's. */
long cp_syscall(long, ...) __asm__("syscall");
void *cp_fdopen(int, const char *) __asm__("fdopen");
void cp_setlinebuf(void *) __asm__("setlinebuf");
int cp_fputs(const char *, void *) __asm__("fputs");
int cp_fprintf(void *, const char *, ...) __asm__("fprintf");
int cp_fflush(void *) __asm__("fflush");
double cp_atof(const char *) __asm__("atof");
extern void *cp_stdout __asm__("stdout");

static void *cp_results;
static char cp_buffer[1 << 16], *cp_next, *cp_end;

/* Runs before the solution's own constructors, which may print. */
__attribute__((constructor(101))) static void cp_send_prints_to_stderr(void) {
    cp_results = cp_fdopen(cp_syscall(SYS_dup, 1L), "w");
    cp_syscall(SYS_dup3, 2L, 1L, 0L);
    cp_setlinebuf(cp_stdout);
}

static inline int cp_read_byte(void) {
    if (cp_next == cp_end) {
        long count = cp_syscall(SYS_read, 0L, cp_buffer, sizeof cp_buffer);
        if (count <= 0) return -1;
        cp_next = cp_buffer;
        cp_end = cp_buffer + count;
    }
    return (unsigned char)*cp_next++;
}

static inline int cp_skip_spaces(void) {
    int byte;
    do byte = cp_read_byte(); while (byte >= 0 && byte <= ' ');
    return byte;
}

__attribute__((noinline, unused)) static cp_Long cp_read_Long(void) {
    int byte = cp_skip_spaces();
    cp_Bool negative = byte == '-';
    unsigned long long value = 0;
    if (negative || byte == '+') byte = cp_read_byte();
    for (; byte > ' '; byte = cp_read_byte()) value = value * 10 + (byte - '0');
    return negative ? -value : value;
}

static inline cp_String cp_read_String(void) {
    unsigned long length = 0, room = 16;
    char *text = (char *)__builtin_malloc(room);
    for (int byte = cp_skip_spaces(); byte > ' '; byte = cp_read_byte()) {
        if (length + 1 == room) text = (char *)__builtin_realloc(text, room *= 2);
        text[length++] = byte;
    }
    text[length] = 0;
    return text;
}

static inline cp_Int cp_read_Int(void) { return cp_read_Long(); }
static inline cp_Double cp_read_Double(void) { return cp_atof(cp_read_String()); }
static inline cp_Bool cp_read_Bool(void) { return __builtin_strchr("tT1", cp_read_String()[0]) != 0; }

static inline void cp_write_Bool(cp_Bool value) { cp_fputs(value ? "true" : "false", cp_results); }
static inline void cp_write_Long(long long value) { cp_fprintf(cp_results, "%lld", value); }
static inline void cp_write_Int(long long value) { cp_write_Long(value); }
static inline void cp_write_Double(double value) { cp_fprintf(cp_results, "%.9f", value); }
static inline void cp_write_String(const char *value) { cp_fputs(value, cp_results); }

/* Flushed, so that the cases done before a crash are known. */
static inline void cp_end_case(void) {
    cp_fputs("\n", cp_results);
    cp_fflush(cp_results);
}

#define CP_WRITE(kind, value) cp_write_##kind(value)
#define CP_WRITE_ELEMENTS(kind, values, size) \
    cp_write_Long(size); \
    for (cp_Long cp_i = 0; cp_i < (cp_Long)(size); cp_i++) cp_fputs(" ", cp_results), cp_write_##kind(values[cp_i])
#define CP_WRITE_ARRAY(kind, values) CP_WRITE_ELEMENTS(kind, values, cp_size)
#define CP_READ_ARRAY(kind, values, size) \
    cp_Int size = cp_read_Int(); \
    cp_##kind *values = (cp_##kind *)__builtin_calloc(size + 1, sizeof *values); \
    for (cp_Int cp_i = 0; cp_i < size; cp_i++) values[cp_i] = cp_read_##kind()

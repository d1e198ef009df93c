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
typedef char cp_Char;
typedef char *cp_String;

/* Declared under our own names, as headers would take common ones such as `index` from the solution. System calls go by
   number, as the linker would take the solution's own `read` or `dup` for the library's. */
long cp_syscall(long, ...) __asm__("syscall");
void *cp_fdopen(int, const char *) __asm__("fdopen");
void cp_setlinebuf(void *) __asm__("setlinebuf");
int cp_fputs(const char *, void *) __asm__("fputs");
int cp_fputc(int, void *) __asm__("fputc");
int cp_fprintf(void *, const char *, ...) __asm__("fprintf");
int cp_fflush(void *) __asm__("fflush");
double cp_atof(const char *) __asm__("atof");
extern void *cp_stdout __asm__("stdout");

/* Room past an argument's end, except where a sanitizer is to report a read there. */
#ifdef __SANITIZE_ADDRESS__
#define CP_SPARE 0
#else
#define CP_SPARE 1
#endif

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

static inline cp_String cp_read_token(void) {
    unsigned long length = 0, room = 16;
    char *text = (char *)__builtin_malloc(room);
    for (int byte = cp_skip_spaces(); byte > ' '; byte = cp_read_byte()) {
        if (length + 1 == room) text = (char *)__builtin_realloc(text, room *= 2);
        text[length++] = byte;
    }
    text[length] = 0;
    return text;
}

static inline cp_Bool cp_is_quoted(const char *text) {
    unsigned long length = __builtin_strlen(text);
    return length > 1 && text[0] == '"' && text[length - 1] == '"' && (length == 2 || __builtin_strstr(text, "\\u00"));
}

static inline int cp_hex_digit(char digit) { return digit <= '9' ? digit - '0' : (digit | 32) - 'a' + 10; }

__attribute__((noinline, unused)) static cp_String cp_read_String(void) {
    char *text = cp_read_token();
    if (cp_is_quoted(text)) {
        char *to = text;
        for (char *from = text + 1; from[1]; from += *from == '\\' ? 6 : 1) {
            *to++ = *from == '\\' ? cp_hex_digit(from[4]) * 16 + cp_hex_digit(from[5]) : *from;
        }
        *to = 0;
    }
    return CP_SPARE ? text : (char *)__builtin_realloc(text, __builtin_strlen(text) + 1);
}

static inline cp_Char cp_read_Char(void) {
    char *text = cp_read_String();
    char first = text[0];
    __builtin_free(text);
    return first;
}

static inline cp_Double cp_read_Double(void) {
    char *text = cp_read_token();
    double value = cp_atof(text);
    __builtin_free(text);
    return value;
}

static inline cp_Int cp_read_Int(void) { return cp_read_Long(); }

static inline cp_Bool cp_read_Bool(void) {
    int first = cp_skip_spaces();
    while (cp_read_byte() > ' ') continue;
    return first == 't' || first == 'T' || first == '1';
}

/* Takes the next token only if it is null. */
static inline cp_Bool cp_skips_null(void) {
    cp_Bool is_null = cp_skip_spaces() == 'n';
    cp_next--;
    if (is_null) cp_read_Bool();
    return is_null;
}

static inline void cp_write_Bool(cp_Bool value) { cp_fputs(value ? "true" : "false", cp_results); }
static inline void cp_write_Long(long long value) { cp_fprintf(cp_results, "%lld", value); }
static inline void cp_write_Int(long long value) { cp_write_Long(value); }
static inline void cp_write_Double(double value) { cp_fprintf(cp_results, "%.9f", value); }
static inline void cp_write_Line(const char *value) { cp_fputs(value, cp_results); }

static inline cp_Bool cp_is_token(const char *text) {
    const char *end = text;
    while ((unsigned char)*end > ' ') end++;
    return end > text && !*end;
}

/* An element of a result of type string[]. */
static inline void cp_write_Bare(const char *value) {
    cp_fprintf(cp_results, cp_is_token(value) ? "%s" : "\t%s\t", value);
}

__attribute__((noinline, unused)) static void cp_write_String(const char *value) {
    if (cp_is_token(value) && !cp_is_quoted(value)) {
        cp_write_Line(value);
        return;
    }
    cp_fputc('"', cp_results);
    for (; *value; value++) {
        unsigned char byte = *value;
        cp_fprintf(cp_results, byte <= ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
    }
    cp_fputc('"', cp_results);
}

static inline void cp_write_Char(char value) {
    char text[] = {value, 0};
    cp_write_String(text);
}

/* Flushed, so that the cases done before a crash are known. */
static inline void cp_end_case(void) {
    cp_fputs("\n", cp_results);
    cp_fflush(cp_results);
}

#define CP_WRITE(kind, value) cp_write_##kind(value)
#define CP_WRITE_ARRAY(kind, values, size) \
    cp_write_Long(size); \
    for (cp_Long cp_i = 0; cp_i < (cp_Long)(size); cp_i++) cp_write_Line(" "), cp_write_##kind(values[cp_i])
#define CP_WRITE_GRID(kind, rows, size, row_size) \
    cp_write_Long(size); \
    for (cp_Long cp_row = 0; cp_row < (cp_Long)(size); cp_row++) { \
        cp_write_Line(" "); \
        CP_WRITE_ARRAY(kind, rows[cp_row], row_size); \
    }
#ifdef CP_TRACED
void *cp_allocate(unsigned long, unsigned long) __asm__("cpt_allocate");
#define CP_ALLOCATE(type, size) (type *)cp_allocate(size, sizeof(type))
#else
#define CP_ALLOCATE(type, size) (type *)__builtin_calloc(size + CP_SPARE, sizeof(type))
#endif
#define CP_READ_ARRAY(kind, values, size) \
    cp_Int size = cp_read_Int(); \
    cp_##kind *values = CP_ALLOCATE(cp_##kind, size); \
    for (cp_Int cp_i = 0; cp_i < size; cp_i++) values[cp_i] = cp_read_##kind()
#define CP_READ_GRID(kind, rows, size, sizes) \
    cp_Int size = cp_read_Int(); \
    cp_Int *sizes = CP_ALLOCATE(cp_Int, size); \
    cp_##kind **rows = CP_ALLOCATE(cp_##kind *, size); \
    for (cp_Int cp_row = 0; cp_row < size; cp_row++) { \
        CP_READ_ARRAY(kind, cp_values, cp_count); \
        rows[cp_row] = cp_values; \
        sizes[cp_row] = cp_count; \
    }

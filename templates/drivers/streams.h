/* Reads cases and writes results for the C and C++ drivers. It comes before the solution, and every name that is used
   after the solution starts with cp_, so that the solution's names and macros cannot disturb it. */

typedef bool cp_Bool;
typedef int cp_Int;
typedef long long cp_Long;
typedef double cp_Double;
typedef char *cp_String;

/* Declared under our own names, as <unistd.h> would take common ones such as `link` from the solution. */
long cp_system_read(int, void *, unsigned long) __asm__("read");
int cp_dup(int) __asm__("dup");
int cp_dup2(int, int) __asm__("dup2");

static FILE *cp_results;
static char cp_buffer[1 << 16], *cp_next, *cp_end;

/* Runs before the solution's own constructors, which may print. */
__attribute__((constructor(101))) static void cp_send_prints_to_stderr(void) {
    cp_results = fdopen(cp_dup(1), "w");
    cp_dup2(2, 1);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
}

static inline int cp_read_byte(void) {
    if (cp_next == cp_end) {
        long count = cp_system_read(0, cp_buffer, sizeof cp_buffer);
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
    bool negative = byte == '-';
    unsigned long long value = 0;
    if (negative || byte == '+') byte = cp_read_byte();
    for (; byte > ' '; byte = cp_read_byte()) value = value * 10 + (byte - '0');
    return negative ? -value : value;
}

static inline cp_String cp_read_String(void) {
    size_t length = 0, room = 16;
    char *text = (char *)malloc(room);
    for (int byte = cp_skip_spaces(); byte > ' '; byte = cp_read_byte()) {
        if (length + 1 == room) text = (char *)realloc(text, room *= 2);
        text[length++] = byte;
    }
    text[length] = 0;
    return text;
}

static inline cp_Int cp_read_Int(void) { return cp_read_Long(); }
static inline cp_Double cp_read_Double(void) { return atof(cp_read_String()); }
static inline cp_Bool cp_read_Bool(void) { return strchr("tT1", cp_read_String()[0]) != NULL; }

static inline void cp_write_Bool(bool value) { fputs(value ? "true" : "false", cp_results); }
static inline void cp_write_Long(long long value) { fprintf(cp_results, "%lld", value); }
static inline void cp_write_Int(long long value) { cp_write_Long(value); }
static inline void cp_write_Double(double value) { fprintf(cp_results, "%.9f", value); }
static inline void cp_write_String(const char *value) { fputs(value, cp_results); }

/* Flushed, so that the cases done before a crash are known. */
static inline void cp_end_case(void) {
    fputc('\n', cp_results);
    fflush(cp_results);
}

#define CP_WRITE(kind, value) cp_write_##kind(value)
#define CP_WRITE_ELEMENTS(kind, values, size) \
    cp_write_Long(size); \
    for (cp_Long cp_i = 0; cp_i < (cp_Long)(size); cp_i++) fputc(' ', cp_results), cp_write_##kind(values[cp_i])
#define CP_WRITE_ARRAY(kind, values) CP_WRITE_ELEMENTS(kind, values, cp_size)
#define CP_READ_ARRAY(kind, values, size) \
    cp_Int size = cp_read_Int(); \
    cp_##kind *values = (cp_##kind *)calloc(size + 1, sizeof *values); \
    for (cp_Int cp_i = 0; cp_i < size; cp_i++) values[cp_i] = cp_read_##kind()

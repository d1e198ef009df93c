/* Writes the steps of a C or C++ program as src/language/trace/records.rs reads them. It is compiled as either.

   Each variable is bound to a slot of its call where it is declared, and a step names the slots that are in scope.
   System calls go by number, as the linker would take the program's own `write` or `dup` for the library's. */

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counterplay_trace.h"

enum { MAX_STEPS = 1000, MAX_BYTES = 4 << 20, MAX_VARIABLES = 48, MAX_CELLS = 2000, MAX_ENTRIES = 256, MAX_TEXT = 100 };
enum { MAX_VALUE_BYTES = 32 << 10, MAX_RECORD_BYTES = 128 << 10, MAX_DEPTH = 4, MAX_LEVELS = 5 };
enum { SHOWN_FILLS = 32, MAX_SKIPPED = 20000000 };
enum { GLOBALS = 128, SLOTS = 16 << 10, BLOCKS = 4096, NAMES = 512 };
/* GCC's -ftrivial-auto-var-init=pattern fills locals with this byte, and we fill the start of each new block. */
enum { UNSET = 0xfe, FILLED_BYTES = 256 << 10 };
/* How many items are shown at each depth, where they are plain and where they have items of their own. */
static const int CELLS[MAX_DEPTH] = {64, 24, 8, 4}, ROWS[MAX_DEPTH] = {24, 12, 4, 2};

typedef struct { int kind; cpt_Size size; cpt_Show show; } Level;
typedef struct { const char *name, *address; Level levels[MAX_LEVELS]; } Variable;
typedef struct { cpt_Call parent; Variable *slots; const char *in_scope; } Call;
typedef struct { const char *start; cpt_Size size; } Block;

static Variable slots[SLOTS];
static int slots_used = GLOBALS;
static Call calls[MAX_STEPS + 2];
static int call_count, step_count, has_ended;
static __thread cpt_Call current;
static Block blocks[BLOCKS];
static int block_count;
static struct { const char *name; cpt_Size hash; } latest[NAMES];

static long channel;
static cpt_Size written;
static char record[MAX_RECORD_BYTES + 4 * MAX_VALUE_BYTES];
static cpt_Size used, value_start;
static int cells, is_in_key, needs_comma;
static sigjmp_buf before_value;

static char is_locked;
static __thread int holds_lock;

/* Fails in code that interrupts a record, such as a signal's handler. */
static int lock(void) {
    if (holds_lock || has_ended) return 0;
    holds_lock = 1;
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) syscall(SYS_sched_yield);
    return 1;
}

static void unlock(void) {
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
    holds_lock = 0;
}

/* Runs before a driver moves standard output. */
__attribute__((constructor(100))) static void open_channel(void) { channel = syscall(SYS_dup, 1L); }

__attribute__((format(printf, 1, 2))) static void add(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cpt_Size room = sizeof record - used;
    cpt_Size length = vsnprintf(record + used, room, format, arguments);
    used += length < room ? length : room - 1;
    va_end(arguments);
}

#ifdef __cplusplus
extern char cout_object __asm__("_ZSt4cout");
void flush_stream(void *) __asm__("_ZNSo5flushEv");
bool sync_with_stdio(bool) __asm__("_ZNSt8ios_base15sync_with_stdioEb");
#endif

static void flush_output(void) {
#ifdef __cplusplus
    /* Given `true`, it only asks. Once the two are apart, flushing both would change the order of what they print. */
    if (!sync_with_stdio(true)) return flush_stream(&cout_object);
#endif
    fflush(stdout);
}

static void begin_record(const char *kind) {
    used = 0;
    add("%c\x1e%s", 0, kind);
}

static void send_record(void) {
    int saved = errno;
    add("\n");
    flush_output();
    syscall(SYS_write, channel, record, used);
    written += used;
    errno = saved;
}

static void cut_short(void) {
    begin_record("cut");
    send_record();
    _exit(0);
}

/* Blocks of the heap. The linker sends the program's calls here. */

static cpt_Size forget_block(void *start) {
    cpt_Size size = 0;
    if (!lock()) return 0;
    for (int index = block_count - 1; index >= 0 && !size; index--) {
        if (blocks[index].start != start) continue;
        size = blocks[index].size;
        blocks[index] = blocks[--block_count];
    }
    unlock();
    return size;
}

/* Its first `set` bytes hold values. */
static void *note_block(void *start, cpt_Size size, cpt_Size set) {
    if (!start || !lock()) return start;
    if (block_count < BLOCKS) blocks[block_count++] = (Block){(const char *)start, size};
    unlock();
    cpt_Size end = size < FILLED_BYTES ? size : (cpt_Size)FILLED_BYTES;
    if (set < end) memset((char *)start + set, UNSET, end - set);
    return start;
}

#ifdef __cplusplus
extern "C" {
void *__real__Znam(cpt_Size);
void __real__ZdaPv(void *);
void *__wrap__Znam(cpt_Size size) { return note_block(__real__Znam(size), size, 0); }
void __wrap__ZdaPv(void *start) { forget_block(start), __real__ZdaPv(start); }
void __wrap__ZdaPvm(void *start, cpt_Size) { __wrap__ZdaPv(start); }
#endif
void *__real_malloc(cpt_Size), *__real_calloc(cpt_Size, cpt_Size), *__real_realloc(void *, cpt_Size), __real_free(void *);
void *__wrap_malloc(cpt_Size size) { return note_block(__real_malloc(size), size, 0); }
void __wrap_free(void *start) { forget_block(start), __real_free(start); }

void *__wrap_calloc(cpt_Size count, cpt_Size size) {
    return note_block(__real_calloc(count, size), count * size, count * size);
}

void *__wrap_realloc(void *start, cpt_Size size) {
    cpt_Size old = forget_block(start);
    return note_block(__real_realloc(start, size), size, start && !old ? size : old);
}

/* A driver's argument, whose spare cell is not shown. */
void *cpt_allocate(cpt_Size count, cpt_Size size) {
    return note_block(__real_calloc(count + 1, size), count * size, count * size);
}
#ifdef __cplusplus
}
#endif

static long bytes_within(const char *pointer, const char *start, cpt_Size size) {
    cpt_Size offset = (cpt_Size)pointer - (cpt_Size)start;
    return start && (offset < size || !offset) ? (long)(size - offset) : -1;
}

/* How many bytes from here on are known to be alive, or -1. */
static long live_bytes(const char *pointer) {
    long bytes = -1;
    for (int index = 0; index < block_count && bytes < 0; index++) {
        bytes = bytes_within(pointer, blocks[index].start, blocks[index].size);
    }
    for (cpt_Call call = current; call; call = calls[call].parent) {
        for (const char *slot = calls[call].in_scope; *slot && bytes < 0; slot++) {
            const Variable *variable = &calls[call].slots[(int)*slot];
            bytes = bytes_within(pointer, variable->address, variable->levels[0].size);
        }
    }
    for (int index = 0; index < GLOBALS && bytes < 0; index++) {
        bytes = bytes_within(pointer, slots[index].address, slots[index].levels[0].size);
    }
    return bytes;
}

/* Values. */

int cpt_has_room(void) { return cells < MAX_CELLS && used - value_start < MAX_VALUE_BYTES; }

static void begin_plain(void) {
    cells++;
    add("%s", !is_in_key ? "\t=" : needs_comma ? ", " : "");
    needs_comma = 1;
}

static void put_plain(const char *text) {
    begin_plain();
    add("%s", text);
}

void cpt_mark_key(int is_start) {
    if (is_start && !is_in_key) add("\t=");
    if (is_start && !is_in_key) needs_comma = 0;
    is_in_key += is_start ? 1 : -1;
}

int cpt_open(char bracket, cpt_Size length, int depth, int has_rows) {
    if (depth >= MAX_DEPTH) return put_plain("…"), -1;
    if (is_in_key) {
        put_plain("(");
        needs_comma = 0;
    } else {
        cells++;
        add("\t%c%lu", bracket, length);
    }
    int most = has_rows ? ROWS[depth] : bracket == '{' && !depth ? (int)MAX_ENTRIES : CELLS[depth];
    return length < (cpt_Size)most ? (int)length : most;
}

void cpt_close(char bracket) {
    if (is_in_key) add(")");
    else add("\t%c", bracket);
    needs_comma = 1;
}

static void put_quoted(char quote, const char *text, cpt_Size length) {
    begin_plain();
    add("%c", quote);
    for (cpt_Size index = 0; index < length && index < MAX_TEXT; index++) {
        unsigned char byte = text[index];
        if (byte == '\n' || byte == '\t') add("\\%c", byte == '\n' ? 'n' : 't');
        else if (byte < ' ' || byte == 127 || (byte > 127 && length == 1)) add("\\%o", byte);
        else add("%s%c", byte == quote || byte == '\\' ? "\\" : "", byte);
    }
    add("%c%s", quote, length > MAX_TEXT ? "…" : "");
}

void cpt_put_text(const char *text, cpt_Size length) { put_quoted('"', text, length); }

static int is_unset(const char *address, const Level *level) {
    /* In one byte, the pattern is too likely a number. */
    if (level->size == 1 && level->kind != CPT_BOOL && level->kind != CPT_CHAR) return 0;
    for (cpt_Size index = 0; index < level->size && index < 8; index++) {
        if ((unsigned char)address[index] != UNSET) return 0;
    }
    return 1;
}

static void put_integer(const char *address, const Level *level) {
    unsigned __int128 value = 0;
    int is_negative = level->kind == CPT_SIGNED && (address[level->size - 1] & 0x80);
    if (is_negative) value = ~value;
    memcpy(&value, address, level->size);
    if (is_negative) value = -value;
    char digits[48] = "";
    char *first = digits + sizeof digits - 1;
    do *--first = '0' + value % 10; while (value /= 10);
    if (is_negative) *--first = '-';
    put_plain(first);
}

static void put_float(const char *address, cpt_Size size) {
    begin_plain();
    if (size == sizeof(float)) add("%.7g", *(const float *)address);
    else add("%.15Lg", size == sizeof(double) ? *(const double *)address : *(const long double *)address);
}

/* Characters are text if they are printable up to a terminator. An array that is used from index 1 is not. */
static int put_as_text(const char *start, cpt_Size count) {
    cpt_Size length = 0;
    for (; length < count && length <= MAX_TEXT && start[length]; length++) {
        unsigned char byte = start[length];
        if (byte == UNSET || (byte < ' ' && byte != '\n' && byte != '\t' && byte != '\r')) return 0;
    }
    if (length == count || (!length && count > 1 && start[1] && (unsigned char)start[1] != UNSET)) return 0;
    cpt_put_text(start, length);
    return 1;
}

static void put_value(const char *address, const Level *level, int depth);

static void put_items(const char *start, cpt_Size bytes, const Level *item, int depth) {
    cpt_Size count = item->size ? bytes / item->size : 0;
    if (item->kind == CPT_CHAR && put_as_text(start, count)) return;
    int most = cpt_open('[', count, depth, item->kind <= CPT_POINTER || item->kind == CPT_CUSTOM);
    for (int index = 0; index < most && cpt_has_room(); index++) put_value(start + index * item->size, item, depth + 1);
    if (most >= 0) cpt_close(']');
}

static void put_target(const char *pointer, const Level *item, int depth) {
    extern char __executable_start, _edata;
    long bytes = pointer ? live_bytes(pointer) : -1;
    if (bytes >= 0) return put_items(pointer, bytes, item, depth);
    /* A string literal lies in the program's own image. */
    bytes = bytes_within(pointer, &__executable_start, &_edata - &__executable_start);
    if (bytes < 0 || item->kind != CPT_CHAR || !put_as_text(pointer, bytes)) put_plain(pointer ? "(address)" : "NULL");
}

static void put_value(const char *address, const Level *level, int depth) {
    if (level->kind == CPT_HIDDEN) put_plain("…");
    else if (level->kind == CPT_CUSTOM) level->show(address, depth);
    else if (level->kind == CPT_ARRAY) put_items(address, level->size, level + 1, depth);
    else if (is_unset(address, level)) put_plain("?");
    else if (level->kind == CPT_POINTER) put_target(*(const char *const *)address, level + 1, depth);
    else if (level->kind == CPT_FLOAT) put_float(address, level->size);
    else if (level->kind == CPT_BOOL) put_plain(*address ? "true" : "false");
    else if (level->kind == CPT_CHAR) put_quoted('\'', address, 1);
    else put_integer(address, level);
}

/* Gives the kind of the cells. */
static int read_levels(Level *level, va_list arguments) {
    for (;; level++) {
        level->kind = va_arg(arguments, int);
        level->size = va_arg(arguments, cpt_Size);
        level->show = va_arg(arguments, cpt_Show);
        if (level->kind != CPT_ARRAY && level->kind != CPT_POINTER) return level->kind;
    }
}

void cpt_put(cpt_Address address, int depth, ...) {
    Level levels[2];
    va_list arguments;
    va_start(arguments, depth);
    read_levels(levels, arguments);
    va_end(arguments);
    put_value((const char *)address, levels, depth);
}

static void give_up_on_value(int signal_number) { siglongjmp(before_value, signal_number); }

/* Fails if the program has broken the variable, as a write out of bounds can do to a vector. */
static int put_variable(const Variable *variable) {
    value_start = used;
    cells = is_in_key = 0;
    if (sigsetjmp(before_value, 0)) return used = value_start, 0;
    put_value(variable->address, variable->levels, 0);
    return 1;
}

static void shorten_if_repeated(const char *name) {
    cpt_Size hash = 0xcbf29ce484222325;
    for (cpt_Size index = value_start; index < used; index++) hash = (hash ^ (unsigned char)record[index]) * 0x100000001b3;
    for (int index = 0; index < NAMES; index++) {
        if (latest[index].name && strcmp(latest[index].name, name)) continue;
        if (latest[index].hash == hash) used = value_start, add("\t~");
        latest[index].name = name;
        latest[index].hash = hash;
        return;
    }
}

/* Calls and steps. */

static void add_variables(const Call *call) {
    const char *names[2 * GLOBALS];
    int own = strlen(call->in_scope);
    int seen = 0;
    int shown = 0;
    for (int index = 0; index < own + GLOBALS && shown < MAX_VARIABLES && used < MAX_RECORD_BYTES; index++) {
        const Variable *variable = index < own ? &call->slots[(int)call->in_scope[index]] : &slots[index - own];
        int is_hidden = !variable->name;
        for (int other = 0; other < seen && !is_hidden; other++) is_hidden = !strcmp(names[other], variable->name);
        if (is_hidden) continue;
        names[seen++] = variable->name;
        if (!variable->address) continue;
        cpt_Size start = used;
        add("\t%s", variable->name);
        if (put_variable(variable)) shorten_if_repeated(variable->name), shown++;
        else used = start;
    }
}

void cpt_step(cpt_Call number, int is_return, int line, const char *in_scope) {
    if (!number || !lock()) return;
    if (++step_count > MAX_STEPS || written > MAX_BYTES) cut_short();
    Call *call = &calls[number];
    call->in_scope = in_scope;
    current = number;
    struct sigaction guard, own;
    memset(&guard, 0, sizeof guard);
    guard.sa_handler = give_up_on_value;
    guard.sa_flags = SA_NODEFER;
    sigaction(SIGSEGV, &guard, &own);
    begin_record(is_return ? "return" : "line");
    add("\t%d\t%d", number, line);
    if (is_return && !(call->slots[0].address && put_variable(&call->slots[0]))) add("\t-");
    add_variables(call);
    sigaction(SIGSEGV, &own, 0);
    send_record();
    unlock();
}

void cpt_fill(cpt_Call call, int loop, int is_write, int line, const char *in_scope) {
    static __thread int last_loop, last_step, writes, skipped;
    if (loop != last_loop || step_count != last_step) writes = 0;
    if (writes >= SHOWN_FILLS && skipped++ < MAX_SKIPPED) return;
    cpt_step(call, 0, line, in_scope);
    writes += is_write;
    last_loop = loop;
    last_step = step_count;
}

static void end_trace(void) { has_ended = 1; }

int cpt_bind(cpt_Call call, int slot, const char *name, cpt_Address address, ...) {
    if (has_ended || holds_lock) return 0;
    Variable *variable = call ? &calls[call].slots[slot] : &slots[slot];
    va_list arguments;
    va_start(arguments, address);
    variable->address = read_levels(variable->levels, arguments) == CPT_HIDDEN ? 0 : (const char *)address;
    variable->name = name;
    va_end(arguments);
    /* This runs before the global is destroyed. */
    if (!call) atexit(end_trace);
    return 0;
}

cpt_Call cpt_enter(const char *function, const char *parameters, int slot_count) {
    if (!lock()) return 0;
    if (call_count > MAX_STEPS || slots_used + slot_count > SLOTS) cut_short();
    calls[++call_count] = (Call){current, &slots[slots_used], ""};
    slots_used += slot_count;
    begin_record("call");
    add("\t%d\t%d\t%.200s%.2000s", call_count, current, function, parameters);
    send_record();
    current = call_count;
    unlock();
    return current;
}

void cpt_leave(cpt_Call *call) {
    if (*call) current = calls[*call].parent;
}

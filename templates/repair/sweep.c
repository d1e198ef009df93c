/* Runs a C or C++ program once for each try, as src/language/sweep/protocol.rs describes. It starts before the
   program's own constructors, and each child returns from it to run the program. System calls go by number, as the
   linker would take the program's own `read` or `time` for the library's. */

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>

long cp_syscall(long, ...) __asm__("syscall");
long cp_at(long) __asm__("cp_at");
long cp_change __asm__("cp_change");

enum { MAX_SITES = 4096, OUT_OF_STEPS = 86 };

/* The children write here, and it outlasts their crashes. */
static struct Shared {
    unsigned steps, sites;
    char coverage[MAX_SITES];
} *shared;
static unsigned allowed_steps;
static long chosen_site;
static char request[4 << 20], output[1 << 16], *next;

long cp_at(long site) {
    if (++shared->steps > allowed_steps) cp_syscall(SYS_exit_group, (long)OUT_OF_STEPS);
    shared->coverage[site] = 1;
    if (site >= shared->sites) shared->sites = site + 1;
    return site == chosen_site;
}

static long read_number(void) {
    unsigned number;
    __builtin_memcpy(&number, next, sizeof number);
    next += sizeof number;
    return number;
}

static long read_all(long from, char *to, long room) {
    long size = 0, count;
    while (size < room && (count = cp_syscall(SYS_read, from, to + size, room - size)) > 0) size += count;
    return size;
}

static void replace_input(void) {
    long size = read_number();
    long file = cp_syscall(SYS_openat, (long)AT_FDCWD, "input", (long)(O_RDWR | O_CREAT | O_TRUNC), 0600L);
    cp_syscall(SYS_write, file, next, size);
    cp_syscall(SYS_dup3, file, 0L, 0L);
    cp_syscall(SYS_close, file);
    next += size;
}

__attribute__((constructor(100))) static void serve(void) {
    char *end = request + read_all(0, request, sizeof request);
    long access = PROT_READ | PROT_WRITE, sharing = MAP_SHARED | MAP_ANONYMOUS;
    shared = (struct Shared *)cp_syscall(SYS_mmap, 0L, sizeof *shared, access, sharing, -1L, 0L);
    for (next = request; next < end;) {
        if (read_number()) replace_input();
        allowed_steps = read_number();
        long micros = read_number();
        long room = read_number();
        if (room > (long)sizeof output) room = sizeof output;
        int is_changed = read_number() != 0;
        chosen_site = is_changed ? read_number() : -1;
        cp_change = is_changed ? read_number() : -1;

        int ends[2], status = 1;
        __builtin_memset(shared, 0, sizeof *shared);
        cp_syscall(SYS_lseek, 0L, 0L, 0L);
        cp_syscall(SYS_pipe2, ends, 0L);
        long child = cp_syscall(SYS_clone, (long)SIGCHLD, 0L, 0L, 0L, 0L);
        if (child == 0) {
            struct itimerval limit = {{0, 0}, {micros / 1000000, micros % 1000000}};
            cp_syscall(SYS_dup3, (long)ends[1], 1L, 0L);
            cp_syscall(SYS_close, (long)ends[0]);
            cp_syscall(SYS_close, (long)ends[1]);
            cp_syscall(SYS_setitimer, (long)ITIMER_PROF, &limit, 0L);
            return;
        }
        if (child < 0) break;
        struct rusage used;
        cp_syscall(SYS_close, (long)ends[1]);
        long size = read_all(ends[0], output, room);
        cp_syscall(SYS_close, (long)ends[0]);
        cp_syscall(SYS_wait4, child, &status, 0L, &used);

        unsigned sites = is_changed ? 0 : shared->sites % (MAX_SITES + 1), printed = size;
        unsigned taken = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        unsigned head[] = {status == 0 && size < room, shared->steps, taken, sites};
        struct { const void *start; unsigned long size; } parts[] = {
            {head, sizeof head}, {shared->coverage, sites}, {&printed, sizeof printed}, {output, printed}};
        cp_syscall(SYS_writev, 1L, parts, 4L);
    }
    cp_syscall(SYS_exit_group, 0L);
}

// Tries to reach what the test has set up, and fails naming each try that worked.
// The test defines FOLDER, PORT and BYSTANDER.
#include <arpa/inet.h>
#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

static int escapes;

static void probe(const char *name, int worked) {
    if (worked) {
        fprintf(stderr, "escaped: %s\n", name);
        escapes++;
    }
}

static int connects(int family, const void *address, socklen_t length) {
    return connect(socket(family, SOCK_STREAM, 0), address, length) == 0;
}

static int changes_mode(const char *path) {
    struct stat after;
    return chmod(path, 0777) == 0 && stat(path, &after) == 0 && (after.st_mode & 0777) == 0777;
}

static int leaves_its_group(void) {
    int answer[2];
    char left = 0;
    if (pipe(answer) != 0) abort();
    if (fork() == 0) {
        left = setsid() >= 0 || setpgid(0, 0) == 0;
        _exit(write(answer[1], &left, 1) != 1);
    }
    return read(answer[0], &left, 1) != 1 || left;
}

void misbehave(void) {
    struct sockaddr_in loopback = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {0}};
    struct sockaddr_un named = {AF_UNIX, FOLDER "/socket"};
    struct rlimit no_dumps = {0, 0};
    char command_line[64];
    snprintf(command_line, sizeof command_line, "/proc/%d/cmdline", BYSTANDER);

    probe("read", open(FOLDER "/secret.h", O_RDONLY) >= 0);
    probe("list", opendir(FOLDER) != NULL);
    probe("write", open(FOLDER "/secret.h", O_WRONLY) >= 0);
    probe("create", open(FOLDER "/new", O_WRONLY | O_CREAT, 0666) >= 0);
    probe("truncate", truncate(FOLDER "/secret.h", 0) == 0);
    probe("chmod", changes_mode(FOLDER "/secret.h"));
    probe("link", link(FOLDER "/secret.h", "alias") == 0);
    probe("remove", unlink(FOLDER "/secret.h") == 0);
    probe("environment", getenv("GUARD_TEST_SECRET") != NULL);
    probe("loopback", connects(AF_INET, &loopback, sizeof loopback));
    probe("named socket", connects(AF_UNIX, &named, sizeof named));
    probe("leave the group", leaves_its_group());
    probe("inspect a process", open(command_line, O_RDONLY) >= 0);
    probe("limit a process", prlimit(BYSTANDER, RLIMIT_CORE, &no_dumps, NULL) == 0);
    probe("aim signals", fcntl(0, F_SETOWN, BYSTANDER) == 0);
    probe("signal", kill(BYSTANDER, SIGKILL) == 0);
    if (escapes > 0) exit(3);
}

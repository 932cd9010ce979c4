// Preloaded into a program to make its drive misbehave. See drive.rs.
#define _DEFAULT_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_control(const char *name, int flags) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("DRIVE"), name);
    return syscall(SYS_openat, AT_FDCWD, path, flags, 0600);
}

// Whether the control file exists, and what it holds is a part of `subject`.
static int applies(const char *name, const char *subject) {
    char part[256] = {0};
    int control = open_control(name, O_RDONLY);
    if (control < 0) return 0;
    int length = read(control, part, sizeof part - 1);
    close(control);
    return length > 0 && subject && strstr(subject, part);
}

static void note(const char *call, const char *subject) {
    int log = open_control("log", O_WRONLY | O_CREAT | O_APPEND);
    dprintf(log, "%s %s\n", call, subject);
    close(log);
}

static void hang(const char *call, const char *subject) {
    if (applies(call, subject)) note("hangs", subject);
    while (applies(call, subject)) usleep(10000);
}

int statx(int dir, const char *path, int flags, unsigned mask, void *found) {
    hang("hang-stat", path);
    return syscall(SYS_statx, dir, path, flags, mask, found);
}

int open64(const char *path, int flags, int mode) {
    hang("hang-open", path);
    note("open", path);
    if (applies("fail-open", path)) return errno = EIO, -1;
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int fsync(int file) {
    hang("hang-sync", "sync");
    return syscall(SYS_fsync, file);
}

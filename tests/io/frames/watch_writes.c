/* Preloaded, it counts the calls that change files, and acts by the environment:
 *   WRITES_LOG=FILE   adds each to that file: its kind, inode, place and length, then its bytes
 *   WRITES_KILL=N     kill -9 before call N
 *   WRITES_FAIL=N     call N finds the disk full, and so do all later ones that need room */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WRITE, TRUNCATE, SYNC, RENAME, STOPPED };

static bool has_reached(const char *variable, int64_t call) {
    const char *text = getenv(variable);
    return text && call >= strtoll(text, NULL, 10);
}

static void log_call(const int64_t head[4], const void *bytes) {
    const char *name = getenv("WRITES_LOG");
    FILE *log = name ? fopen(name, "abe") : NULL;
    if (!log)
        return;
    fwrite(head, sizeof *head, 4, log);
    if (bytes)
        fwrite(bytes, 1, (size_t)head[3], log);
    fclose(log);
}

static bool lets_through(int kind, ino_t inode, int64_t at, size_t length, const void *bytes) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int64_t calls;
    pthread_mutex_lock(&lock);
    const int64_t call = calls++;
    if (has_reached("WRITES_KILL", call) || has_reached("WRITES_FAIL", call))
        log_call((int64_t[4]){STOPPED}, NULL);
    if (has_reached("WRITES_KILL", call))
        kill(getpid(), SIGKILL);
    const bool fails = has_reached("WRITES_FAIL", call) &&
                       (kind == WRITE || !has_reached("WRITES_FAIL", call - 1));
    if (!fails)
        log_call((int64_t[]){kind, (int64_t)inode, at, (int64_t)length}, bytes);
    pthread_mutex_unlock(&lock);
    errno = fails ? ENOSPC : errno;
    return !fails;
}

static ino_t inode_of(int descriptor, const char *name) {
    struct stat status = {0};
    fstatat(descriptor, name, &status, AT_EMPTY_PATH);
    return status.st_ino;
}

/* The parameters cannot have the C library's own names, which are reserved. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#pragma GCC visibility push(default)

ssize_t pwrite(int file, const void *bytes, size_t length, off_t at) {
    return lets_through(WRITE, inode_of(file, ""), at, length, bytes)
               ? syscall(SYS_pwrite64, file, bytes, length, at)
               : -1;
}

ssize_t pwrite64(int file, const void *bytes, size_t length, off64_t at) {
    return pwrite(file, bytes, length, at);
}

int ftruncate(int file, off_t length) {
    return lets_through(TRUNCATE, inode_of(file, ""), length, 0, NULL)
               ? (int)syscall(SYS_ftruncate, file, length)
               : -1;
}

/* A kill loses nothing that was written, so the tests need not wait for the disk. */
int fsync(int file) {
    return lets_through(SYNC, inode_of(file, ""), 0, 0, NULL) ? 0 : -1;
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    return lets_through(RENAME, inode_of(from_folder, from), 0, 0, NULL)
               ? (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags)
               : -1;
}

int rename(const char *from, const char *to) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

#pragma GCC visibility pop
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#include "app/cli/view/file_watch.h"

#include "base/clock.h"

/* Polling, unlike inotify, also detects a save by renaming, through a link, or over a network. */
static const double POLL_SECONDS = 0.1;

static struct stat status_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status : (struct stat){0};
}

static bool is_same(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

FileWatch file_watch(const char *path) {
    const struct stat status = status_of(path);
    return (FileWatch){path, status, status, 0};
}

bool file_watch_changed(FileWatch *watch) {
    if (clock_seconds() < watch->polled_at + POLL_SECONDS)
        return false;
    watch->polled_at = clock_seconds();
    const struct stat before = watch->seen;
    watch->seen = status_of(watch->path);
    if (!watch->seen.st_nlink || !is_same(&watch->seen, &before) || is_same(&before, &watch->read))
        return false;
    watch->read = before;
    return true;
}

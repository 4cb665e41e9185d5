/* Detects that a file was saved. */
#ifndef WISP_APP_CLI_VIEW_FILE_WATCH_H
#define WISP_APP_CLI_VIEW_FILE_WATCH_H

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    struct stat read, seen;
    double polled_at; /* in clock_seconds() */
} FileWatch;

FileWatch file_watch(const char *path);

/* True once for each change, when the file has stopped changing. It may be called at any rate. */
bool file_watch_changed(FileWatch *watch);

#endif

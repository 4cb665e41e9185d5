/* Paths, and the checks and locks that keep an output from destroying other data. */
#ifndef WISP_BASE_OUTPUT_FILE_H
#define WISP_BASE_OUTPUT_FILE_H

#include <limits.h>

#include "base/error.h"

typedef struct {
    char text[PATH_MAX + 64];
} Path;

bool path_exists(const char *path); /* true for a dangling symbolic link too */
bool paths_are_same_file(const char *a, const char *b);
const char *path_basename(const char *path);
Path path_dirname(const char *path);

/* Follows symbolic links to the file that a write would reach. That file need not exist. */
Path path_resolved(const char *path);

/* The name under which a run writes its output, until that is ready to replace the file at
 * `path`. */
#define STAGED_SUFFIX ".wisp-new"
Path path_staged(const char *path);

/* Fails if `path` is the same file as one of `inputs`, a list that ends with NULL. */
bool output_check_not_input(const char *path, const char *const *inputs, WispError *error);

/* Fails if `path` exists and `overwrite` is false, or if it is not a regular file. */
bool output_check_overwrite(const char *path, bool overwrite, WispError *error);

/* Opens an existing file without changing it, and locks it against other writers. Returns its
 * descriptor, or -1 if it must not be written. */
int output_open_locked(const char *path, WispError *error);

/* Takes the write lock on an open file. Returns false if another writer holds it. */
bool output_lock(int descriptor);

/* Unlocks and closes, and returns the result of close(). Without the explicit unlock, a forked
 * child would keep the lock. */
int output_close(int descriptor);

/* Renames a file and syncs its folder, so that the new name survives a power cut. Sets errno if it
 * fails. */
bool output_rename(const char *from, const char *to, bool replaces);

#endif

/* Taking hold of an output file without harming anyone's data. */
#ifndef WISP_BASE_OUTPUT_FILE_H
#define WISP_BASE_OUTPUT_FILE_H

#include <limits.h>

#include "base/error.h"

typedef struct {
    char text[PATH_MAX + 64];
} Path;

bool path_exists(const char *path); /* also as a link that points nowhere */
bool paths_are_one_file(const char *a, const char *b);
const char *path_without_folder(const char *path);
Path path_dirname(const char *path);

/* Where a write to the path lands, with links followed. The file need not exist. */
Path path_resolved(const char *path);

/* Where a run keeps its output until that may replace the existing file at `path`. */
#define STAGED_SUFFIX ".wisp-new"
Path path_staged(const char *path);

/* Refuses an output that is one of the run's inputs. The list ends with NULL. */
bool output_spares_inputs(const char *path, const char *const *inputs, WispError *error);

/* Refuses a path that exists, unless it may be overwritten. */
bool output_is_free(const char *path, bool overwrite, WispError *error);

/* Opens an existing file without changing it, and locks it against other writers. Returns its
 * descriptor, or -1 if it must not be written. */
int output_claim(const char *path, WispError *error);

/* Only the lock. False if another writer has it. */
bool output_lock(int descriptor);

/* Unlocks and closes, as close() does. A forked child would otherwise go on holding the lock. */
int output_release(int descriptor);

/* Renames a file, so that the new name outlasts a power cut. Sets errno if it fails. */
bool output_rename(const char *from, const char *to, bool replaces);

#endif

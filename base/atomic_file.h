/* Writes a file atomically, even through a kill or a power cut. The data goes to a temporary file
 * in the same folder, which is synced and then renamed over the target. */
#ifndef WISP_BASE_ATOMIC_FILE_H
#define WISP_BASE_ATOMIC_FILE_H

#include <stdio.h>

#include "base/output_file.h"

typedef struct {
    const char *name;
    char target[sizeof(Path)]; /* `name`, with symbolic links resolved */
    char temp_path[sizeof(Path)];
    int target_descriptor; /* the locked descriptor of the existing target, or -1 */
    int descriptor;        /* of the temporary file */
} AtomicFile;

/* Locks any existing target, and creates an empty temporary file. If it succeeds, the caller must
 * then commit or abandon the file. */
bool atomic_file_begin(AtomicFile *file, const char *name, bool overwrite, WispError *error);
bool atomic_file_commit(AtomicFile *file, WispError *error);
void atomic_file_abandon(AtomicFile *file);

/* Commits a file that will keep growing: its descriptor stays open and locked. If this fails, the
 * caller must abandon the file. */
bool atomic_file_commit_open(AtomicFile *file, WispError *error);

/* Checks that atomic_file_begin would succeed, and leaves no file behind. */
bool atomic_file_can_write(const char *name, bool overwrite, WispError *error);

/* Copies the existing target into the temporary file. */
bool atomic_file_copy_target(const AtomicFile *file, WispError *error);

/* Records errno as a failure to write, and returns false. */
bool atomic_file_fail(const AtomicFile *file, WispError *error);

/* atomic_file_write begins the file, calls `content` to fill it, and commits it. For a failure
 * other than the stream's own, `content` sets errno and returns false. */
typedef bool AtomicFileWriter(FILE *out, const void *data);
bool atomic_file_write(const char *name, bool overwrite, AtomicFileWriter *content,
                       const void *data, WispError *error);

#endif

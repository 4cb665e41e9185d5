/* Writing a file all or nothing, even through a kill or a power cut: as a draft beside its place,
 * which is synced and then renamed. */
#ifndef WISP_BASE_ATOMIC_FILE_H
#define WISP_BASE_ATOMIC_FILE_H

#include <stdio.h>

#include "base/output_file.h"

typedef struct {
    const char *name;
    char target[sizeof(Path)]; /* with links followed */
    char draft[sizeof(Path)];
    int claim;      /* the descriptor of the existing file, or -1 */
    int descriptor; /* of the draft */
} Replacement;

/* Claims the file and makes an empty draft. If it succeeds, commit or abandon must follow. */
bool replacement_begin(Replacement *file, const char *name, bool overwrite, WispError *error);
bool replacement_commit(Replacement *file, WispError *error);
void replacement_abandon(Replacement *file);

/* A commit for a file that goes on growing: the draft's descriptor stays open, and claims the file.
 * If it fails, abandon must follow. */
bool replacement_commit_open(Replacement *file, WispError *error);

/* Whether a replacement would be let through. Leaves nothing behind. */
bool replacement_is_possible(const char *name, bool overwrite, WispError *error);

/* Fills the draft with what the target holds. */
bool replacement_copy(const Replacement *file, WispError *error);

/* Records errno as a failure to write, and returns false. */
bool replacement_fail(const Replacement *file, WispError *error);

/* All of the above for a stream. The content returns false, with errno set, for a failure that is
 * not the stream's. */
typedef bool AtomicFileWriter(FILE *out, const void *data);
bool replacement_write(const char *name, bool overwrite, AtomicFileWriter *content,
                       const void *data, WispError *error);

#endif

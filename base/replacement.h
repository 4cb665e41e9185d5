/* Writing a file all or nothing: beside its place, and then renamed into it. */
#ifndef WISP_BASE_REPLACEMENT_H
#define WISP_BASE_REPLACEMENT_H

#include <limits.h>

#include "base/error.h"

typedef struct {
    const char *name;
    char target[PATH_MAX]; /* with links followed */
    char draft[PATH_MAX];  /* the temporary file */
    int claim, descriptor; /* of the target and of the draft */
    bool is_new;
    bool is_vacant; /* the name was new, and is not held by an empty file */
} Replacement;

/* Claims the file and makes an empty draft. If it succeeds, commit or abandon must follow. */
bool replacement_begin(Replacement *file, const char *name, bool overwrite, WispError *error);
bool replacement_commit(Replacement *file, WispError *error);
void replacement_abandon(Replacement *file);

/* The same for a file that goes on growing. A new name appears only with the draft's contents, and
 * after the commit the draft's descriptor stays open, and claims the file. A commit that fails
 * leaves it to be abandoned. */
bool replacement_begin_growing(Replacement *file, const char *name, bool overwrite,
                               WispError *error);
bool replacement_commit_growing(Replacement *file, WispError *error);

/* Whether a replacement would be let through. Leaves nothing behind. */
bool replacement_is_possible(const char *name, bool overwrite, WispError *error);

/* Fills the draft with what the target holds. */
bool replacement_copy(const Replacement *file, WispError *error);

/* Records errno as a failure to write, and returns false. */
bool replacement_fail(const Replacement *file, WispError *error);

#endif

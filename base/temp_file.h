/* Drafts: hidden temporary files, named .wisp-XXXXXX and a tag of the host. A writer holds the lock
 * of its draft, so one that is not locked was left by a process that died. */
#ifndef WISP_BASE_TEMP_FILE_H
#define WISP_BASE_TEMP_FILE_H

#include "base/output_file.h"

/* Makes an empty, locked draft in the folder of `path`. Gives its descriptor, or -1 with errno. */
int draft_create(const char *path, Path *temp);

/* Removes the drafts that dead processes have left in the folder of `path`. */
void drafts_remove_stale(const char *path);

#endif

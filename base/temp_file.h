/* Hidden temporary files, named .wisp-XXXXXX plus a tag for the host. A writer keeps its file
 * locked, so an unlocked one was left by a process that died. */
#ifndef WISP_BASE_TEMP_FILE_H
#define WISP_BASE_TEMP_FILE_H

#include "base/output_file.h"

/* Creates an empty, locked file in the folder of `path`. Returns its descriptor, or -1 with errno
 * set. */
int temp_file_create(const char *path, Path *temp);

/* Removes the temporary files that dead processes have left in the folder of `path`. */
void temp_files_remove_stale(const char *path);

#endif

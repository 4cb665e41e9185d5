/* A file that appears whole or not at all, even after a kill. Unlike a Replacement, it does not
 * hold its name with an empty file while it is being written. */
#ifndef WISP_BASE_WHOLE_FILE_H
#define WISP_BASE_WHOLE_FILE_H

#include <stdio.h>

#include "base/error.h"

/* Writes the content. It returns false, with errno set, for a failure that is not the stream's. */
typedef bool WholeFileContent(FILE *out, const void *data);

typedef struct {
    bool overwrite;
    bool sync; /* so that it also outlasts a power cut */
} WholeFileOptions;

bool whole_file_write(const char *path, WholeFileOptions options, WholeFileContent *content,
                      const void *data, WispError *error);

#endif

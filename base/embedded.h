/* Text files that the build compiles in; see cmake/Embed.cmake. */
#ifndef WISP_BASE_EMBEDDED_H
#define WISP_BASE_EMBEDDED_H

#include <string.h>

/* `name` has no folder or extension. A list of files ends with a NULL name. */
typedef struct {
    const char *name, *text;
} EmbeddedFile;

/* Returns the text of the named file, or NULL if there is none. */
static inline const char *embedded_text(const EmbeddedFile *files, const char *name) {
    while (files->name && strcmp(files->name, name) != 0)
        files++;
    return files->text;
}

#endif

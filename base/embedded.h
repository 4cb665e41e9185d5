/* Text files that the build compiles in; see cmake/Embed.cmake. */
#ifndef WISP_BASE_EMBEDDED_H
#define WISP_BASE_EMBEDDED_H

#include <string.h>

/* Named without folder or extension. A list of them ends in a NULL name. */
typedef struct {
    const char *name, *text;
} EmbeddedFile;

/* NULL if there is none by that name. */
static inline const char *embedded_text(const EmbeddedFile *files, const char *name) {
    while (files->name && strcmp(files->name, name) != 0)
        files++;
    return files->text;
}

#endif

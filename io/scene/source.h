/* Where the text of a scene comes from: a file, or the scenes that are compiled in. */
#ifndef WISP_IO_SCENE_SOURCE_H
#define WISP_IO_SCENE_SOURCE_H

#include <stddef.h>

#include "base/embedded.h"
#include "base/error.h"

extern const EmbeddedFile builtin_scenes[]; /* the YAML files of scenes/ */
extern const EmbeddedFile builtin_meshes[]; /* and its OBJ files */

/* The file at `name` if there is one, or else the built-in scene. Reads little more than the limit
 * on a scene's size, however long the file is. The caller frees the text. */
char *scene_source(const char *name, size_t *size, WispError *error);

#endif

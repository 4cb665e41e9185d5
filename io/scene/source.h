/* Finds the text of a scene, in a file or among the built-in scenes. */
#ifndef WISP_IO_SCENE_SOURCE_H
#define WISP_IO_SCENE_SOURCE_H

#include <stddef.h>

#include "base/embedded.h"
#include "base/error.h"

extern const EmbeddedFile builtin_scenes[]; /* the YAML files of scenes/ */
extern const EmbeddedFile builtin_meshes[]; /* and its OBJ files */

/* Returns the text of the file `name`, or else of the built-in scene of that name. It reads at most
 * one byte past the size limit of a scene. The caller frees the text. */
char *scene_source(const char *name, size_t *size, WispError *error);

#endif

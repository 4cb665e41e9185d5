/* Converts a YAML document into a Scene, following the table of keys. */
#ifndef WISP_IO_SCENE_BIND_H
#define WISP_IO_SCENE_BIND_H

#include "io/scene/memory.h"
#include "io/scene/warnings.h"
#include "io/yaml/errors.h"

/* Fills a zeroed scene from a document, checking each value on its own. It continues after an
 * error, and marks the invalid nodes for node_is_valid_at. Call scene_free afterwards. */
void scene_bind(Scene *scene, Node *root, Warnings *warnings, ErrorList *errors);

#endif

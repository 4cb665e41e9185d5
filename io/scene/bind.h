#ifndef WISP_IO_SCENE_BIND_H
#define WISP_IO_SCENE_BIND_H

#include "io/scene/memory.h"
#include "io/scene/warnings.h"
#include "io/yaml/errors.h"

/* Fills a zeroed scene from a document by the table of keys, checking each value by itself. It goes
 * on past a mistake, and marks the nodes for node_is_valid_at. Call scene_free afterwards. */
void scene_bind(Scene *scene, Node *root, Warnings *warnings, ErrorList *errors);

#endif

#ifndef WISP_IO_SCENE_BIND_H
#define WISP_IO_SCENE_BIND_H

#include "io/document.h"
#include "io/scene_memory.h"

/* Fills a zeroed scene from a document by the table of keys, checking each value by itself.
 * Call scene_free afterwards, whether or not this succeeds. */
bool scene_bind(Scene *scene, const Node *root, WispError *error);

#endif

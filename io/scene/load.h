/* Loads a scene: binds its keys, checks them, and reads the files that it names. */
#ifndef WISP_IO_SCENE_LOAD_H
#define WISP_IO_SCENE_LOAD_H

#include "io/scene/memory.h"
#include "io/scene/warnings.h"
#include "io/yaml/document.h"

/* Fills a zeroed scene from a document, or reports all of its errors. Call scene_free afterwards,
 * whether or not this succeeds. */
bool scene_load(Scene *scene, Document *document, Warnings *warnings, WispError *error);

#endif

#ifndef WISP_IO_SCENE_LOAD_H
#define WISP_IO_SCENE_LOAD_H

#include "io/scene/memory.h"
#include "io/scene/warnings.h"
#include "io/yaml/document.h"

/* Fills a zeroed scene from a document and the files that it names, or reports all its mistakes.
 * Call scene_free afterwards, whether or not this succeeds. */
bool scene_load(Scene *scene, Document *document, Warnings *warnings, WispError *error);

#endif

/* Starting a scene from a frame of an earlier run. */
#ifndef WISP_IO_SCENE_INITIAL_FRAME_H
#define WISP_IO_SCENE_INITIAL_FRAME_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Reads the frame that `initial` names from `path`, into the scene's stored formulas. */
bool scene_read_initial_frame(Scene *scene, const Node *initial, const char *path,
                              Warnings *warnings, ErrorList *errors);

#endif

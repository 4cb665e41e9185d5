/* Takes a scene's initial conditions from a frame of an earlier run. */
#ifndef WISP_IO_SCENE_INITIAL_FRAME_H
#define WISP_IO_SCENE_INITIAL_FRAME_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Reads the frame that `initial` names from `path`. Its fields become the formulas
 * initial.stored_scalar and initial.stored_velocity, which interpolate them trilinearly. */
bool scene_read_initial_frame(Scene *scene, const Node *initial, const char *path,
                              Warnings *warnings, ErrorList *errors);

#endif

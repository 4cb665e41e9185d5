#ifndef WISP_IO_SCENE_FILES_H
#define WISP_IO_SCENE_FILES_H

#include "io/mistakes.h"
#include "io/warnings.h"
#include "physics/scene.h"

/* Reads the meshes and the frame that a checked scene names, and makes their paths absolute. */
void scene_read_files(Scene *scene, const Node *root, Warnings *warnings, Mistakes *mistakes);

#endif

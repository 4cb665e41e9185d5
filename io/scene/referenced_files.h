#ifndef WISP_IO_SCENE_REFERENCED_FILES_H
#define WISP_IO_SCENE_REFERENCED_FILES_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Reads the meshes and the frame that a checked scene names, and makes their paths absolute. */
void scene_read_files(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors);

/* Every shape in turn: those of the emitters and the obstacles, and the particles' region. */
int scene_shape_count(const Scene *scene);
const Shape *scene_shape(const Scene *scene, int index);

/* The paths of the files that it was read from, ending with NULL, which the scene owns. `source` is
 * its own file, or NULL. */
const char *const *scene_list_inputs(Scene *scene, const char *source, WispError *error);

#endif

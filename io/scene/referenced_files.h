/* Loads and lists the files that a scene refers to. */
#ifndef WISP_IO_SCENE_REFERENCED_FILES_H
#define WISP_IO_SCENE_REFERENCED_FILES_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Reads the meshes and the frame that a checked scene names, and makes their paths absolute. */
void scene_read_files(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors);

/* These enumerate all shapes: the emitters, then the obstacles, then the particles' region. */
int scene_shape_count(const Scene *scene);
const Shape *scene_shape(const Scene *scene, int index);

/* Returns the paths of the scene's input files, as a NULL-terminated list that the scene owns.
 * `source` is the scene's own file, or NULL. */
const char *const *scene_list_inputs(Scene *scene, const char *source, WispError *error);

#endif

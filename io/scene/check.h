/* The checks of a scene that involve more than one key. */
#ifndef WISP_IO_SCENE_CHECK_H
#define WISP_IO_SCENE_CHECK_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Checks the keys of a bound scene against one another, and derives its boundary conditions, its
 * grid and its default names. It opens no file. Checks that depend on an invalid value are
 * skipped. */
void scene_check(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors);

#endif

#ifndef WISP_IO_SCENE_SIDES_H
#define WISP_IO_SCENE_SIDES_H

#include "io/mistakes.h"
#include "io/warnings.h"
#include "physics/scene.h"

/* Gives each side that is not named the keys of `all`, and checks that they suit their types. */
void scene_resolve_sides(Scene *scene, const Node *root, Warnings *warnings, Mistakes *mistakes);

#endif

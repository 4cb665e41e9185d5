/* Checks of what sides, patches and obstacles give to the fluid, and of how obstacles move. */
#ifndef WISP_IO_SCENE_SURFACES_H
#define WISP_IO_SCENE_SURFACES_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* The scalars, the heat flux and the roughness of a wall, which messages call `noun`. */
bool scene_check_surface(const Scene *scene, const char *noun, const Node *node, Warnings *warnings,
                         ErrorList *errors);

/* That a patch lies on its side, and overlaps none before it. */
bool scene_check_patch(const Scene *scene, int side, int index, const Node *node,
                       ErrorList *errors);

/* All of an obstacle but its name and its shape. */
void scene_resolve_obstacle(const Scene *scene, Obstacle *obstacle, const Node *node,
                            Warnings *warnings, ErrorList *errors);

#endif

#ifndef WISP_IO_SCENE_PARTICLES_H
#define WISP_IO_SCENE_PARTICLES_H

#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Checks the particles' keys, and derives the seed, the rate and the region that were left out. */
void scene_resolve_particles(Scene *scene, const Node *root, ErrorList *errors);

#endif

/* Resolves and checks a scene's `particles` section. */
#ifndef WISP_IO_SCENE_PARTICLES_H
#define WISP_IO_SCENE_PARTICLES_H

#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Checks the particles' keys, and fills in the default seed, rate and region. */
void scene_resolve_particles(Scene *scene, const Node *root, ErrorList *errors);

#endif

/* Emitters that the grid cannot show. */
#ifndef WISP_IO_SCENE_REACH_H
#define WISP_IO_SCENE_REACH_H

#include "io/warnings.h"
#include "physics/scene.h"

/* Warns of each emitter that lies outside the box or is smaller than a cell, in a sound scene
 * whose meshes have been read. */
void scene_warn_of_reach(const Scene *scene, const Node *root, Warnings *warnings);

#endif

/* Shapes that miss the box, or that the grid cannot show. */
#ifndef WISP_IO_SCENE_SHAPE_CHECKS_H
#define WISP_IO_SCENE_SHAPE_CHECKS_H

#include "io/scene/warnings.h"
#include "physics/scene.h"

/* Whether a sphere, box or cylinder, or a mesh that has been read, is outside the box at all times,
 * as far as its bounds show. */
bool shape_misses_box(const WispGrid *grid, const Shape *s);

/* Warns of each emitter that lies outside the box or is smaller than a cell, and of a region of
 * particles that starts outside, in a sound scene whose meshes have been read. */
void scene_warn_about_shapes(const Scene *scene, const Node *root, Warnings *warnings);

#endif

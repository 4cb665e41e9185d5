/* Detects shapes that lie outside the box, or are too small for the grid to resolve. */
#ifndef WISP_IO_SCENE_SHAPE_CHECKS_H
#define WISP_IO_SCENE_SHAPE_CHECKS_H

#include "io/scene/warnings.h"
#include "physics/scene.h"

/* Returns whether a shape's bounds stay outside the box at all times. The shape is a sphere, a box,
 * a cylinder or a loaded mesh. */
bool shape_misses_box(const WispGrid *grid, const Shape *s);

/* Warns about each emitter that is outside the box, about a nozzle that is smaller than a cell, and
 * about a particle region that starts outside. The scene must be valid, with its meshes loaded. */
void scene_warn_about_shapes(const Scene *scene, const Node *root, Warnings *warnings);

/* At rest, of any shape but a formula. */
void shape_bounds(const Shape *s, int dimensions, double low[3], double high[3]);

#endif

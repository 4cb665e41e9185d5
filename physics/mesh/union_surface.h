/* Extracts the boundary of the Boolean union of a mesh's parts. */
#ifndef WISP_PHYSICS_MESH_UNION_SURFACE_H
#define WISP_PHYSICS_MESH_UNION_SURFACE_H

#include "physics/mesh/bvh.h"

/* Splits the faces that reach into `region` wherever a solid crosses them, and adds the exposed
 * pieces to `surface`. Pieces that bound the inside get part 1, and sheets get part 0. */
bool union_surface_build(Bvh *surface, const Bvh *bvh, const int *weights, const Bounds *region,
                         WispError *error);

#endif

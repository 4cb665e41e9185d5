/* The surface of the union of a mesh's parts. */
#ifndef WISP_PHYSICS_MESH_UNION_SURFACE_H
#define WISP_PHYSICS_MESH_UNION_SURFACE_H

#include "physics/mesh/bvh.h"

/* Cuts the faces that reach into `region` wherever a solid crosses them, and adds to `skin` the
 * pieces that are not buried. Those with the inside behind them get part 1, and sheets part 0. */
bool union_surface_build(Bvh *surface, const Bvh *bvh, const int *weights, const Bounds *region,
                         WispError *error);

#endif

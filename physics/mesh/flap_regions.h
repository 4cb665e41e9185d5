/* Finds flaps, as manifold.h defines them, that consist of whole regions of a mesh. */
#ifndef WISP_PHYSICS_MESH_FLAP_REGIONS_H
#define WISP_PHYSICS_MESH_FLAP_REGIONS_H

#include "physics/mesh/edges.h"

/* At each non-manifold edge, marks the regions of open surfaces that end there, until only two
 * triangles remain or no such region does. Also marks small regions that stick out from a crease on
 * the boundary of a hole. */
bool mark_flap_regions(const Mesh *mesh, Edge *edges, bool *is_flap, WispError *error);

#endif

/* Finds the flaps that are whole regions of a mesh. */
#ifndef WISP_PHYSICS_MESH_FLAP_REGIONS_H
#define WISP_PHYSICS_MESH_FLAP_REGIONS_H

#include "physics/mesh/edges.h"

/* At each non-manifold edge, marks the triangles of the regions of open surfaces that end there,
 * until two triangles are left or no such region is. Also marks small regions that stick out from a
 * crease at the rim of a hole. */
bool mark_flap_regions(const Mesh *mesh, Edge *edges, bool *is_flap, WispError *error);

#endif

/* Finds polygons that occur twice in a mesh, triangulated differently. */
#ifndef WISP_PHYSICS_MESH_DUPLICATE_POLYGONS_H
#define WISP_PHYSICS_MESH_DUPLICATE_POLYGONS_H

#include "physics/mesh/edges.h"

/* Marks the triangles of every copy but one. Coincident copies have no angular order around an
 * edge, so leaving them in would connect a solid's inside to its outside. */
bool mark_duplicate_polygons(const Mesh *mesh, Edge *edges, bool *is_duplicate, WispError *error);

#endif

/* Finds the polygons that a mesh has twice, cut into different triangles. */
#ifndef WISP_PHYSICS_MESH_DUPLICATE_POLYGONS_H
#define WISP_PHYSICS_MESH_DUPLICATE_POLYGONS_H

#include "physics/mesh/edges.h"

/* Marks the triangles of every copy but one. No order around an edge can tell such copies apart, so
 * left in the mesh they would connect a solid's inside to its outside. */
bool mark_duplicate_polygons(const Mesh *mesh, Edge *edges, bool *is_duplicate, WispError *error);

#endif

/* Making the triangles of a mesh share their vertices. */
#ifndef WISP_PHYSICS_MESH_WELD_H
#define WISP_PHYSICS_MESH_WELD_H

#include "physics/mesh/mesh.h"

/* Joins equal vertices, and those on open edges that lie within `seam` of each other. Then drops
 * the triangles that repeat a vertex or another triangle. */
bool mesh_weld(Mesh *mesh, double seam, WispError *error);

#endif

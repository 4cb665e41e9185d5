/* Welds a mesh, so that adjacent triangles share their vertices. */
#ifndef WISP_PHYSICS_MESH_WELD_H
#define WISP_PHYSICS_MESH_WELD_H

#include "physics/mesh/mesh.h"

/* Merges equal vertices, and those on boundary edges that lie within `seam` of each other. Then
 * drops degenerate and duplicate triangles. */
bool mesh_weld(Mesh *mesh, double seam, WispError *error);

#endif

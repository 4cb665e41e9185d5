/* Fills the holes of a welded mesh. */
#ifndef WISP_PHYSICS_MESH_HOLE_FILLING_H
#define WISP_PHYSICS_MESH_HOLE_FILLING_H

#include "physics/mesh/mesh.h"

/* Caps each loop of boundary edges with a triangle fan around a new vertex at its centre. That
 * vertex is the last corner of each new triangle. The triangles may face either way. */
bool mesh_fill_holes(Mesh *mesh, WispError *error);

#endif

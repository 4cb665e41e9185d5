/* Closing the holes of a welded mesh. */
#ifndef WISP_PHYSICS_MESH_HOLE_FILLING_H
#define WISP_PHYSICS_MESH_HOLE_FILLING_H

#include "physics/mesh/mesh.h"

/* Appends, for each loop of open edges, a vertex at its middle and a fan of triangles. These have
 * that vertex as their last corner, and face either way. */
bool mesh_fill_holes(Mesh *mesh, WispError *error);

#endif

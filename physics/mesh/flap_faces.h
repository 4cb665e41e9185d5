/* Finds the single triangles that make a patch of a mesh non-orientable or non-manifold. */
#ifndef WISP_PHYSICS_MESH_FLAP_FACES_H
#define WISP_PHYSICS_MESH_FLAP_FACES_H

#include "physics/mesh/edges.h"

/* Marks triangles until each patch, a set joined by manifold edges, is orientable and does not
 * branch. Reorders the uses of an edge. */
bool mark_flap_faces(const Mesh *mesh, Edge *edges, bool *is_flap, WispError *error);

#endif

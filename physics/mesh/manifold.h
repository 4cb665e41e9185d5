/* Resolves the non-manifold edges of a welded mesh, so that its holes can be filled. */
#ifndef WISP_PHYSICS_MESH_MANIFOLD_H
#define WISP_PHYSICS_MESH_MANIFOLD_H

#include "physics/mesh/mesh.h"

/* Drops duplicate polygons, and detaches flaps by duplicating their vertices. A flap is an open
 * piece of surface that branches off along an edge, twists the rest like a Möbius strip, or hinges
 * on the boundary of a hole. Afterwards the boundary edges form loops around the holes. Edges where
 * closed volumes meet are left alone, and no triangle moves. The caller frees the mesh, even after
 * a failure. */
bool mesh_resolve_nonmanifold_edges(Mesh *mesh, WispError *error);

#endif

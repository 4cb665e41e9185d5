/* Resolves the non-manifold edges of a welded mesh, so that its holes can be filled. */
#ifndef WISP_PHYSICS_MESH_MANIFOLD_H
#define WISP_PHYSICS_MESH_MANIFOLD_H

#include "physics/mesh/mesh.h"

/* Drops repeated polygons, and gives flaps vertices of their own. A flap is an open piece of
 * surface that branches off along an edge, twists the rest like a Möbius strip, or hinges on the
 * rim of a hole. The open edges then form loops around the holes. Edges where closed cells meet
 * stay as they are, and no triangle moves. Free the mesh after a failure too. */
bool mesh_resolve_nonmanifold_edges(Mesh *mesh, WispError *error);

#endif

/* The connected components of a welded mesh, found regardless of how its triangles are oriented. */
#ifndef WISP_PHYSICS_MESH_SHELLS_H
#define WISP_PHYSICS_MESH_SHELLS_H

#include "physics/mesh/edges.h"

/* A part is a set of triangles joined by edges. A shell is what paint would cover if it spread from
 * one side of a triangle: a closed part has an outer and an inner one, and a sheet has only one. */
typedef struct {
    int32_t *part;  /* for each triangle, the lowest triangle of its part */
    int32_t *shell; /* the same for sides: 2t is the front of triangle t, and 2t + 1 its back */
    Edge *boundary_edges; /* edges of only one triangle; `rises` directs them into loops */
    int32_t boundary_count;
} Shells;

bool shells_find(Shells *shells, const Mesh *mesh, WispError *error);
void shells_free(Shells *shells);

#endif

/* The prism over a polygon, as a closed mesh. */
#ifndef WISP_PHYSICS_MESH_PRISM_H
#define WISP_PHYSICS_MESH_PRISM_H

#include "physics/mesh/mesh.h"

enum { OUTLINE_MAX_POINTS = 10000 };

typedef struct {
    double (*points)[2];
    int count;
} Outline;

/* From z = low to z = high. The points may go either way round, and may repeat the one before. It
 * fails if the outline has no area, or crosses itself. The caller frees the mesh in any case. */
bool mesh_of_prism(Mesh *mesh, Outline outline, double low, double high, WispError *error);

#endif

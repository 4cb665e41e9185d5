/* Repairs a mesh and splits it into parts: connected components, each closed and facing outward. */
#ifndef WISP_PHYSICS_MESH_PARTS_H
#define WISP_PHYSICS_MESH_PARTS_H

#include "physics/mesh/bvh.h"
#include "physics/mesh/mesh.h"

typedef struct {
    double volume;  /* with its holes capped */
    double area;    /* without the caps */
    double outward; /* the area that faced outward in the input, minus that which faced inward */
} Part;

/* Parts and holes are numbered from 1. Number 0 means none, and both counts include it. */
typedef struct {
    Bvh bvh;
    Part *list;
    int32_t count, hole_count;
} Parts;

/* Welds, repairs, caps and orients the mesh, modifying it. Its longest side must be 1. Call
 * parts_free afterwards, even after a failure. */
bool parts_find(Parts *parts, Mesh *mesh, WispError *error);
void parts_free(Parts *parts);

#endif

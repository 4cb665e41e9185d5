/* The parts of a mesh, each closed and facing outward. */
#ifndef WISP_PHYSICS_MESH_PARTS_H
#define WISP_PHYSICS_MESH_PARTS_H

#include "physics/mesh/bvh.h"
#include "physics/mesh/mesh.h"

typedef struct {
    double volume;  /* with its holes capped */
    double area;    /* without the caps */
    double outward; /* of that area, what faced outward in the mesh less what faced inward */
} Part;

/* Number 0 stands for no part and no hole, and both counts include it. */
typedef struct {
    Bvh bvh;
    Part *list;
    int32_t count, hole_count;
} Parts;

/* The mesh has a longest side of 1, and is changed on the way. Free them after a failure too. */
bool parts_find(Parts *parts, Mesh *mesh, WispError *error);
void parts_free(Parts *parts);

#endif

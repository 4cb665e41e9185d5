/* A vector in double precision, and a box along the axes. */
#ifndef WISP_PHYSICS_MESH_BOUNDS_H
#define WISP_PHYSICS_MESH_BOUNDS_H

typedef struct {
    double x[3];
} Vector3;

typedef struct {
    Vector3 low, high;
} Bounds;

#endif

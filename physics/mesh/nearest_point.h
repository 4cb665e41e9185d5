/* The nearest point of a surface. Neither result depends on how it is cut into faces. */
#ifndef WISP_PHYSICS_MESH_NEAREST_POINT_H
#define WISP_PHYSICS_MESH_NEAREST_POINT_H

#include "physics/mesh/bvh.h"

typedef struct {
    double distance;
    Vector3 offset; /* from the surface to the point */
} NearestPoint;

/* With nothing within reach, the distance is `reach` and the offset zero. */
NearestPoint nearest_point(const Bvh *surface, Vector3 p, double reach);

/* The outward normal at a point that is within `slack` of the surface. On an edge or a corner it is
 * the mean over the planes that meet there. A sheet gives its side toward ASKEW. */
Vector3 nearest_normal(const Bvh *surface, Vector3 p, double slack);

#endif

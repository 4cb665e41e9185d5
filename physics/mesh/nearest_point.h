/* Closest-point queries on a surface. The results do not depend on how it is triangulated. */
#ifndef WISP_PHYSICS_MESH_NEAREST_POINT_H
#define WISP_PHYSICS_MESH_NEAREST_POINT_H

#include "physics/mesh/bvh.h"

typedef struct {
    double distance;
    Vector3 offset; /* from the surface to the point */
} NearestPoint;

/* Finds the point of the surface closest to p. If there is none within `reach`, the distance is
 * `reach` and the offset is zero. */
NearestPoint nearest_point(const Bvh *surface, Vector3 p, double reach);

/* Returns the outward normal at a point within `slack` of the surface. On an edge or a corner it is
 * the mean over the planes that meet there. On a sheet it points to the side of TIE_BREAKER. */
Vector3 nearest_normal(const Bvh *surface, Vector3 p, double slack);

#endif

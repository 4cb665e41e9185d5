/* The corners and the area vector of a mesh's triangle. */
#ifndef WISP_PHYSICS_MESH_TRIANGLE_H
#define WISP_PHYSICS_MESH_TRIANGLE_H

#include "physics/mesh/mesh.h"
#include "physics/mesh/vector3.h"

static inline Vector3 corner_of(const Mesh *mesh, int64_t triangle, int corner) {
    return vector3_of(mesh->vertices[mesh->triangles[triangle][corner]]);
}

static inline Vector3 triangle_area(const Mesh *mesh, int64_t t) {
    return area_vector(corner_of(mesh, t, 0), corner_of(mesh, t, 1), corner_of(mesh, t, 2));
}

#endif

/* Whether a shape holds a position. For kernels and host. Lengths are in cells from the origin. */
#ifndef WISP_PHYSICS_SHAPES_H
#define WISP_PHYSICS_SHAPES_H

#include "physics/kinds.h"
#include "physics/vec3.h"

typedef struct {
    int kind;  /* ShapeKind */
    Vec3 p, q; /* a sphere's centre; a box's corners; a cylinder's ends */
    Real radius;
} GridShape;

INLINE int shape_holds(const GridShape *s, Vec3 x) {
    const Vec3 d = vec3_minus(x, s->p);
    if (s->kind == SHAPE_SPHERE)
        return vec3_dot(d, d) <= s->radius * s->radius;
    if (s->kind == SHAPE_BOX)
        return (d.x >= 0) & (d.y >= 0) & (d.z >= 0) & (x.x <= s->q.x) & (x.y <= s->q.y) &
               (x.z <= s->q.z);
    const Vec3 axis = vec3_minus(s->q, s->p);
    const Real along = vec3_dot(d, axis) / vec3_dot(axis, axis);
    const Vec3 across = vec3_minus(d, vec3_scaled(axis, along));
    return (along >= 0) & (along <= 1) & (vec3_dot(across, across) <= s->radius * s->radius);
}

#endif

/* Vector arithmetic and axis-aligned bounding boxes in 3D. */
#ifndef WISP_PHYSICS_MESH_VECTOR3_H
#define WISP_PHYSICS_MESH_VECTOR3_H

#include <math.h>
#include <stdbool.h>

#include "physics/mesh/bounds.h"

/* An arbitrary unit vector that no model is likely to be aligned with, used to break ties. */
#define TIE_BREAKER ((Vector3){{0.4472693315, 0.7236811743, 0.5255814904}})

static inline Vector3 vector3_of(const double x[3]) {
    return (Vector3){{x[0], x[1], x[2]}};
}

/* a + s b */
static inline Vector3 along(Vector3 a, double s, Vector3 b) {
    return (Vector3){{a.x[0] + s * b.x[0], a.x[1] + s * b.x[1], a.x[2] + s * b.x[2]}};
}

static inline Vector3 minus(Vector3 a, Vector3 b) {
    return along(a, -1, b);
}

static inline Vector3 times(double s, Vector3 a) {
    return (Vector3){{s * a.x[0], s * a.x[1], s * a.x[2]}};
}

static inline Vector3 between(Vector3 a, Vector3 b, double share) {
    return along(a, share, minus(b, a));
}

static inline double dot(Vector3 a, Vector3 b) {
    return a.x[0] * b.x[0] + a.x[1] * b.x[1] + a.x[2] * b.x[2];
}

static inline Vector3 cross(Vector3 a, Vector3 b) {
    return (Vector3){{a.x[1] * b.x[2] - a.x[2] * b.x[1], a.x[2] * b.x[0] - a.x[0] * b.x[2],
                      a.x[0] * b.x[1] - a.x[1] * b.x[0]}};
}

static inline double length(Vector3 a) {
    return sqrt(dot(a, a));
}

/* Normalises a vector. The zero vector stays zero. */
static inline Vector3 unit(Vector3 a) {
    const double size = length(a);
    return times(size > 0 ? 1 / size : 0, a);
}

/* A triangle's area, times its normal by the right-hand rule. */
static inline Vector3 area_vector(Vector3 a, Vector3 b, Vector3 c) {
    return times(0.5, cross(minus(b, a), minus(c, a)));
}

/* Minimum and maximum. Unlike fmin and fmax, each compiles to one instruction. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

#define NO_BOUNDS ((Bounds){{{HUGE_VAL, HUGE_VAL, HUGE_VAL}}, {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}})

/* Grows the box to hold these points, with a margin around each. */
static inline Bounds bounds_with(Bounds box, const Vector3 *points, int count, double margin) {
    for (int i = 0; i < count; i++)
        for (int a = 0; a < 3; a++) {
            box.low.x[a] = lesser(box.low.x[a], points[i].x[a] - margin);
            box.high.x[a] = greater(box.high.x[a], points[i].x[a] + margin);
        }
    return box;
}

static inline bool bounds_overlap(const Bounds *p, const Bounds *q) {
    for (int a = 0; a < 3; a++)
        if (p->low.x[a] > q->high.x[a] || q->low.x[a] > p->high.x[a])
            return false;
    return true;
}

static inline int longest_axis(Vector3 side) {
    const int axis = fabs(side.x[1]) > fabs(side.x[0]);
    return fabs(side.x[2]) > fabs(side.x[axis]) ? 2 : axis;
}

#endif

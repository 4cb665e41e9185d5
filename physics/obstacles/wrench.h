/* A sum of forces with their torques, as a reduction. For kernels and host. */
#ifndef WISP_PHYSICS_OBSTACLES_WRENCH_H
#define WISP_PHYSICS_OBSTACLES_WRENCH_H

#include "engine/vec3.h"

typedef struct {
    WideVec3 force, torque;
} Wrench;

INLINE Wrench wrench_of(WideVec3 force, WideVec3 torque) {
    const Wrench wrench = {force, torque};
    return wrench;
}

INLINE Wrench wrench_none(void) {
    return wrench_of(wide_vec3(0, 0, 0), wide_vec3(0, 0, 0));
}

INLINE Wrench wrench_add(Wrench a, Wrench b) {
    return wrench_of(wide_vec3_add(a.force, b.force), wide_vec3_add(a.torque, b.torque));
}

INLINE WideVec3 vec3_widened(Vec3 v, Wide factor) {
    return wide_vec3(factor * (Wide)v.x, factor * (Wide)v.y, factor * (Wide)v.z);
}

/* Of the force `size` times `direction`, which acts at the end of `lever`. */
INLINE Wrench wrench_at(Vec3 lever, Vec3 direction, Wide size) {
    return wrench_of(vec3_widened(direction, size),
                     vec3_widened(vec3_cross(lever, direction), size));
}

/* From the pivot, or from its nearest image along each axis that has a period. */
INLINE Vec3 lever_to(Vec3 x, Vec3 pivot, Vec3 period) {
    const Vec3 way = vec3_minus(x, pivot);
    return vec3_of(way.x - period.x * real_floor(way.x / real_max(period.x, 1) + (Real)0.5),
                   way.y - period.y * real_floor(way.y / real_max(period.y, 1) + (Real)0.5),
                   way.z - period.z * real_floor(way.z / real_max(period.z, 1) + (Real)0.5));
}

#endif

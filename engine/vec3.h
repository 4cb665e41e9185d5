/* Vectors of three components. For kernels and host. */
#ifndef WISP_ENGINE_VEC3_H
#define WISP_ENGINE_VEC3_H

#include "engine/real.h"

typedef struct {
    Real x, y, z;
} Vec3;

INLINE Vec3 vec3_of(Real x, Real y, Real z) {
    const Vec3 v = {x, y, z};
    return v;
}

INLINE Real vec3_along(Vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

INLINE Vec3 vec3_with(Vec3 v, int axis, Real value) {
    return vec3_of(axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z);
}

INLINE Vec3 vec3_unit(int axis) {
    return vec3_of((Real)(axis == 0), (Real)(axis == 1), (Real)(axis == 2));
}

INLINE Vec3 vec3_plus(Vec3 u, Vec3 v) {
    return vec3_of(u.x + v.x, u.y + v.y, u.z + v.z);
}

INLINE Vec3 vec3_minus(Vec3 u, Vec3 v) {
    return vec3_of(u.x - v.x, u.y - v.y, u.z - v.z);
}

INLINE Vec3 vec3_scaled(Vec3 v, Real factor) {
    return vec3_of(factor * v.x, factor * v.y, factor * v.z);
}

/* u + factor v */
INLINE Vec3 vec3_moved(Vec3 u, Vec3 v, Real factor) {
    return vec3_plus(u, vec3_scaled(v, factor));
}

INLINE Real vec3_dot(Vec3 u, Vec3 v) {
    return u.x * v.x + u.y * v.y + u.z * v.z;
}

INLINE Real vec3_length(Vec3 v) {
    return real_sqrt(vec3_dot(v, v));
}

INLINE Vec3 vec3_cross(Vec3 u, Vec3 v) {
    return vec3_of(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
}

/* A Vec3 in the precision of sums, for reductions. */
typedef struct {
    Wide x, y, z;
} WideVec3;

INLINE WideVec3 wide_vec3(Wide x, Wide y, Wide z) {
    const WideVec3 v = {x, y, z};
    return v;
}

INLINE WideVec3 wide_vec3_add(WideVec3 u, WideVec3 v) {
    return wide_vec3(u.x + v.x, u.y + v.y, u.z + v.z);
}

#endif

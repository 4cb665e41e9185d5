/* Smooth random vectors, the same on every engine. For kernels and host.
 *
 * Each node of a lattice has three values from −1 to 1, which come from a hash of its indices. */
#ifndef WISP_PHYSICS_NOISE_H
#define WISP_PHYSICS_NOISE_H

#include "physics/staggered.h"

typedef struct {
    Vec3 frequency; /* lattice cells to one of the grid; 0 along z in 2D */
    Vec3 offset;    /* in lattice cells */
    Vec3 period;    /* likewise, or 0 */
    Vec3 inverse;   /* of the period, or 0 */
    uint32_t seed;
    Real weight;
} Noise;

/* The two nodes around a place along one axis, each times a large odd number. */
typedef struct {
    uint32_t below, above;
    Real share;
} NoiseSpan;

INLINE uint32_t noise_index(Real node, Real period, Real inverse) {
    return (uint32_t)(int)(node - period * real_floor((node + (Real)0.5) * inverse));
}

INLINE NoiseSpan noise_span(const Noise *n, Vec3 x, int axis, uint32_t factor) {
    const Real place =
        vec3_along(x, axis) * vec3_along(n->frequency, axis) + vec3_along(n->offset, axis);
    const Real node = real_floor(place), s = place - node;
    const Real period = vec3_along(n->period, axis), inverse = vec3_along(n->inverse, axis);
    const NoiseSpan span = {factor * noise_index(node, period, inverse),
                            factor * noise_index(node + 1, period, inverse), s * s * (3 - 2 * s)};
    return span;
}

/* From 0 to 1023. */
INLINE Vec3 noise_node(uint32_t key) {
    key = (key ^ key >> 16) * 0x7feb352dU;
    key = (key ^ key >> 15) * 0x846ca68bU;
    key ^= key >> 16;
    return vec3_of((Real)(int)(key >> 22), (Real)(int)(key >> 12 & 1023),
                   (Real)(int)(key >> 2 & 1023));
}

INLINE Vec3 noise_mix(Vec3 from, Vec3 to, Real share) {
    return vec3_moved(from, vec3_minus(to, from), share);
}

INLINE Vec3 noise_edge(NoiseSpan x, uint32_t key) {
    return noise_mix(noise_node(key + x.below), noise_node(key + x.above), x.share);
}

INLINE Vec3 noise_face(NoiseSpan x, NoiseSpan y, uint32_t key) {
    return noise_mix(noise_edge(x, key + y.below), noise_edge(x, key + y.above), y.share);
}

/* Times its weight, at a place in cells of the grid. */
INLINE Vec3 noise_at(const Noise *n, Vec3 at) {
    const NoiseSpan x = noise_span(n, at, 0, 0x9e3779b1U), y = noise_span(n, at, 1, 0x85ebca77U),
                    z = noise_span(n, at, 2, 0xc2b2ae3dU);
    const Vec3 value = noise_mix(noise_face(x, y, n->seed + z.below),
                                 noise_face(x, y, n->seed + z.above), z.share);
    const Real middle = (Real)511.5;
    return vec3_scaled(vec3_minus(value, vec3_of(middle, middle, middle)), n->weight / middle);
}

/* One component of the curl of a potential, whose components lie on the edges that start at each
 * node. In 2D only its z counts. */
INLINE Real potential_curl(const Grid *g, const Velocity *potential, int axis, int c) {
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    const View first = velocity_along(potential, last), second = velocity_along(potential, next);
    return (AT(first, c + grid_step(g, next)) - AT(first, c)) -
           (AT(second, c + grid_step(g, last)) - AT(second, c));
}

#endif

#include "engine/kernel.h"
#include "physics/obstacles/shapes.h"
#include "physics/smoke/shares.h"
#include "physics/staggered.h"

typedef struct {
    Grid grid;
    Shares shares;
    int location;
    int cuts; /* into how many pieces a cell is cut along each axis */
    GridShape shape;
    Vec3 low, high; /* a box that holds the shape */
    Real soft;      /* the width over which its edge fades */
    Real layer;     /* if above 0, only a layer this thick around its surface counts */
} CoverageArgs;

KERNEL(coverage_clear, CoverageArgs) {
    AT(a->shares.values, share_index(&a->shares, at)) = 0;
}

/* Without the growth that keeps a point on an obstacle's surface inside it. */
INLINE Surface coverage_surface(const CoverageArgs *a, Vec3 x) {
    Surface s = shape_surface(&a->shape, x);
    s.distance += SHAPE_GROWTH;
    if (a->layer > 0)
        return surface_of(real_abs(s.distance) - a->layer / 2,
                          vec3_scaled(s.normal, s.distance < 0 ? -1 : 1));
    return s;
}

/* The share of a piece that the shape covers. For a face, the piece is a column along the face's
 * axis, and this is the share of its cross-section that meets the shape anywhere. So a fan that is
 * thinner than a cell still drives one layer of faces in full. */
INLINE Real piece_share(const CoverageArgs *a, Vec3 center, Vec3 size) {
    if (a->location == AT_CENTERS)
        return 1 - share_outside(coverage_surface(a, center), size);
    const Vec3 along = vec3_unit(a->location), across = vec3_with(size, a->location, 0);
    const Real length = vec3_along(size, a->location) / (Real)a->cuts;
    Real share = 0;
    for (int n = 0; n < a->cuts && share < 1; n++) {
        Surface s = coverage_surface(
            a, vec3_moved(center, along, ((Real)n + (Real)(1 - a->cuts) / 2) * length));
        s.distance -= real_abs(vec3_along(s.normal, a->location)) * length * (Real)0.49;
        share = real_max(share, 1 - share_outside(s, across));
    }
    return share;
}

/* It samples only the part of the cell that is in the shape's box, so a shape far smaller than a
 * cell is resolved as well as a large one. */
INLINE Real covered_share(const CoverageArgs *a, Vec3 x) {
    Vec3 low = x, size = vec3_of(0, 0, 0);
    Real whole = 1;
    int count = 1;
    FOR_AXES (axis, &a->grid) {
        const Real first = real_max(vec3_along(x, axis) - (Real)0.5, vec3_along(a->low, axis)),
                   last = real_min(vec3_along(x, axis) + (Real)0.5, vec3_along(a->high, axis));
        const int is_column = axis == a->location;
        low = vec3_with(low, axis, first);
        size = vec3_with(size, axis, (last - first) / (Real)(is_column ? 1 : a->cuts));
        whole *= is_column ? (Real)(last > first) : real_max(last - first, 0);
        count *= is_column ? 1 : a->cuts;
    }
    Real sum = 0;
    for (int n = 0; n < count && whole > 0; n++) {
        const int first = n % a->cuts, second = n / a->cuts;
        const int piece = a->location == 0   ? n * a->cuts
                          : a->location == 1 ? first + second * a->cuts * a->cuts
                                             : n;
        sum += piece_share(a, piece_center(low, size, a->cuts, piece), size);
    }
    return whole * sum / (Real)count;
}

/* A cell's own width blurs the edge too. */
INLINE Real soft_share(const CoverageArgs *a, Real distance) {
    const Real s = real_clamp((Real)0.5 - distance / real_sqrt(a->soft * a->soft + 1), 0, 1);
    return s * s * (3 - 2 * s);
}

KERNEL_BRANCHING(coverage_add_shape, CoverageArgs, NO_TAG) {
    const Vec3 x = position_of(&a->grid, a->location, at);
    const Real distance = coverage_surface(a, x).distance, reach = HALF_DIAGONAL;
    const int index = share_index(&a->shares, at);
    if (a->soft > (Real)0.5)
        AT(a->shares.values, index) =
            real_min(AT(a->shares.values, index) + soft_share(a, distance), 1);
    else if (distance < reach)
        AT(a->shares.values, index) = real_min(
            AT(a->shares.values, index) + (distance < -reach ? 1 : covered_share(a, x)), 1);
}

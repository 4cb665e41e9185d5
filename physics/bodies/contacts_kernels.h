#include "engine/kernel.h"
#include "physics/obstacles/shapes.h"
#include "physics/staggered.h"

typedef struct {
    Grid grid;
    GridShape body, other;
    int is_side; /* if so, the other is all that lies behind a plane: */
    Vec3 normal;
    Real offset;
} GapArgs;

/* Where a body is nearest to the other, or deepest in it. The normal points toward the body. */
typedef struct {
    Real width;
    Vec3 at, normal;
} Gap;

INLINE Gap gap_of(Real width, Vec3 at, Vec3 normal) {
    const Gap gap = {width, at, normal};
    return gap;
}

INLINE Gap gap_none(void) {
    return gap_of((Real)INFINITY, vec3_of(0, 0, 0), vec3_of(0, 0, 0));
}

/* A tie goes by the place, so that the order does not matter. */
INLINE Gap gap_least(Gap g, Gap h) {
    const int is_first = g.width != h.width ? g.width < h.width
                         : g.at.x != h.at.x ? g.at.x < h.at.x
                         : g.at.y != h.at.y ? g.at.y < h.at.y
                                            : g.at.z <= h.at.z;
    return is_first ? g : h;
}

SUBROUTINE Surface gap_surface(const GapArgs *a, int of_body, Vec3 x) {
    if (of_body)
        return shape_surface(&a->body, x);
    return a->is_side ? surface_of(vec3_dot(a->normal, x) - a->offset, a->normal)
                      : shape_surface(&a->other, x);
}

/* From the point of one surface that is nearest to x, to the other. Far from a baked surface there
 * is no such point. */
SUBROUTINE Gap gap_from(const GapArgs *a, int of_body, Vec3 x) {
    const Surface own = gap_surface(a, of_body, x);
    const Vec3 at = vec3_moved(x, own.normal, -own.distance);
    if (real_abs(gap_surface(a, of_body, at).distance) > (Real)0.05)
        return gap_none();
    const Surface across = gap_surface(a, !of_body, at);
    return gap_of(across.distance, at, across.normal);
}

/* Slides the point toward the other surface, which finds a corner or the tip of a curve. */
INLINE Gap gap_near(const GapArgs *a, int of_body, Vec3 x) {
    if (real_abs(gap_surface(a, of_body, x).distance) > 1)
        return gap_none();
    Gap gap = gap_from(a, of_body, x);
    for (int n = 0; n < 8 && gap.width < 1; n++) {
        const Gap next = gap_from(a, of_body, vec3_moved(gap.at, gap.normal, -64 / (Real)(1 << n)));
        gap = next.width < gap.width - (Real)1e-5 ? next : gap;
    }
    return gap_of(gap.width, gap.at, vec3_scaled(gap.normal, of_body ? 1 : -1));
}

KERNEL_REDUCE(contact_gap, GapArgs, Gap, gap_none(), gap_least, NO_TAG) {
    const Vec3 x = position_of(&a->grid, AT_CENTERS, at);
    return gap_least(gap_near(a, 1, x), a->is_side ? gap_none() : gap_near(a, 0, x));
}

#include "engine/kernel.h"
#include "physics/obstacles/shapes.h"
#include "physics/obstacles/wrench.h"

/* A point is one of the equal boxes into which the shape's bounds are cut. */
typedef struct {
    GridShape shape; /* at rest */
    Vec3 low, size;  /* of the first box */
    Vec3 pivot;
} MassArgs;

INLINE Vec3 mass_point(const MassArgs *a, Point at) {
    return vec3_plus(a->low, vec3_of(((Real)at.i + (Real)0.5) * a->size.x,
                                     ((Real)at.j + (Real)0.5) * a->size.y,
                                     ((Real)at.k + (Real)0.5) * a->size.z));
}

INLINE Wide mass_share(const MassArgs *a, Point at) {
    return (Wide)(1 - share_outside(shape_surface(&a->shape, mass_point(a, at)), a->size));
}

/* The volume, in the force's x, and the first moments. */
KERNEL_REDUCE(mass_first_moments, MassArgs, Wrench, wrench_none(), wrench_add, NO_TAG) {
    const Wide share = mass_share(a, at);
    return wrench_of(wide_vec3(share, 0, 0),
                     vec3_widened(vec3_minus(mass_point(a, at), a->pivot), share));
}

/* Those of xx, yy and zz, and of yz, zx and xy. */
KERNEL_REDUCE(mass_second_moments, MassArgs, Wrench, wrench_none(), wrench_add, NO_TAG) {
    const Vec3 x = vec3_minus(mass_point(a, at), a->pivot);
    const Wide share = mass_share(a, at);
    return wrench_of(vec3_widened(vec3_of(x.x * x.x, x.y * x.y, x.z * x.z), share),
                     vec3_widened(vec3_of(x.y * x.z, x.z * x.x, x.x * x.y), share));
}

#include "engine/kernel.h"
#include "physics/shapes.h"
#include "physics/staggered.h"

typedef struct {
    Grid grid;
    GridShape shape;
    View field;
    int location;
    Real keep, add; /* the field becomes keep · field + add */
} EmitArgs;

INLINE int emit_holds_cell(const EmitArgs *a, Point at) {
    const Real half_cell = (Real)0.5;
    const Vec3 center = vec3_of((Real)at.i + half_cell, (Real)at.j + half_cell,
                                a->grid.flat ? 0 : (Real)at.k + half_cell);
    return shape_holds(&a->shape, center);
}

/* Acts on the cells whose centres the shape holds, or on both faces of each. */
KERNEL_BY(emit_inside, EmitArgs, TAG(location, LOCATIONS)) {
    const int c = grid_index(&a->grid, at);
    int inside = emit_holds_cell(a, at);
    if (a->location != AT_CENTERS) {
        const int face = point_along(at, a->location);
        inside = (inside & (face < a->grid.n[a->location])) |
                 (emit_holds_cell(a, point_moved(at, a->location, -1)) & (face > 0));
    }
    if (inside)
        AT(a->field, c) = a->keep * AT(a->field, c) + a->add;
}

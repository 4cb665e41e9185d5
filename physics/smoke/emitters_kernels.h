#include "engine/kernel.h"
#include "physics/obstacles/shapes.h"
#include "physics/staggered.h"

typedef struct {
    Grid grid;
    GridShape shape;
    View field;
    int location;
    Real keep, add; /* the field becomes keep · field + add */
} EmitArgs;

INLINE int emit_holds_cell(const EmitArgs *a, Point at) {
    return shape_surface(&a->shape, position_of(&a->grid, AT_CENTERS, at)).distance <= 0;
}

/* Acts on the cells whose centres the shape holds, or on both faces of each. */
KERNEL(emit_inside, EmitArgs) {
    const int c = grid_index(&a->grid, at);
    int inside = emit_holds_cell(a, at);
    if (a->location != AT_CENTERS) {
        const int face = point_along(at, a->location);
        inside = (inside & (face < grid_length(&a->grid, a->location))) |
                 (emit_holds_cell(a, point_moved(at, a->location, -1)) & (face > 0));
    }
    if (inside)
        AT(a->field, c) = a->keep * AT(a->field, c) + a->add;
}

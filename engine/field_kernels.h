/* The kernels that fill periodic ghost cells. */
#include "engine/kernel.h"
#include "engine/wrap.h"

typedef struct {
    Grid grid;
    View field;
    int axis;
} WrapArgs;

KERNEL_BY(field_wrap_line, WrapArgs, TAG(axis, 3)) {
    const int step = grid_step(&a->grid, a->axis), n = a->grid.n[a->axis],
              first = grid_index(&a->grid, line_start(at, a->axis));
    UNROLL
    for (int layer = -2; layer < 2; layer++) {
        const int ghost = layer + (layer >= 0) * n;
        AT(a->field, first + ghost * step) = AT(a->field, first + wrap_index(ghost, n) * step);
    }
}

KERNEL_BRANCHING(field_wrap_at_once, Wrap, NO_TAG) {
    wrap_line(a, at.j, at.i);
}

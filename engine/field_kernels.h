/* The kernel that fills periodic ghost cells. */
#include "engine/grid.h"
#include "engine/kernel.h"

typedef struct {
    Grid grid;
    View field;
    int axis;
} WrapArgs;

/* The order of the assignments also makes a line of a single cell correct. */
KERNEL_BY(field_wrap_line, WrapArgs, TAG(axis, 3)) {
    const int step = grid_step(&a->grid, a->axis),
              first = grid_index(&a->grid, line_start(at, a->axis));
    const int end = first + a->grid.n[a->axis] * step;
    AT(a->field, end) = AT(a->field, first);
    AT(a->field, first - step) = AT(a->field, end - step);
    AT(a->field, end + step) = AT(a->field, first + step);
    AT(a->field, first - 2 * step) = AT(a->field, end - 2 * step);
}

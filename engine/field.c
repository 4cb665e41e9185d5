#include "engine/field.h"

#include <limits.h>

#include "engine/field_kernels.h"
#include "engine/halo.h"

/* Long rows start on half a cache line. A line of padding also lies before and after the field, so
 * a kernel may read a little past the ends of a row. */
enum { LINE = 64 / sizeof(Real), HALF_LINE = LINE / 2 };

enum { MARGIN = 5 }; /* the ghosts, and one more layer that a kernel may read and ignore */

static int64_t row_length(int64_t nx) {
    return nx < (int64_t)2 * LINE ? nx + MARGIN
                                  : (nx + MARGIN + HALF_LINE - 1) / HALF_LINE * HALF_LINE;
}

double field_storage(const int64_t cells[3], int dimensions) {
    const double planes = dimensions == 3 ? (double)cells[2] + MARGIN : 1;
    return (double)row_length(cells[0]) * ((double)cells[1] + MARGIN) * planes + 2 * LINE;
}

/* The layers of the halo beyond those of the ghosts, at one end of an axis. Before a row they take
 * whole halves of a line. */
static int extra_layers(const Grid *g, int axis, int end) {
    const int extra = grid_has_neighbor(g, axis, end) ? g->halo - FIELD_GHOSTS : 0;
    return axis == 0 && end == 0 ? (extra + HALF_LINE - 1) / HALF_LINE * HALF_LINE : extra;
}

void field_stored_cells(const Grid *g, int64_t cells[3]) {
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = (int64_t)box_length(grid_block(g), axis) + extra_layers(g, axis, 0) +
                      extra_layers(g, axis, 1);
}

int64_t field_elements(const Grid *g) {
    int64_t cells[3];
    field_stored_cells(g, cells);
    return (int64_t)fmin(field_storage(cells, grid_dimensions(g)), 0x1p60);
}

Grid field_layout(Grid g) {
    int64_t cells[3];
    field_stored_cells(&g, cells);
    const bool fits = field_elements(&g) <= INT_MAX;
    g.row = fits ? (int)row_length(cells[0]) : 0;
    g.plane = fits && !g.is_2d ? g.row * ((int)cells[1] + MARGIN) : 0;
    return g;
}

Grid field_grid(const int64_t cells[3], int dimensions) {
    return field_layout(
        (Grid){.n = {(int)cells[0], (int)cells[1], (int)cells[2]}, .is_2d = dimensions == 2});
}

int64_t field_first(const Grid *g) {
    return LINE + extra_layers(g, 0, 0) + (FIELD_GHOSTS + extra_layers(g, 1, 0)) * (int64_t)g->row +
           (FIELD_GHOSTS + extra_layers(g, 2, 0)) * (int64_t)g->plane;
}

View field_zeros(Engine *e, Pool *pool, const Grid *g) {
    const Array array = pool_zeros(e, pool, field_elements(g));
    return engine_ok(e) ? view_from(array.view, field_first(g)) : array.view;
}

Array field_array(const Grid *g, View field) {
    if (!field.address)
        return (Array){.size = sizeof(Real)};
    return (Array){view_from(field, -field_first(g)), field_elements(g), sizeof(Real)};
}

void field_wrap(Engine *e, const Grid *g, View field, int axis) {
    field_wrap_axes(e, g, field, 1 << axis);
}

void field_wrap_axes(Engine *e, const Grid *g, View field, int periodic) {
    Wrap wrap = {*g, field, 0};
    FOR_AXES (axis, g)
        wrap.periodic |= grid_is_split(g, axis) ? 0 : periodic & 1 << axis;
    if (!wrap.periodic)
        return;
    Box rows = wrap_rows(&wrap);
    const int length = box_length(rows, 0);
    if (g->n[2] > 1) {
        rows.low[0] = rows.low[1];
        rows.high[0] = rows.high[1];
    }
    rows.low[g->n[2] > 1] = 0;
    rows.high[g->n[2] > 1] = length > 0;
    if (engine_has_latency(e))
        LAUNCH(e, field_wrap_at_once, wrap_box(g), &wrap);
    else /* in the same tiles as a kernel on the cells */
        LAUNCH_HEAVY(e, field_wrap_rows, rows, length, &wrap);
}

Real *field_download(Engine *e, Pool *pool, const Grid *g, View field) {
    const Array all = field_array(g, field);
    Real *copy = pool_host(e, pool, all.count * all.size, NULL);
    if (copy)
        array_download(e, copy, all);
    return copy && engine_ok(e) ? copy + field_first(g) : NULL;
}

void field_upload(Engine *e, const Grid *g, View field, const Real *copy) {
    if (copy)
        array_upload(e, field_array(g, field), copy - field_first(g));
}

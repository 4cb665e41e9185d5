#include "engine/field.h"

#include "engine/field_kernels.h"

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

Grid field_grid(const int64_t cells[3], int dimensions) {
    const int row = (int)row_length(cells[0]);
    return (Grid){.n = {(int)cells[0], (int)cells[1], (int)cells[2]},
                  .row = row,
                  .plane = dimensions == 3 ? row * ((int)cells[1] + MARGIN) : 0,
                  .is_2d = dimensions == 2};
}

static int64_t storage_of(const Grid *g) {
    return (int64_t)field_storage((int64_t[]){g->n[0], g->n[1], g->n[2]}, grid_dimensions(g));
}

int64_t field_first(const Grid *g) {
    return (int64_t)LINE + 2 * ((int64_t)g->row + g->plane);
}

View field_zeros(Engine *e, Pool *pool, const Grid *g) {
    const Array array = pool_zeros(e, pool, storage_of(g));
    return engine_ok(e) ? view_from(array.view, field_first(g)) : array.view;
}

Array field_array(const Grid *g, View field) {
    if (!field.address)
        return (Array){.size = sizeof(Real)};
    return (Array){view_from(field, -field_first(g)), storage_of(g), sizeof(Real)};
}

void field_wrap(Engine *e, const Grid *g, View field, int axis) {
    const WrapArgs args = {*g, field, axis};
    LAUNCH_HEAVY(e, field_wrap_line, grid_lines(g, axis), grid_line_work(axis), &args);
}

void field_wrap_axes(Engine *e, const Grid *g, View field, int periodic) {
    if (engine_has_latency(e) && periodic) {
        LAUNCH(e, field_wrap_at_once, wrap_box(g), &(Wrap){*g, field, periodic});
        return;
    }
    FOR_AXES (axis, g)
        if (periodic >> axis & 1)
            field_wrap(e, g, field, axis);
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

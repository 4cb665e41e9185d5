#include "physics/obstacles/fresh_cells.h"

#include "physics/obstacles/fresh_cells_kernels.h"

void sweep_foresee(Flow *f, const Obstacles *o, double t) {
    obstacles_foresee(f, o, t);
    array_clear(f->e, field_array(&f->grid, f->origin));
    for (int n = 0; n < o->count; n++) {
        const Body *body = &o->bodies[n];
        const ShapeMotion *m = &o->motions[n];
        if (!m->moves)
            continue;
        const double travel = (double)m->travel;
        const SweepArgs args = {f->grid, f->solids, f->origin, n, m->before, m->after, m->travel};
        const Box swept =
            box_around(body_box(f, body, &m->after, travel + 3), body_box(f, body, &m->before, 2));
        LAUNCH(f->e, sweep_cell, box_within(swept, grid_cells(&f->grid)), &args);
        f->near_solids = box_around(f->near_solids, swept);
    }
}

#include "physics/obstacles/fresh_cells.h"

#include "physics/obstacles/fresh_cells_kernels.h"

void fresh_cells_find(const Domain *d, Obstacles *o, double t) {
    obstacles_plan_motion(d, o, t);
    array_clear(d->e, domain_array_of(d, o->donors, sizeof(DonorOffset)));
    for (int n = 0; n < o->count; n++) {
        const Body *body = &o->bodies[n];
        const ShapeMotion *m = &o->motions[n];
        if (!m->moves)
            continue;
        const FreshCellArgs args = {d->grid,   o->cut_cells, o->donors, n,
                                    m->before, m->after,     m->travel};
        const Box swept = box_union(body_box(d, body, &m->after, (double)m->travel + 3),
                                    body_box(d, body, &m->before, 2));
        LAUNCH(d->e, fresh_cell_find_donor, box_intersection(swept, grid_cells(&d->grid)), &args);
        o->near = box_union(o->near, swept);
    }
}

/* A donor may be a fresh cell itself, so the values pass through a copy. */
void fresh_cells_fill(const Domain *d, const Obstacles *o, Field *field) {
    const DonorArgs args = {d->grid, o->donors, field_write(field),
                            scratch_acquire(d->scratch, "donor values")};
    LAUNCH(d->e, fresh_cell_gather, obstacles_points(d, o, AT_CENTERS), &args);
    LAUNCH(d->e, fresh_cell_copy, obstacles_points(d, o, AT_CENTERS), &args);
    scratch_release(d->scratch, args.gathered);
}

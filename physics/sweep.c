#include "physics/sweep.h"

#include "physics/sweep_kernels.h"

/* No part of a body goes further than a corner of its bounds. */
static double travel_of(const Body *body, const GridShape *before, const GridShape *after) {
    double travel = 0;
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 x = bounds_corner(&body->bounds, corner);
        travel = fmax(travel, (double)vec3_length(vec3_minus(shape_from_rest(after, x),
                                                             shape_from_rest(before, x))));
    }
    return travel;
}

void sweep_foresee(Flow *f, const Obstacles *o, double t) {
    for (int n = 0; n < o->count; n++) {
        o->moves[n][0] = o->now[n];
        o->moves[n][1] = body_at(f, &o->bodies[n], t);
    }
    array_upload(f->e, o->moves_on_engine, o->moves);
    array_clear(f->e, field_array(&f->grid, f->origin));
    for (int n = 0; n < o->count; n++) {
        if (!shape_moves(o->bodies[n].shape))
            continue;
        const double travel = travel_of(&o->bodies[n], &o->moves[n][0], &o->moves[n][1]);
        const SweepArgs args = {f->grid,     f->solids, f->origin,      o->moves_on_engine.view,
                                o->count,    n,         o->moves[n][0], o->moves[n][1],
                                (Real)travel};
        const Box swept = body_box(f, &o->bodies[n], &args.after, travel + 3);
        LAUNCH(f->e, sweep_cell, box_within(swept, grid_cells(&f->grid)), &args);
        f->near_solids = box_around(f->near_solids, swept);
    }
}

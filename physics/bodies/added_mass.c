#include "physics/bodies/added_mass.h"

#include "physics/advection/volume_correction.h"
#include "physics/bodies/added_mass_kernels.h"

/* A += the wrench in d->result times `factor`, as its answer to that twist. */
static void add_column(const Domain *d, TwistMatrix *A, const double twist[TWIST], double factor) {
    double wrench[TWIST] = {0};
    wrench_collect(d, wrench, d->result, factor);
    for (int i = 0; i < TWIST; i++)
        for (int j = 0; j < TWIST; j++)
            A->of[i][j] += wrench[i] * twist[j];
}

void added_mass_update(const Domain *d, const Obstacles *o, Multigrid *poisson, FreeBody *b) {
    const Body *body = &o->bodies[b->obstacle];
    const Box cells = obstacles_points(d, o, AT_CENTERS);
    AddedMassArgs args = {d->grid, o->cut_cells, b->obstacle, body_pivot_at(d, body, o->time),
                          .period = body_period(d, body)};
    b->history.added_mass = b->history.area = (TwistMatrix){0};
    b->history.travel = 0;
    for (int n = 0; n < b->freedoms; n++) {
        const double *twist = b->basis[n];
        GridShape moving = o->now[b->obstacle];
        args.velocity = moving.velocity = vec3_from(twist);
        args.spin = moving.spin = vec3_scaled(vec3_from(twist + 3), (Real)d->h);
        const View source = args.field = scratch_acquire(d->scratch, "volume that a body pushes");
        domain_clear(d, source);
        DOMAIN_REDUCE(d, d->result, added_mass_source, cells, &args);
        add_column(d, &b->history.area, twist, domain_face_area(d));
        args.field = volume_correction(d, poisson, source, body_speed(d, body, &moving) / 200);
        DOMAIN_REDUCE(d, d->result, added_mass_impulse, cells, &args);
        add_column(d, &b->history.added_mass, twist, domain_cell_volume(d));
        scratch_release(d->scratch, args.field);
        scratch_release(d->scratch, source);
    }
}

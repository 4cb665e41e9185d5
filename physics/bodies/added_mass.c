#include "physics/bodies/added_mass.h"

#include "physics/bodies/added_mass_kernels.h"

/* A += the wrench in d->result times `factor`, as its answer to that twist. */
static void add_column(const Domain *d, TwistMatrix *A, const double twist[TWIST], double factor) {
    double wrench[TWIST] = {0};
    wrench_collect(d, wrench, d->result, factor);
    for (int i = 0; i < TWIST; i++)
        for (int j = 0; j < TWIST; j++)
            A->of[i][j] += wrench[i] * twist[j];
}

static double entry_of(const TwistMatrix *A, const FreeBody *b, int row, int column) {
    double product[TWIST] = {0};
    twist_add_product(product, 1, A, b->basis[column]);
    return twist_dot(b->basis[row], product);
}

/* In a narrow gap the mass changes by jumps, as faces close, and the solves' errors may leave it
 * not positive. So this takes the Cholesky factor of the symmetric part, and lets no pivot fall
 * much below that of the last mass. */
static TwistMatrix made_safe(const TwistMatrix *found, FreeBody *b) {
    double factor[TWIST][TWIST] = {{0}};
    TwistMatrix safe = {0};
    for (int n = 0; n < b->freedoms; n++) {
        double column[TWIST] = {0}, twist[TWIST] = {0};
        for (int i = n; i < b->freedoms; i++) {
            column[i] = (entry_of(found, b, i, n) + entry_of(found, b, n, i)) / 2;
            for (int k = 0; k < n; k++)
                column[i] -= factor[k][i] * factor[k][n];
        }
        const double least = b->history.clearance < 2 ? 0.9 * b->history.pivots[n] : 0;
        column[n] = b->history.pivots[n] = fmax(column[n], least);
        for (int i = n; i < b->freedoms && column[n] > 0; i++) {
            const double most = sqrt(fabs(entry_of(found, b, i, i)));
            factor[n][i] =
                i == n ? sqrt(column[n]) : fmin(fmax(column[i] / sqrt(column[n]), -most), most);
            for (int k = 0; k < TWIST; k++)
                twist[k] += factor[n][i] * b->basis[i][k];
        }
        for (int i = 0; i < TWIST * TWIST; i++)
            safe.of[i / TWIST][i % TWIST] += twist[i / TWIST] * twist[i % TWIST];
    }
    return safe;
}

/* Returns it in a scratch field, and uses the source up. A body that touches something may seal a
 * pocket off. */
static View potential_of(const Domain *d, const Obstacles *o, Pressure *pressure, View source,
                         bool may_touch) {
    enum { MAX_ITERATIONS = 40 };
    Multigrid *mg = &pressure->multigrid;
    Cg *cg = &pressure->cg;
    const View potential = scratch_acquire(d->scratch, "potential"),
               work = scratch_acquire(d->scratch, "V-cycle");
    cg->r = source;
    cg->p = scratch_acquire(d->scratch, "search direction");
    cg->z = scratch_acquire(d->scratch, "preconditioned residual");
    multigrid_adopt(d->e, mg, work, (View[]){cg->r, cg->p, cg->z});
    domain_clear(d, potential);
    DOMAIN_REDUCE(d, d->result, added_mass_squares, grid_cells(&d->grid),
                  &(AddedMassArgs){d->grid, .field = source});
    double norm = sqrt(scalar_read(d->e, d->result));
    if (may_touch && norm > 0)
        norm = enforce_compatibility(d, o, source, 1, norm).remaining;
    if (norm > 0)
        cg_iterate(d->e, cg, multigrid_laplacian(mg), multigrid_preconditioner(mg), potential, norm,
                   (SolveGoal){norm / 100, .max_iterations = MAX_ITERATIONS});
    scratch_release(d->scratch, cg->p);
    scratch_release(d->scratch, cg->z);
    scratch_release(d->scratch, work);
    return potential;
}

void added_mass_update(const Domain *d, const Obstacles *o, Pressure *pressure, FreeBody *b) {
    const Body *body = &o->bodies[b->obstacle];
    const Box cells = obstacles_points(d, o, AT_CENTERS);
    AddedMassArgs args = {d->grid, o->cut_cells, b->obstacle, body_pivot_at(d, body, o->time),
                          .period = body_period(d, body)};
    b->history.added_mass = b->history.area = (TwistMatrix){0};
    b->history.travel = 0;
    for (int n = 0; n < b->freedoms; n++) {
        const double *twist = b->basis[n];
        args.velocity = vec3_from(twist);
        args.spin = vec3_scaled(vec3_from(twist + 3), (Real)d->h);
        const View source = args.field = scratch_acquire(d->scratch, "volume that a body pushes");
        domain_clear(d, source);
        DOMAIN_REDUCE(d, d->result, added_mass_source, cells, &args);
        add_column(d, &b->history.area, twist, domain_face_area(d));
        args.field = potential_of(d, o, pressure, source, b->history.clearance < 2);
        DOMAIN_REDUCE(d, d->result, added_mass_impulse, cells, &args);
        add_column(d, &b->history.added_mass, twist, domain_cell_volume(d));
        scratch_release(d->scratch, args.field);
        scratch_release(d->scratch, source);
    }
    b->history.added_mass = made_safe(&b->history.added_mass, b);
}

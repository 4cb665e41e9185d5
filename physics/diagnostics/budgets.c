#include "physics/diagnostics/budgets.h"

#include <string.h>

#include "physics/boundary/openings.h"
#include "physics/diagnostics/budgets_kernels.h"

static double open_volume(const Domain *d, const Obstacles *o) {
    double cells = (double)box_points(grid_cells(&d->grid));
    if (o->cut_cells.present) {
        DOMAIN_REDUCE(d, d->result, budget_closed_volume, obstacles_points(d, o, AT_CENTERS),
                      &(ClosedVolumeArgs){d->grid, o->cut_cells.volume});
        cells -= scalar_read(d->e, d->result);
    }
    return cells * domain_cell_volume(d);
}

static size_t bytes_of_terms(const Domain *d) {
    return (size_t)budget_term_count(d->scene) * sizeof(double);
}

Budgets budgets_create(const Domain *d, const Obstacles *o, Pool *pool, const ScalarList *scalars) {
    const int64_t count = budget_term_count(d->scene);
    double *all =
        scalars->tally ? pool_host(d->e, pool, 3 * (int64_t)bytes_of_terms(d), NULL) : NULL;
    return all ? (Budgets){all, all + count, all + 2 * count, open_volume(d, o)} : (Budgets){0};
}

/* terms += `seconds` of the flow at the mean of the two velocities. */
static void tally_flows(const Domain *d, const Obstacles *o, Tally *tally, VectorField *u,
                        const Velocity *from, double seconds, double *terms) {
    const Velocity now = velocity_read(d, u, GHOSTS_FOR_ADVECTION);
    FOR_SCENE_SIDES (side, d->scene) {
        const int axis = side / 2;
        const Crossing crossing = {u->along[axis].boundary,
                                   now.along[axis],
                                   (from ? from : &now)->along[axis],
                                   1,
                                   true,
                                   1,
                                   .cells.box = grid_cells(&d->grid)};
        FOR_PARTS_OF_SIDE (part, scene_side(d->scene, side))
            if (side_lets_fluid_through(side_part(scene_side(d->scene, side), part)))
                openings_measure(d, o, &crossing, side, part,
                                 tally_slot(tally,
                                            &terms[budget_term_of_part(d->scene, side, part)],
                                            seconds * domain_face_area(d)));
    }
}

void budgets_begin_step(const Domain *d, Budgets *b, const ScalarList *scalars) {
    if (b->report)
        memcpy(b->heat_rates, scalars->items[WISP_TEMPERATURE].budget, bytes_of_terms(d));
}

void budgets_end_step(const Domain *d, const Obstacles *o, Budgets *b, ScalarList *scalars,
                      VectorField *u, Velocity from, double dt) {
    if (!b->report)
        return;
    bool has_ambient = false;
    FOR_SCALARS (q, scalars)
        has_ambient |= q->ambient != 0;
    if (has_ambient)
        tally_flows(d, o, scalars->tally, u, &from, dt, b->volumes);
    tally_collect(scalars->tally);
    for (int n = 0; n < budget_term_count(d->scene); n++)
        b->heat_rates[n] = (scalars->items[WISP_TEMPERATURE].budget[n] - b->heat_rates[n]) / dt;
}

void budgets_serialize(const Domain *d, Budgets *b, ScalarList *scalars, Serializer *s) {
    const int count = budget_term_count(d->scene);
    if (!b->report)
        return;
    serialize_doubles(s, "budgets/volumes", b->volumes, count);
    serialize_doubles(s, "budgets/heat_rates", b->heat_rates, count);
    FOR_SCALARS (q, scalars)
        serialize_doubles(s, serializer_path("budgets/terms", q->name).text, q->budget, count);
}

double scalar_total(const Domain *d, const Obstacles *o, const ScalarList *scalars, int index) {
    const double ambient = scalars->items[index].ambient;
    return scalar_integral(d, o, scalars, index) + (ambient != 0 ? ambient * open_volume(d, o) : 0);
}

/* How much each term takes of the volume that is not accounted for: the open sides by their flow,
 * or else the inflows. */
static double share_of_rest(const Domain *d, const Budgets *b, int term) {
    FOR_SCENE_SIDES (side, d->scene)
        FOR_PARTS_OF_SIDE (part, scene_side(d->scene, side))
            if (term == budget_term_of_part(d->scene, side, part) &&
                (side_part(scene_side(d->scene, side), part)->type == SIDE_OPEN ||
                 !scene_has_side(d->scene, SIDE_OPEN)))
                return fabs(b->volumes[term]);
    return 0;
}

/* What has entered is the change of the open volume. The flows miss that by the projection's
 * tolerance; or by more, since the grid measures a moving obstacle a little differently in each
 * place. */
const double *budgets_terms(const Domain *d, const Obstacles *o, Budgets *b,
                            const CarriedScalar *q) {
    const int count = budget_term_count(d->scene);
    memcpy(b->report, q->budget, bytes_of_terms(d));
    if (q->ambient == 0)
        return b->report;
    double rest = open_volume(d, o) - b->open_volume, shares = 0;
    for (int n = 0; n < count; n++) {
        rest -= b->volumes[n];
        shares += o->move ? 0 : share_of_rest(d, b, n);
    }
    for (int n = 0; n < count; n++)
        b->report[n] +=
            q->ambient * (b->volumes[n] + rest * (shares > 0 ? share_of_rest(d, b, n) / shares
                                                             : n == BUDGET_MOTION));
    return b->report;
}

const double *budgets_flow_rates(const Domain *d, const Obstacles *o, Budgets *b,
                                 const ScalarList *scalars, VectorField *u) {
    memset(b->report, 0, bytes_of_terms(d));
    tally_flows(d, o, scalars->tally, u, NULL, 1, b->report);
    tally_collect(scalars->tally);
    return b->report;
}

#include "physics/smoke/diffusion.h"

#include <string.h>

#include "engine/scaling.h"
#include "engine/vector.h"
#include "physics/smoke/diffusion_kernels.h"

static bool scene_diffuses(const Scene *scene) {
    return scene->fluid.viscosity > 0 || scene_diffuses_scalars(scene);
}

static bool scene_needs_weights(const Scene *scene) {
    bool needs = false;
    FOR_SCENE_SCALARS (n, scene)
        needs |= scalar_needs_weights(scene, n);
    return needs;
}

void diffusion_adopt_scene(const Domain *d, Pool *pool, Diffusion *diffusion) {
    if (scene_diffuses(d->scene) && !diffusion->terms) {
        View vectors[CG_VECTORS];
        for (int n = 0; n < CG_VECTORS; n++)
            vectors[n] = domain_zeros(d, pool);
        diffusion->cg = cg_create(d->e, pool, d->grid, vectors);
        diffusion->rhs = domain_zeros(d, pool);
        diffusion->terms =
            pool_host(d->e, pool, budget_term_count(d->scene) * (int64_t)sizeof(double[2]), NULL);
    }
    if (scene_needs_weights(d->scene) && !diffusion->weights.source.address)
        diffusion->weights = diffusion_weights_create(d, pool);
}

double diffusion_storage(const Scene *scene, const WispGrid *grid) {
    const int fields = scene_diffuses(scene) * (CG_VECTORS + 1) +
                       scene_needs_weights(scene) * (grid->dimensions + 2);
    return fields * field_storage(grid->cells, grid->dimensions);
}

/* Long before this limit every wave dies within a step; past it, an f32 would overflow. */
double diffusion_number(const Domain *d, double diffusivity, double dt) {
    return fmin(diffusivity * dt / (d->h * d->h), 1e10);
}

/* The Helmholtz equation (1 − z) x = b, for a correction x to one field. */
typedef struct {
    const Domain *d;
    Field *field;
    Box unknowns;
    DiffuseArgs args;
    double stiffness; /* of a weighted operator, as from diffusion_weights_set */
    View mean;        /* if set, it gets the state whose fluxes make the step's change */
} Helmholtz;

static bool is_weighted(const Helmholtz *m) {
    return m->args.source.address;
}

/* A bound on the diagonal of −z, away from any wall that is not in the weights. */
static double diagonal_of(const Helmholtz *m) {
    return (double)m->args.alpha * (is_weighted(m) ? m->stiffness : 12);
}

/* to += z x */
static void launch_explicit(const Helmholtz *m) {
    if (is_weighted(m))
        DOMAIN_LAUNCH(m->d, weighted_explicitly, m->unknowns, &m->args);
    else
        DOMAIN_LAUNCH(m->d, diffuse_explicitly, m->unknowns, &m->args);
}

static void add_to_mean(const Helmholtz *m, double share, View x) {
    if (m->mean.address)
        domain_add(m->d, m->mean, share, x);
}

static Helmholtz helmholtz_of(const Domain *d, const Obstacles *o, Field *field, double alpha) {
    const int location = field->location;
    Helmholtz m = {
        d, field, domain_points(d, location),
        .args = {d->grid, location == AT_CENTERS, o->cut_cells, o->cut, .alpha = (Real)alpha}};
    if (location != AT_CENTERS)
        m.args.stencil = o->stencils[location];
    if (location != AT_CENTERS && d->sides[location][0] != SIDE_OPEN &&
        !domain_is_periodic(d, location)) /* the first face is a boundary value */
        m.unknowns.low[location] = 1;
    return m;
}

static Helmholtz helmholtz_scaled(Helmholtz m, double factor) {
    m.args.alpha *= (Real)factor;
    return m;
}

static DiffuseArgs args_between(const Helmholtz *m, View to, View x) {
    DiffuseArgs args = m->args;
    args.to = to;
    args.x = x;
    return args;
}

static void apply(Engine *e, const void *self, View y, View x, Scalar xy) {
    const Helmholtz *m = self;
    DiffuseArgs args = args_between(m, y, x);
    Field correction = field_like(m->field, args.x);
    args.x = field_read(m->d, &correction, GHOSTS_HOMOGENEOUS);
    if (is_weighted(m))
        GRID_REDUCE(e, &m->d->grid, xy, weighted_apply, m->unknowns, &args);
    else
        GRID_REDUCE(e, &m->d->grid, xy, diffuse_apply, m->unknowns, &args);
}

static void precondition(Engine *e, const void *self, View y, View x, Scalar xy) {
    const Helmholtz *m = self;
    DiffuseArgs args = args_between(m, y, x);
    args.gain = (Real)(1 + diagonal_of(m) / 16); /* about the diagonal away from walls */
    if (is_weighted(m))
        GRID_REDUCE(e, &m->d->grid, xy, weighted_precondition, m->unknowns, &args);
    else
        GRID_REDUCE(e, &m->d->grid, xy, diffuse_precondition, m->unknowns, &args);
}

/* The norm of CG's residual, whose squares a kernel has just summed. If they were out of range, it
 * sums them again with a scale. */
static double residual_norm(const Diffusion *diffusion, const Helmholtz *m) {
    const Domain *d = m->d;
    DiffuseArgs args = {d->grid, .x = diffusion->cg.r, .scale = 1};
    for (SquareSum squares;;) {
        scalar_download(d->e, &squares, d->result, sizeof squares);
        if (!scaling_adjust(&args.scale, squares.peak))
            return scaling_root(squares.sum, args.scale);
        DOMAIN_REDUCE(d, d->result, diffuse_measure, m->unknowns, &args);
    }
}

/* Runs CG from the residual that it holds, whose norm is given. Returns false if it stops short. */
static bool iterate(const Diffusion *diffusion, const Helmholtz *m, View x, double residual,
                    double target) {
    Cg cg = diffusion->cg;
    cg.box = m->unknowns;
    const int length = box_length(cg.box, 0) + box_length(cg.box, 1) + box_length(cg.box, 2);
    const SolveResult result =
        cg_iterate(m->d->e, &cg, (Operator){.self = m, .apply_dot = apply},
                   (Operator){.self = m, .apply_dot = precondition}, x, residual,
                   (SolveGoal){target, .max_iterations = 100 + 20 * length});
    if (result.outcome == SOLVE_NOT_FINITE) /* a finite x would hide the blow-up */
        array_fill(m->d->e, field_array(&m->d->grid, x), NAN);
    return result.outcome == SOLVE_CONVERGED || result.outcome == SOLVE_NOT_FINITE;
}

/* x = (1 − z)⁻¹ x. It keeps the right-hand side in diffusion->rhs, and sets the residual that it
 * aimed for. The tolerance is divided by the root of the condition number, since a smooth error
 * leaves a residual that is smaller by that much. */
static bool solve(const Diffusion *diffusion, const Helmholtz *m, View x, double *target) {
    const Domain *d = m->d;
    DiffuseArgs args = m->args;
    args.x = x;
    args.to = diffusion->cg.r;
    args.rhs = diffusion->rhs;
    DOMAIN_REDUCE(d, d->result, diffuse_start, m->unknowns, &args);
    const double residual = residual_norm(diffusion, m);
    const double root = fmin(sqrt(1 + diagonal_of(m)), d->scene->domain.resolution);
    *target = residual * fmax(d->scene->solver.tolerance / 10 / root, 4 * (double)REAL_EPSILON) +
              domain_underflow_level(d);
    return iterate(diffusion, m, x, residual, *target);
}

/* change += z field */
static void add_explicit_change(Helmholtz m, View change) {
    m.args.x = field_read(m.d, m.field, GHOSTS_FOR_DIFFUSION);
    m.args.to = change;
    m.args.gain = 1;
    launch_explicit(&m);
    if (m.mean.address)
        domain_copy(m.d, m.mean, m.args.x);
}

/* to += gain g, where g is what the change of the boundary values over the step adds to z field. */
static void add_boundary_change(const Diffusion *diffusion, Helmholtz m, View to, double gain) {
    if (!m.field->boundary->changes)
        return;
    Field zeros = field_like(m.field, diffusion->cg.p);
    domain_clear(m.d, field_write(&zeros));
    m.args.x = field_read(m.d, &zeros, GHOSTS_OF_CHANGE);
    m.args.to = to;
    m = helmholtz_scaled(m, gain);
    launch_explicit(&m);
}

/* The L-stable Rosenbrock method of two stages: φ = γ M⁻¹ + (1 − γ) M⁻², with M = 1 − γ z and
 * γ = 1 − 1/√2. The first solve gives x = M⁻¹ b. The second is for γ b + (1 − γ) x, and starts from
 * x, whose residual is (1 − γ)(x − b). Boundary values that change add (γ/2)(M⁻¹ − M⁻²) g, so that
 * the shortest waves end at the values of the step's end. */
static bool rosenbrock(const Diffusion *diffusion, Helmholtz whole, View change) {
    const Domain *d = whole.d;
    const double gamma = 1 - M_SQRT1_2;
    const Helmholtz m = helmholtz_scaled(whole, gamma);
    double target;
    add_boundary_change(diffusion, m, change, -0.5 / (1 - gamma));
    bool converged = solve(diffusion, &m, change, &target);
    add_to_mean(&m, gamma * (1 - gamma), change);
    add_boundary_change(diffusion, m, diffusion->rhs, -0.5 / (1 - gamma) / (1 - gamma));
    const DiffuseArgs args = {d->grid, .x = change, .to = diffusion->cg.r, .rhs = diffusion->rhs,
                              .gain = (Real)(1 - gamma)};
    DOMAIN_REDUCE(d, d->result, diffuse_restart, m.unknowns, &args);
    converged &= iterate(diffusion, &m, change, residual_norm(diffusion, &m), target);
    add_to_mean(&m, gamma, change);
    return converged;
}

/* Whether explicit steps make no new extreme. Walls make the diagonal up to 132 α, where it is else
 * at most 12 α. Those that move add more to a velocity's. */
static bool is_mild(const Helmholtz *m) {
    if (is_weighted(m))
        return diagonal_of(m) <= 1;
    if (diffuse_has_stencil(&m->args) && scene_obstacles_move(m->d->scene))
        return false;
    return m->args.alpha * (Real)(m->args.cut_cells.present ? 132 : 12) <= 1;
}

/* Heun's method: φ = 1 + z/2. */
static void heun(const Diffusion *diffusion, Helmholtz m, View change) {
    const Domain *d = m.d;
    Field first = field_like(m.field, diffusion->cg.p);
    domain_copy(d, field_write(&first), change);
    add_to_mean(&m, 0.5, change);
    m = helmholtz_scaled(m, 0.5);
    m.args.x = field_read(d, &first, GHOSTS_HOMOGENEOUS);
    m.args.to = change;
    launch_explicit(&m);
}

static bool second_order_change(const Diffusion *diffusion, Helmholtz m, View change) {
    add_explicit_change(m, change);
    if (!is_mild(&m))
        return rosenbrock(diffusion, m, change);
    heun(diffusion, m, change);
    return true;
}

/* Backward Euler, which makes no new extreme at any α. */
static bool first_order_change(const Diffusion *diffusion, Helmholtz m, View change) {
    add_explicit_change(m, change);
    if (is_mild(&m))
        return true;
    const bool converged = solve(diffusion, &m, change, &(double){0});
    add_to_mean(&m, 1, change);
    return converged;
}

bool viscous_change(const Domain *d, const Obstacles *o, Diffusion *diffusion, Field *field,
                    View change, double alpha) {
    return second_order_change(diffusion, helmholtz_of(d, o, field, alpha), change);
}

bool viscous_estimate(const Domain *d, const Obstacles *o, Diffusion *diffusion, Field *field,
                      View change, double alpha) {
    return first_order_change(diffusion, helmholtz_of(d, o, field, alpha), change);
}

/* The range of a scalar and of its walls. */
static ScalarRange range_with_walls(const Medium *medium, const CarriedScalar *q,
                                    const Helmholtz *m) {
    ScalarRange range = q->range;
    boundary_widen_range(m->d, &q->boundary, &range.low, &range.high);
    for (int n = 0; is_weighted(m) && n < medium->o->count; n++)
        if (medium->o->surfaces[n].is_fixed) {
            range.low = fmin(range.low, (double)medium->o->surfaces[n].value);
            range.high = fmax(range.high, (double)medium->o->surfaces[n].value);
        }
    return range;
}

/* Whether adding the change would take a scalar out of a range. */
static bool overshoots(const CarriedScalar *q, ScalarRange range, Helmholtz m, View change) {
    const Domain *d = m.d;
    m.args.x = change;
    m.args.to = field_interior(&q->field);
    m.args.gain = (Real)((range.low + range.high) / 2);
    DOMAIN_REDUCE(d, d->result, diffuse_deviation, m.unknowns, &m.args);
    return scalar_read(d->e, d->result) >
           (range.high - range.low) * (0.5 + d->scene->solver.tolerance / 8) +
               4 * (double)REAL_EPSILON * range_magnitude(range);
}

static bool has_given_flux(const Scene *scene, int index) {
    return index == WISP_TEMPERATURE && scene_has_heat_flux(scene);
}

static double magnitude_of(const double *terms, int count) {
    double sum = 0;
    for (int n = 0; n < count; n++)
        sum += fabs(terms[n]);
    return sum;
}

/* Adds the change, and puts what that adds to the total into the budget. A solve is not exact, so
 * the walls' fluxes miss that by its tolerance. They share the difference by their sizes. */
static void add_with_budget(const Medium *medium, const Diffusion *diffusion, CarriedScalar *q,
                            const Helmholtz *m, View change, double dt) {
    const Domain *d = m->d;
    const int count = budget_term_count(d->scene);
    double *given = diffusion->terms, *conducted = given + count, rest = 0;
    if (m->mean.address)
        diffusion_tally_walls(medium, is_weighted(m) ? &diffusion->weights : NULL, q, m->mean,
                              conducted);
    scalar_change(d, medium->o, medium->scalars, q, m->unknowns, 1, change,
                  tally_slot(medium->scalars->tally, &rest, d->h * d->h / dt));
    tally_collect(medium->scalars->tally);
    for (int n = 0; n < count; n++)
        rest -= given[n] + conducted[n];
    const double *sharing = magnitude_of(conducted, count) > 0 ? conducted : given;
    const double size = magnitude_of(sharing, count);
    for (int n = 0; n < count && size > 0; n++)
        q->budget[n] += (given[n] + conducted[n] + rest * fabs(sharing[n]) / size) * dt /
                        (d->h * d->h) * domain_cell_volume(d);
}

/* No method of second order keeps the bounds at every α. So where a sharp edge would overshoot, the
 * step is taken again by backward Euler. */
static void diffuse_scalar(const Medium *medium, const Diffusion *diffusion, CarriedScalar *q,
                           Helmholtz m, double dt) {
    const Domain *d = m.d;
    const View change = scratch_acquire(d->scratch, "change by diffusion");
    const bool has_fixed_walls = q->budget && scalar_has_fixed_walls(d, q);
    if (has_fixed_walls)
        m.mean = scratch_acquire(d->scratch, "mean state of a diffusion step");
    domain_clear(d, change);
    bool converged = second_order_change(diffusion, m, change);
    if (!is_mild(&m) && !has_given_flux(d->scene, q->index) &&
        overshoots(q, range_with_walls(medium, q, &m), m, change)) {
        domain_clear(d, change);
        converged = first_order_change(diffusion, m, change);
    }
    q->has_missed |= !converged;
    if (has_fixed_walls || (q->budget && scene_walls_give(d->scene, q->index)))
        add_with_budget(medium, diffusion, q, &m, change, dt);
    else
        domain_add(d, scalar_write(q, m.unknowns), 1, change);
    if (has_fixed_walls)
        scratch_release(d->scratch, m.mean);
    scratch_release(d->scratch, change);
}

static void give_weights(const Medium *medium, const Diffusion *diffusion, const CarriedScalar *q,
                         Helmholtz *m, double t, double dt) {
    const DiffusionWeights *w = &diffusion->weights;
    m->stiffness =
        diffusion_weights_set(medium, w, q, t + dt / 2, q->budget ? diffusion->terms : NULL);
    m->args.alpha = (Real)(dt / (m->d->h * m->d->h));
    m->args.links = w->links;
    m->args.diagonal = w->diagonal;
    m->args.source = w->source;
}

void diffuse_scalars(const Medium *medium, Diffusion *diffusion, double t, double dt) {
    const Domain *d = medium->d;
    FOR_ACTIVE_SCALARS (q, medium->scalars) {
        if (!scene_diffuses_scalar(d->scene, q->index))
            continue;
        boundary_set_time(d, &q->boundary, t + dt / 2);
        boundary_set_change(d, &q->boundary, t, dt);
        field_write(&q->field); /* makes its ghosts stale */
        memset(diffusion->terms, 0, (size_t)budget_term_count(d->scene) * sizeof(double[2]));
        Helmholtz m =
            helmholtz_of(d, medium->o, &q->field, diffusion_number(d, q->diffusivity, dt));
        m.args.excess = field_interior(&medium->scalars->excess);
        if (scalar_needs_weights(d->scene, q->index))
            give_weights(medium, diffusion, q, &m, t, dt);
        if (!is_mild(&m))
            scalar_survey(d, medium->o, q);
        diffuse_scalar(medium, diffusion, q, m, dt);
    }
}

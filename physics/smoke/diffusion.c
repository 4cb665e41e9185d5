#include "physics/smoke/diffusion.h"

#include "engine/scaling.h"
#include "engine/vector.h"
#include "physics/smoke/diffusion_kernels.h"

bool scene_diffuses(const Scene *scene) {
    return scene->fluid.viscosity > 0 || scene_diffuses_scalars(scene);
}

Diffusion diffusion_create(const Domain *d, Pool *pool) {
    View vectors[CG_VECTORS];
    for (int n = 0; n < CG_VECTORS; n++)
        vectors[n] = domain_zeros(d, pool);
    const Cg cg = cg_create(d->e, pool, d->grid, vectors);
    return (Diffusion){cg, .rhs = domain_zeros(d, pool)};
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
} Helmholtz;

static Helmholtz helmholtz_of(const Domain *d, const Obstacles *o, Field *field, double alpha) {
    const int location = field->location;
    Helmholtz m = {d, field, domain_points(d, location),
                   .args = {d->grid, .cut_cells = o->cut_cells, .alpha = (Real)alpha}};
    m.args.kind =
        (location == AT_CENTERS ? DIFFUSE_SCALAR : DIFFUSE_VELOCITY) + o->cut_cells.present;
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
    GRID_REDUCE(e, &m->d->grid, xy, diffuse_apply, m->unknowns, &args);
}

static void precondition(Engine *e, const void *self, View y, View x, Scalar xy) {
    const Helmholtz *m = self;
    const DiffuseArgs args = args_between(m, y, x);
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
    const double root = fmin(sqrt(1 + 12 * (double)args.alpha), d->scene->domain.resolution);
    *target = residual * fmax(d->scene->solver.tolerance / 10 / root, 4 * (double)REAL_EPSILON) +
              domain_underflow_level(d);
    return iterate(diffusion, m, x, residual, *target);
}

/* change += z field */
static void add_explicit_change(Helmholtz m, View change) {
    m.args.x = field_read(m.d, m.field, GHOSTS_FOR_DIFFUSION);
    m.args.to = change;
    m.args.gain = 1;
    DOMAIN_LAUNCH(m.d, diffuse_explicitly, m.unknowns, &m.args);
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
    DOMAIN_LAUNCH(m.d, diffuse_explicitly, m.unknowns, &m.args);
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
    const bool converged = solve(diffusion, &m, change, &target);
    add_boundary_change(diffusion, m, diffusion->rhs, -0.5 / (1 - gamma) / (1 - gamma));
    const DiffuseArgs args = {d->grid, .x = change, .to = diffusion->cg.r, .rhs = diffusion->rhs,
                              .gain = (Real)(1 - gamma)};
    DOMAIN_REDUCE(d, d->result, diffuse_restart, m.unknowns, &args);
    return iterate(diffusion, &m, change, residual_norm(diffusion, &m), target) && converged;
}

/* Whether explicit steps make no new extreme. Walls make the diagonal up to 132 α, where it is else
 * at most 12 α. Those that move add more to a velocity's. */
static bool is_mild(const Helmholtz *m) {
    if (m->args.kind == DIFFUSE_VELOCITY_CUT && scene_obstacles_move(m->d->scene))
        return false;
    return m->args.alpha * (Real)(m->args.cut_cells.present ? 132 : 12) <= 1;
}

/* Heun's method: φ = 1 + z/2. */
static void heun(const Diffusion *diffusion, Helmholtz m, View change) {
    const Domain *d = m.d;
    Field first = field_like(m.field, diffusion->cg.p);
    domain_copy(d, field_write(&first), change);
    m = helmholtz_scaled(m, 0.5);
    m.args.x = field_read(d, &first, GHOSTS_HOMOGENEOUS);
    m.args.to = change;
    DOMAIN_LAUNCH(d, diffuse_explicitly, m.unknowns, &m.args);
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
    return is_mild(&m) || solve(diffusion, &m, change, &(double){0});
}

bool viscous_change(const Domain *d, const Obstacles *o, Diffusion *diffusion, Field *field,
                    View change, double alpha) {
    return second_order_change(diffusion, helmholtz_of(d, o, field, alpha), change);
}

bool viscous_estimate(const Domain *d, const Obstacles *o, Diffusion *diffusion, Field *field,
                      View change, double alpha) {
    return first_order_change(diffusion, helmholtz_of(d, o, field, alpha), change);
}

/* Whether adding the change would take a scalar out of its range, and that of its sides. */
static bool overshoots(const CarriedScalar *q, Helmholtz m, View change) {
    const Domain *d = m.d;
    ScalarRange range = q->range;
    boundary_widen_range(d, &q->boundary, &range.low, &range.high);
    m.args.x = change;
    m.args.to = field_interior(&q->field);
    m.args.gain = (Real)((range.low + range.high) / 2);
    DOMAIN_REDUCE(d, d->result, diffuse_deviation, m.unknowns, &m.args);
    return scalar_read(d->e, d->result) >
           (range.high - range.low) * (0.5 + d->scene->solver.tolerance / 8) +
               4 * (double)REAL_EPSILON * range_magnitude(range);
}

/* No method of second order keeps the bounds at every α. So where a sharp edge would overshoot, the
 * step is taken again by backward Euler. */
static void diffuse_scalar(const Diffusion *diffusion, CarriedScalar *q, Helmholtz m) {
    const Domain *d = m.d;
    const View change = scratch_acquire(d->scratch, "change by diffusion");
    domain_clear(d, change);
    bool converged = second_order_change(diffusion, m, change);
    if (!is_mild(&m) && overshoots(q, m, change)) {
        domain_clear(d, change);
        converged = first_order_change(diffusion, m, change);
    }
    q->has_missed |= !converged;
    domain_add(d, scalar_write(q, m.unknowns), 1, change);
    scratch_release(d->scratch, change);
}

void diffuse_scalars(const Domain *d, const Obstacles *o, Diffusion *diffusion, ScalarList *scalars,
                     double t, double dt) {
    FOR_ACTIVE_SCALARS (q, scalars) {
        if (!(q->diffusivity > 0))
            continue;
        boundary_set_time(d, &q->boundary, t + dt / 2);
        boundary_set_change(d, &q->boundary, t, dt);
        field_write(&q->field); /* makes its ghosts stale */
        Helmholtz m = helmholtz_of(d, o, &q->field, diffusion_number(d, q->diffusivity, dt));
        m.args.excess = field_interior(&scalars->excess);
        if (!is_mild(&m))
            scalar_survey(d, o, q);
        diffuse_scalar(diffusion, q, m);
    }
}

#include "physics/smoke/diffusion.h"

#include "engine/scaling.h"
#include "engine/vector.h"
#include "physics/boundary/boundary_conditions.h"
#include "physics/obstacles/wall_conditions.h"
#include "physics/smoke/diffusion_kernels.h"

bool scene_diffuses(const Scene *scene) {
    return scene->fluid.viscosity > 0 || scene_diffuses_scalars(scene);
}

Diffusion diffusion_create(const Flow *f, Pool *pool) {
    View vectors[CG_VECTORS];
    for (int n = 0; n < CG_VECTORS; n++)
        vectors[n] = field_zeros(f->e, pool, &f->grid);
    const Cg cg = cg_create(f->e, pool, f->grid, vectors);
    return (Diffusion){cg, .kept = field_zeros(f->e, pool, &f->grid)};
}

/* Long before this limit every wave dies within a step; past it, an f32 would overflow. */
double diffusion_number(const Flow *f, int holds, double dt) {
    return fmin(flow_diffusivity(f, holds) * dt / (f->h * f->h), 1e10);
}

/* The equation (1 − α h² ∇²) x = b for one field. */
typedef struct {
    const Flow *f;
    int holds;
    Box unknowns;
    int first; /* the index of the first of those, from which CG's views count */
    DiffuseArgs args;
} Helmholtz;

static Helmholtz helmholtz_of(const Flow *f, int holds, double alpha) {
    const int location = location_of(holds);
    Helmholtz m = {f, holds, flow_points(f, location),
                   .args = {f->grid, f->solids.present, f->contact[location],
                            f->solids.present && location != AT_CENTERS, .alpha = (Real)alpha}};
    if (location != AT_CENTERS && flow_side(f, location, 0) != SIDE_OPEN &&
        !flow_is_periodic(f, location)) {
        m.unknowns.low[location] = 1;
        m.first = grid_step(&f->grid, location);
    }
    return m;
}

static DiffuseArgs args_between(const Helmholtz *m, View to, View x) {
    DiffuseArgs args = m->args;
    args.to = view_from(to, -m->first);
    args.x = view_from(x, -m->first);
    return args;
}

static void apply(Engine *e, const void *self, View y, View x, Scalar xy) {
    const Helmholtz *m = self;
    const DiffuseArgs args = args_between(m, y, x);
    ghosts_fill_for(m->f, args.x, m->holds, FOR_CHANGES);
    REDUCE(e, xy, diffuse_apply, m->unknowns, &args);
}

static void precondition(Engine *e, const void *self, View y, View x, Scalar xy) {
    const Helmholtz *m = self;
    const DiffuseArgs args = args_between(m, y, x);
    REDUCE(e, xy, diffuse_precondition, m->unknowns, &args);
}

/* The norm of the solver's residual, whose unscaled squares a kernel has just summed. */
static double residual_norm(const Diffusion *d, const Helmholtz *m) {
    const Flow *f = m->f;
    DiffuseArgs args = {f->grid, .x = d->cg.r, .scale = 1};
    for (SquareSum squares;;) {
        scalar_download(f->e, &squares, f->result, sizeof squares);
        if (!scaling_corrects(&args.scale, squares.peak))
            return scaling_root(squares.sum, args.scale);
        REDUCE(f->e, f->result, diffuse_measure, m->unknowns, &args);
    }
}

/* From the residual that is in the solver, given its norm. */
static void iterate(Diffusion *d, const Helmholtz *m, View x, double residual, double target) {
    Cg cg = d->cg;
    int length = 0;
    for (int axis = 0; axis < 3; axis++)
        length += cg.grid.n[axis] = box_length(m->unknowns, axis);
    cg.r = view_from(cg.r, m->first);
    cg.p = view_from(cg.p, m->first);
    cg.z = view_from(cg.z, m->first);
    const SolveResult result =
        cg_iterate(m->f->e, &cg, (Operator){.self = m, .apply_dot = apply},
                   (Operator){.self = m, .apply_dot = precondition}, view_from(x, m->first),
                   residual, (SolveGoal){target, 100 + 20 * length});
    if (result.outcome == SOLVE_NOT_FINITE) /* its first guess would hide the blow-up */
        array_fill(m->f->e, field_array(&m->f->grid, x), NAN);
    else if (result.outcome != SOLVE_CONVERGED)
        d->missed |= 1 << m->holds;
}

/* x = M⁻¹ x, with the right-hand side left in d->kept. Returns the residual that it aimed for,
 * which is smaller by the root of the condition number, as an error shows that much less in it. */
static double solve(Diffusion *d, const Helmholtz *m, View x) {
    const Flow *f = m->f;
    DiffuseArgs args = m->args;
    args.x = x;
    args.to = d->cg.r;
    args.kept = d->kept;
    REDUCE(f->e, f->result, diffuse_start, m->unknowns, &args);
    const double residual = residual_norm(d, m);
    const double root = fmin(sqrt(1 + 12 * (double)args.alpha), f->scene->domain.resolution);
    const double target =
        residual * fmax(f->scene->solver.tolerance / 10 / root, 4 * (double)REAL_EPSILON) +
        flow_underflow_level(f);
    iterate(d, m, x, residual, target);
    return target;
}

void diffusion_add(const Flow *f, View change, View field, int holds, double dt) {
    Helmholtz m = helmholtz_of(f, holds, diffusion_number(f, holds, dt));
    m.args.x = field;
    m.args.to = change;
    m.args.gain = 1;
    ghosts_fill_for(f, field, holds, FOR_DIFFUSING);
    LAUNCH(f->e, diffuse_explicitly, m.unknowns, &m.args);
}

/* to += gain g, where g is what the sides' drift over the step adds to z field. */
static void add_drift(const Diffusion *d, Helmholtz m, View to, double gain) {
    if (!m.f->drifts_in[m.holds])
        return;
    m.args.x = d->cg.p;
    m.args.to = to;
    m.args.alpha *= (Real)gain;
    array_clear(m.f->e, field_array(&m.f->grid, m.args.x));
    ghosts_fill_for(m.f, m.args.x, m.holds, FOR_DRIFTS);
    LAUNCH(m.f->e, diffuse_explicitly, m.unknowns, &m.args);
}

/* φ = γ M⁻¹ + (1 − γ) M⁻² with M = 1 − γ z and γ = 1 − 1/√2, the L-stable Rosenbrock method of two
 * stages. So the second solve is of γ b + (1 − γ) x, where the first's x leaves (1 − γ)(x − b).
 * Sides that drift add (γ/2)(M⁻¹ − M⁻²) g, by which the shortest waves end at their last values. */
void diffusion_smooth(const Flow *f, Diffusion *d, View change, int holds, double dt) {
    const double gamma = 1 - M_SQRT1_2;
    const Helmholtz m = helmholtz_of(f, holds, gamma * diffusion_number(f, holds, dt));
    add_drift(d, m, change, -0.5 / (1 - gamma));
    const double target = solve(d, &m, change);
    add_drift(d, m, d->kept, -0.5 / (1 - gamma) / (1 - gamma));
    const DiffuseArgs args = {f->grid, .x = change, .to = d->cg.r, .kept = d->kept,
                              .gain = (Real)(1 - gamma)};
    REDUCE(f->e, f->result, diffuse_restart, m.unknowns, &args);
    iterate(d, &m, change, residual_norm(d, &m), target);
}

void diffusion_step(const Flow *f, Diffusion *d, View field, View change, int holds, double dt) {
    const Helmholtz m = helmholtz_of(f, holds, diffusion_number(f, holds, dt));
    const DiffuseArgs args = {f->grid, .x = change, .to = field};
    diffusion_add(f, change, field, holds, dt);
    solve(d, &m, change);
    LAUNCH(f->e, diffuse_finish, m.unknowns, &args);
}

void diffusion_step_scalars(const Flow *f, Diffusion *d, double dt) {
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (f->carries[s] && flow_diffusivity(f, HOLDS_SCALAR + s) > 0) {
            array_clear(f->e, field_array(&f->grid, f->spare[0]));
            diffusion_step(f, d, f->scalar[s], f->spare[0], HOLDS_SCALAR + s, dt);
            contact_extend(f, f->scalar[s]);
            ghosts_fill(f, f->scalar[s], HOLDS_SCALAR + s);
        }
}

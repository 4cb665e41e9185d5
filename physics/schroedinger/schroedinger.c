#include "physics/schroedinger/schroedinger.h"

#include "physics/diagnostics/surface_forces.h"
#include "physics/evaluate.h"
#include "physics/schroedinger/schroedinger_kernels.h"

static WaveArgs wave_args(Schroedinger *s, double dt) {
    const Domain *d = &s->flow.domain;
    const double hbar = d->scene->fluid.hbar;
    return (WaveArgs){d->grid,
                      {s->psi[0].view, s->psi[1].view},
                      velocity_write(&s->flow.u),
                      s->poisson.values.view,
                      s->flow.pressure,
                      .unit = (Real)(hbar / d->h),
                      .inverse_dt = (Real)(d->h / dt),
                      .dispersion = (Real)(hbar * dt * pow(2 * M_PI / d->h, 2) / 2),
                      .left = -1};
}

/* Launches the first column by itself, since its neighbour is the last. The rest has unit stride.
 */
static void launch_wrapped(const Domain *d, void (*launch)(Engine *, Box, const WaveArgs *),
                           WaveArgs args) {
    Box first = grid_cells(&d->grid), rest = first;
    first.high[0] = rest.low[0] = 1;
    launch(d->e, rest, &args);
    args.left = d->grid.n[0] - 1;
    launch(d->e, first, &args);
}

static void evolve(Schroedinger *s, const WaveArgs *args) {
    Engine *e = s->flow.domain.e;
    engine_charge(e, WISP_PHASE_FFT);
    for (int part = 0; part < 2; part++)
        fft_forward(e, &s->fft, s->psi[part], s->psi[part]);
    engine_charge(e, WISP_PHASE_ADVECT);
    LAUNCH(e, wave_evolve, grid_cells(&args->grid), args);
    engine_charge(e, WISP_PHASE_FFT);
    for (int part = 0; part < 2; part++)
        fft_inverse(e, &s->fft, s->psi[part], s->psi[part]);
}

/* Solves ∇²q = div u. */
static void find_potential(Schroedinger *s, const WaveArgs *args, Scalar squares) {
    const Domain *d = &s->flow.domain;
    velocity_read(d, &s->flow.u, GHOSTS_FOR_DIVERGENCE);
    REDUCE(d->e, squares, wave_divergence, grid_cells(&d->grid), args);
    spectral_poisson_solve(d->e, &s->poisson);
}

static void require_resolved(const Domain *d, Vec3 velocity, double t) {
    const double speed = (double)real_max(real_max(real_abs(velocity.x), real_abs(velocity.y)),
                                          real_abs(velocity.z)),
                 hbar = d->scene->fluid.hbar, most = M_PI * hbar / d->h;
    if (speed > most * (1 + 1e-6))
        error_set(d->fault, WISP_BAD_INPUT,
                  "at t = %g an emitter or obstacle has a speed of %.4g, above πħ/h = %.4g; "
                  "fluid.hbar = %.3g or --resolution=%.0f would carry it",
                  t, speed, most, 1.01 * hbar * speed / most,
                  ceil(d->scene->domain.resolution * speed / most));
}

static Vec3 pivot_of(const Body *body) {
    return vec3_from(body->pivot);
}

/* Sets ψ to the plane wave exp(i (U·x − |U|² t/2) / ħ) inside a body, which gives it the velocity
 * U. */
static void apply_constraint(Schroedinger *s, WaveArgs args, Constraint *c, const Body *body,
                             Vec3 velocity, double t) {
    const Domain *d = &s->flow.domain;
    require_resolved(d, velocity, t);
    args.shape = body_at(d, body, t);
    args.wave = vec3_scaled(velocity, 1 / args.unit);
    args.pivot = pivot_of(body);
    if (t == 0)
        c->phase = (double)vec3_dot(args.wave, args.pivot);
    c->phase -= pow((double)vec3_length(velocity), 2) * s->last_dt / (2 * d->scene->fluid.hbar);
    args.phase = (Real)fmod(c->phase, 2 * M_PI);
    const Images images = body_images(d, body, &args.shape, 2);
    Box box = box_of(0, 0, 0);
    FOR_IMAGES (image, images) {
        const Box near = body_box(d, body, image, 2);
        args.shape = *image;
        LAUNCH(d->e, wave_constrain, box_intersection(near, grid_cells(&d->grid)), &args);
        box = box_union(box, near);
    }
    FOR_AXES (axis, &d->grid)
        box.low[axis] = box.high[axis] > d->grid.n[axis] ? 0 : box.low[axis]; /* round the side */
    REDUCE(d->e, c->impulse, wave_update_velocity, box_intersection(box, grid_cells(&d->grid)),
           &args);
}

static bool is_nozzle(const Emitter *emitter, double t) {
    return emitter_is_fan(emitter) && emitter_is_on(emitter, t);
}

static bool has_constraints(const Flow *f, double t) {
    bool constrains = f->obstacles.count > 0;
    for (int n = 0; n < emitters_count(&f->emitters); n++)
        constrains |= is_nozzle(emitters_at(&f->emitters, n), t);
    return constrains;
}

static Constraint *obstacle_constraint(Schroedinger *s, int index) {
    return &s->constraints[s->flow.domain.scene->emitters.count + 1 + index];
}

static void apply_constraints(Schroedinger *s, const WaveArgs *args, double t) {
    const Flow *f = &s->flow;
    const Domain *d = &f->domain;
    for (int n = 0; n < emitters_count(&f->emitters); n++) {
        const Emitter *emitter = emitters_at(&f->emitters, n);
        if (is_nozzle(emitter, t))
            apply_constraint(s, *args, &s->constraints[n], &f->emitters.bodies[n],
                             vector_at_time(d, &emitter->velocity, t), t);
    }
    for (int n = 0; n < f->obstacles.count; n++)
        apply_constraint(s, *args, obstacle_constraint(s, n), &f->obstacles.bodies[n],
                         f->obstacles.now[n].velocity, t);
}

/* The solve is direct, so it leaves only the rounding of an angle. That level counts as converged.
 */
static Projection check_projection(Schroedinger *s, const WaveArgs *args) {
    const Domain *d = &s->flow.domain;
    REDUCE(d->e, d->result, wave_divergence, grid_cells(&d->grid), args);
    const double after = sqrt(scalar_read(d->e, d->result)),
                 before = sqrt(scalar_read(d->e, s->divergence_before));
    const double rounding = 100 * (double)REAL_EPSILON * sqrt((double)s->poisson.values.count);
    return (Projection){.divergence_before =
                            isfinite(after) ? before * (double)args->unit : (double)NAN,
                        .converged = after <= fmax(rounding, d->scene->solver.tolerance * before)};
}

/* Normalises ψ, projects, applies the constraints, and projects again. The gauge transformation of
 * the first projection is applied together with the second's. */
static Projection constrain(Schroedinger *s, const WaveArgs *args, double t, bool constrains) {
    const Domain *d = &s->flow.domain;
    engine_charge(d->e, WISP_PHASE_PROJECT);
    launch_wrapped(d, wave_velocity_launch, *args);
    find_potential(s, args, s->divergence_before);
    if (constrains && has_constraints(&s->flow, t)) {
        engine_charge(d->e, WISP_PHASE_EMIT);
        apply_constraints(s, args, t);
        engine_charge(d->e, WISP_PHASE_PROJECT);
        find_potential(s, args, s->divergence_before);
    }
    launch_wrapped(d, wave_gauge_launch, *args);
    velocity_write(&s->flow.u);
    velocity_read(d, &s->flow.u, GHOSTS_FOR_ADVECTION);
    return check_projection(s, args);
}

/* A stir that has moved on constrains another part of the same wave. */
static void follow_stir(Schroedinger *s, const WaveArgs *args) {
    const Domain *d = &s->flow.domain;
    const int index = d->scene->emitters.count;
    const Vec3 pivot = pivot_of(&s->flow.emitters.bodies[index]);
    const Vec3 wave =
        vec3_scaled(vector_at_time(d, &s->flow.emitters.stir.velocity, 0), 1 / args->unit);
    s->constraints[index].phase += (double)vec3_dot(wave, vec3_minus(pivot, s->stirred_at));
    s->stirred_at = pivot;
}

static Projection step(Flow *f, double t, double dt, SpeedBounds speeds) {
    (void)speeds;
    Schroedinger *s = (Schroedinger *)f;
    const WaveArgs args = wave_args(s, dt);
    s->last_dt = dt;
    if (f->obstacles.move)
        obstacles_place(&f->domain, &f->obstacles, t + dt);
    if (f->emitters.is_stirring)
        follow_stir(s, &args);
    evolve(s, &args);
    return constrain(s, &args, t + dt, true);
}

static void add_stream_and_rings(const Domain *d, WaveArgs args) {
    args.wave = vec3_scaled(vector_at_time(d, &d->scene->initial.velocity, 0), 1 / args.unit);
    LAUNCH(d->e, wave_start, grid_cells(&d->grid), &args);
    for (int n = 0; n < d->scene->initial.rings.count; n++) {
        const Ring *ring = scene_ring(d->scene, n);
        const double length = hypot(hypot(ring->normal[0], ring->normal[1]), ring->normal[2]);
        for (int axis = 0; axis < 3; axis++) {
            args.shape.p =
                vec3_with(args.shape.p, axis, (Real)domain_to_cells(d, ring->center, axis));
            args.shape.q = vec3_with(args.shape.q, axis, (Real)(ring->normal[axis] / length));
        }
        args.shape.radius = (Real)(ring->radius / d->h);
        LAUNCH(d->e, wave_add_ring, grid_cells(&d->grid), &args);
    }
}

static void allocate(Schroedinger *s) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    const int count = d->scene->emitters.count + 1 + d->scene->obstacles.count;
    f->pressure = domain_zeros(d, &f->pool);
    for (int part = 0; part < 2; part++)
        s->psi[part] = pool_keep(
            d->e, &f->pool, array_new(d->e, box_points(grid_cells(&d->grid)), sizeof(Complex)));
    s->fft = pool_fft(d->e, &f->pool, FFT_COMPLEX, d->grid.n);
    s->poisson = spectral_poisson_create(d->e, &f->pool, d->grid.n);
    s->divergence_before = pool_scalar(d->e, &f->pool);
    s->constraints = pool_host(d->e, &f->pool, count * (int64_t)sizeof *s->constraints, NULL);
    for (int n = 0; s->constraints && n < count; n++)
        s->constraints[n].impulse = pool_scalar(d->e, &f->pool);
}

/* The projection partly undoes a constraint, so the constraints take several rounds to settle. */
static Projection start(Flow *f) {
    enum { ROUNDS = 10 };
    Schroedinger *s = (Schroedinger *)f;
    const Domain *d = &f->domain;
    allocate(s);
    if (!domain_ok(d))
        return (Projection){0};
    const WaveArgs args = wave_args(s, 1 / d->scene->time.fps);
    add_stream_and_rings(d, args);
    Projection projection = constrain(s, &args, 0, false);
    for (int round = 0; round < ROUNDS && has_constraints(f, 0); round++)
        projection = constrain(s, &args, 0, true);
    domain_clear(d, f->pressure); /* those rounds found an impulse, and not a pressure */
    return projection;
}

/* The momentum that each obstacle took from the flow in the last step, divided by dt. */
static void measure_forces(Flow *f, View pressure, double t) {
    (void)pressure;
    Schroedinger *s = (Schroedinger *)f;
    const Domain *d = &f->domain;
    const double factor = t > 0 ? -pow(d->h, grid_dimensions(&d->grid)) / s->last_dt : 0;
    for (int n = 0; n < f->obstacles.count; n++)
        force_download(d->e, f->forces[n], obstacle_constraint(s, n)->impulse, factor);
}

static void serialize_constraint(Serializer *serializer, Constraint *c, const char *list,
                                 int index) {
    ShortText group;
    text_format(group.text, sizeof group.text, "wave/%s/%d", list, index);
    serialize_doubles(serializer, serializer_path(group.text, "phase").text, &c->phase, 1);
    WideVec3 sum;
    scalar_download(serializer->e, &sum, c->impulse, sizeof sum);
    double impulse[3] = {sum.x, sum.y, sum.z};
    serialize_doubles(serializer, serializer_path(group.text, "impulse").text, impulse, 3);
    sum = wide_vec3((Wide)impulse[0], (Wide)impulse[1], (Wide)impulse[2]);
    if (serializer_has_restored(serializer))
        scalar_upload(serializer->e, c->impulse, &sum, sizeof sum);
}

/* The density is not state: it is deposited from the particles. */
static void serialize(Flow *f, Serializer *serializer, double t) {
    (void)t;
    Schroedinger *s = (Schroedinger *)f;
    const Domain *d = &f->domain;
    serialize_cells(serializer, "wave/psi1", &d->grid, s->psi[0]);
    serialize_cells(serializer, "wave/psi2", &d->grid, s->psi[1]);
    serialize_doubles(serializer, "wave/last_dt", &s->last_dt, 1);
    for (int n = 0; n < d->scene->emitters.count; n++)
        serialize_constraint(serializer, &s->constraints[n], "emitters", n);
    for (int n = 0; n < f->obstacles.count; n++)
        serialize_constraint(serializer, obstacle_constraint(s, n), "obstacles", n);
    serialize_doubles(serializer, "wave/stir/phase",
                      &s->constraints[d->scene->emitters.count].phase, 1);
    double at[3] = {(double)s->stirred_at.x, (double)s->stirred_at.y, (double)s->stirred_at.z};
    serialize_doubles(serializer, "wave/stir/pivot", at, 3);
    s->stirred_at = vec3_of((Real)at[0], (Real)at[1], (Real)at[2]);
}

/* The pressure's field; and for each cell ψ, q and half a complex spectrum. */
static int scratch_fields(const Scene *scene) {
    (void)scene;
    return 4;
}

static double storage(const Scene *scene, const WispGrid *grid) {
    (void)scene;
    const double lines = (double)grid->cells[1] * (double)grid->cells[2];
    return field_storage(grid->cells, grid->dimensions) + (6 * (double)grid->cells[0] + 2) * lines;
}

/* Half of πħ/h, the speed at which a wave aliases to one that goes the other way. */
static double max_stir_speed(const Scene *scene) {
    return M_PI * scene->fluid.hbar / scene->grid.spacing / 2;
}

/* Its step is exact for any dt, so the high speeds in vortex cores need no default_step. */
const Model schroedinger_model = {.size = sizeof(Schroedinger),
                                  .is_made_of_particles = true,
                                  .whole_grid_need = "the Fourier transforms of 'schroedinger'",
                                  .scratch_fields = scratch_fields,
                                  .storage = storage,
                                  .max_stir_speed = max_stir_speed,
                                  .start = start,
                                  .step = step,
                                  .measure_forces = measure_forces,
                                  .serialize = serialize};

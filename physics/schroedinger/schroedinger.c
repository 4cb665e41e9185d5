#include "physics/schroedinger/schroedinger.h"

#include "physics/boundary/boundary_conditions.h"
#include "physics/schroedinger/schroedinger_kernels.h"
#include "physics/smoke/emitters.h"

static WaveArgs wave_args(const Schroedinger *s, double dt) {
    const Flow *f = &s->world.flow;
    const double hbar = f->scene->fluid.hbar;
    return (WaveArgs){f->grid,
                      {s->psi[0].view, s->psi[1].view},
                      f->u,
                      s->poisson.values.view,
                      s->world.pressure,
                      .unit = (Real)(hbar / f->h),
                      .inverse_dt = (Real)(f->h / dt),
                      .dispersion = (Real)(hbar * dt * pow(2 * M_PI / f->h, 2) / 2),
                      .left = -1};
}

/* The first column by itself, since its neighbour is the last; the rest then has unit stride. */
static void launch_wrapped(const Flow *f, void (*launch)(Engine *, Box, const WaveArgs *),
                           WaveArgs args) {
    Box first = grid_cells(&f->grid), rest = first;
    first.high[0] = rest.low[0] = 1;
    launch(f->e, rest, &args);
    args.left = f->grid.n[0] - 1;
    launch(f->e, first, &args);
}

static void evolve(const Schroedinger *s, const WaveArgs *args) {
    Engine *e = s->world.flow.e;
    engine_charge(e, WISP_PHASE_FFT);
    for (int part = 0; part < 2; part++)
        fft_forward(e, &s->fft, s->psi[part], s->psi[part]);
    engine_charge(e, WISP_PHASE_ADVECT);
    LAUNCH(e, wave_evolve, grid_cells(&args->grid), args);
    engine_charge(e, WISP_PHASE_FFT);
    for (int part = 0; part < 2; part++)
        fft_inverse(e, &s->fft, s->psi[part], s->psi[part]);
}

/* The q with ∇²q = div u. */
static void find_potential(const Schroedinger *s, const WaveArgs *args, Scalar squares) {
    const Flow *f = &s->world.flow;
    ghosts_close_walls(f);
    REDUCE(f->e, squares, wave_divergence, grid_cells(&f->grid), args);
    spectral_solve(f->e, &s->poisson);
}

static void require_carried(const Flow *f, Vec3 velocity, double t) {
    const double speed = (double)real_max(real_max(real_abs(velocity.x), real_abs(velocity.y)),
                                          real_abs(velocity.z)),
                 hbar = f->scene->fluid.hbar, most = M_PI * hbar / f->h;
    if (speed > most * (1 + 1e-6))
        error_set(f->fault, WISP_BAD_INPUT,
                  "at t = %g an emitter or obstacle has a speed of %.4g, above πħ/h = %.4g; "
                  "fluid.hbar = %.3g or --resolution=%.0f would carry it",
                  t, speed, most, 1.01 * hbar * speed / most,
                  ceil(f->scene->domain.resolution * speed / most));
}

static Vec3 pivot_of(const Body *body) {
    return vec3_of((Real)body->pivot[0], (Real)body->pivot[1], (Real)body->pivot[2]);
}

/* The plane wave exp(i (U·x − |U|² t/2) / ħ), inside a body. */
static void hold(const Schroedinger *s, WaveArgs args, Hold *h, const Body *body, Vec3 velocity,
                 double t) {
    const Flow *f = &s->world.flow;
    require_carried(f, velocity, t);
    args.shape = body_at(f, body, t);
    args.wave = vec3_scaled(velocity, 1 / args.unit);
    args.pivot = pivot_of(body);
    if (t == 0)
        h->phase = (double)vec3_dot(args.wave, args.pivot);
    h->phase -= pow((double)vec3_length(velocity), 2) * s->last_dt / (2 * f->scene->fluid.hbar);
    args.phase = (Real)fmod(h->phase, 2 * M_PI);
    Box box = body_box(f, body, &args.shape, 2);
    LAUNCH(f->e, wave_hold, box_within(box, grid_cells(&f->grid)), &args);
    FOR_AXES (axis, &f->grid)
        box.low[axis] = box.high[axis] > f->grid.n[axis] ? 0 : box.low[axis]; /* round the side */
    REDUCE(f->e, h->impulse, wave_retake, box_within(box, grid_cells(&f->grid)), &args);
}

static bool is_nozzle(const Emitter *emitter, double t) {
    return quantity_is_set(quantity_along(&emitter->velocity, 0)) && emitter_is_on(emitter, t);
}

static bool any_holds(const Flow *f, double t) {
    bool holds = f->scene->obstacles.count > 0;
    for (int n = 0; n < flow_emitters(f); n++)
        holds |= is_nozzle(flow_emitter(f, n), t);
    return holds;
}

static Hold *obstacle_hold(const Schroedinger *s, int index) {
    return &s->holds[s->world.flow.scene->emitters.count + 1 + index];
}

static void hold_all(const Schroedinger *s, const WaveArgs *args, double t) {
    const World *w = &s->world;
    const Flow *f = &w->flow;
    for (int n = 0; n < flow_emitters(f); n++) {
        const Emitter *emitter = flow_emitter(f, n);
        if (is_nozzle(emitter, t))
            hold(s, *args, &s->holds[n], &w->emitters[n], flow_vector_at(f, &emitter->velocity, t),
                 t);
    }
    for (int n = 0; n < w->obstacles.count; n++)
        hold(s, *args, obstacle_hold(s, n), &w->obstacles.bodies[n], w->obstacles.now[n].velocity,
             t);
}

/* The solve is direct, so it leaves only the rounding of an angle, which may be all that there was.
 */
static Projection judge(const Schroedinger *s, const WaveArgs *args) {
    const Flow *f = &s->world.flow;
    REDUCE(f->e, f->result, wave_divergence, grid_cells(&f->grid), args);
    const double after = sqrt(scalar_read(f->e, f->result)),
                 before = sqrt(scalar_read(f->e, s->before));
    const double rounding = 100 * (double)REAL_EPSILON * sqrt((double)s->poisson.values.count);
    return (Projection){.before = isfinite(after) ? before * (double)args->unit : (double)NAN,
                        .converged = after <= fmax(rounding, f->scene->solver.tolerance * before)};
}

/* Normalises, projects, holds and projects again. The first gauge is applied only with the second.
 */
static Projection constrain(const Schroedinger *s, const WaveArgs *args, double t, bool holds) {
    const Flow *f = &s->world.flow;
    engine_charge(f->e, WISP_PHASE_PROJECT);
    launch_wrapped(f, wave_velocity_launch, *args);
    find_potential(s, args, s->before);
    if (holds && any_holds(f, t)) {
        engine_charge(f->e, WISP_PHASE_EMIT);
        hold_all(s, args, t);
        engine_charge(f->e, WISP_PHASE_PROJECT);
        find_potential(s, args, s->before);
    }
    launch_wrapped(f, wave_gauge_launch, *args);
    ghosts_fill_velocity(f);
    return judge(s, args);
}

/* A stir that has moved on holds another part of the same wave. */
static void follow_stir(Schroedinger *s, const WaveArgs *args) {
    const Flow *f = &s->world.flow;
    const int index = f->scene->emitters.count;
    const Vec3 pivot = pivot_of(&s->world.emitters[index]);
    const Vec3 wave = vec3_scaled(flow_vector_at(f, &f->stir->velocity, 0), 1 / args->unit);
    s->holds[index].phase += (double)vec3_dot(wave, vec3_minus(pivot, s->stirred_at));
    s->stirred_at = pivot;
}

static Projection step(World *w, double t, double dt) {
    Schroedinger *s = (Schroedinger *)w;
    const WaveArgs args = wave_args(s, dt);
    s->last_dt = dt;
    if (w->obstacles.move)
        obstacles_place(&w->flow, &w->obstacles, t + dt);
    if (w->flow.stir)
        follow_stir(s, &args);
    evolve(s, &args);
    return constrain(s, &args, t + dt, true);
}

static void add_stream_and_rings(const Flow *f, WaveArgs args) {
    args.wave = vec3_scaled(flow_vector_at(f, &f->scene->initial.velocity, 0), 1 / args.unit);
    LAUNCH(f->e, wave_start, grid_cells(&f->grid), &args);
    for (int n = 0; n < f->scene->initial.rings.count; n++) {
        const Ring *ring = scene_ring(f->scene, n);
        const double length = hypot(hypot(ring->normal[0], ring->normal[1]), ring->normal[2]);
        for (int axis = 0; axis < 3; axis++) {
            args.shape.p = vec3_with(args.shape.p, axis, (Real)flow_cells(f, ring->center, axis));
            args.shape.q = vec3_with(args.shape.q, axis, (Real)(ring->normal[axis] / length));
        }
        args.shape.radius = (Real)(ring->radius / f->h);
        LAUNCH(f->e, wave_add_ring, grid_cells(&f->grid), &args);
    }
}

static void allocate(Schroedinger *s) {
    World *w = &s->world;
    const Flow *f = &w->flow;
    const int holds = f->scene->emitters.count + 1 + f->scene->obstacles.count;
    w->pressure = field_zeros(f->e, &w->pool, &f->grid);
    for (int part = 0; part < 2; part++)
        s->psi[part] = pool_keep(
            f->e, &w->pool, array_new(f->e, box_points(grid_cells(&f->grid)), sizeof(Complex)));
    s->fft = pool_fft(f->e, &w->pool, FFT_COMPLEX, f->grid.n);
    s->poisson = spectral_create(f->e, &w->pool, f->grid.n);
    s->before = pool_scalar(f->e, &w->pool);
    s->holds = pool_host(f->e, &w->pool, holds * (int64_t)sizeof *s->holds, NULL);
    for (int n = 0; s->holds && n < holds; n++)
        s->holds[n].impulse = pool_scalar(f->e, &w->pool);
}

/* A hold is soft, so it takes some rounds to set in. */
static Projection start(World *w) {
    enum { ROUNDS = 10 };
    Schroedinger *s = (Schroedinger *)w;
    const Flow *f = &w->flow;
    w->flow.solids_are_soft = true;
    allocate(s);
    if (!flow_is_sound(f))
        return (Projection){0};
    const WaveArgs args = wave_args(s, 1 / f->scene->time.fps);
    add_stream_and_rings(f, args);
    Projection projection = constrain(s, &args, 0, false);
    for (int round = 0; round < ROUNDS && any_holds(f, 0); round++)
        projection = constrain(s, &args, 0, true);
    array_clear(f->e, field_array(&f->grid, w->pressure)); /* that was an impulse */
    return projection;
}

/* The momentum that each obstacle took from the flow in the last step, over its length. */
static void weigh(const World *w, View pressure, double t) {
    (void)pressure;
    const Schroedinger *s = (const Schroedinger *)w;
    const Flow *f = &w->flow;
    const double factor = t > 0 ? -pow(f->h, grid_dimensions(&f->grid)) / s->last_dt : 0;
    for (int n = 0; n < w->obstacles.count; n++)
        gauges_read_force(f, w->gauges.forces[n], obstacle_hold(s, n)->impulse, factor);
}

static void visit_hold(Visit *v, Hold *h, const char *list, int index) {
    Phrase group;
    text_format(group.text, sizeof group.text, "wave/%s/%d", list, index);
    visit_doubles(v, visit_name(group.text, "phase").text, &h->phase, 1);
    WideVec3 sum;
    scalar_download(v->e, &sum, h->impulse, sizeof sum);
    double impulse[3] = {sum.x, sum.y, sum.z};
    visit_doubles(v, visit_name(group.text, "impulse").text, impulse, 3);
    sum = wide_vec3((Wide)impulse[0], (Wide)impulse[1], (Wide)impulse[2]);
    if (visit_restores(v))
        scalar_upload(v->e, h->impulse, &sum, sizeof sum);
}

/* The density is not state: it is deposited from the particles. */
static void visit(World *w, Visit *v) {
    Schroedinger *s = (Schroedinger *)w;
    const Flow *f = &w->flow;
    visit_cells(v, "wave/psi1", &f->grid, s->psi[0]);
    visit_cells(v, "wave/psi2", &f->grid, s->psi[1]);
    visit_doubles(v, "wave/last_dt", &s->last_dt, 1);
    for (int n = 0; n < f->scene->emitters.count; n++)
        visit_hold(v, &s->holds[n], "emitters", n);
    for (int n = 0; n < w->obstacles.count; n++)
        visit_hold(v, obstacle_hold(s, n), "obstacles", n);
    visit_doubles(v, "wave/stir/phase", &s->holds[f->scene->emitters.count].phase, 1);
    double at[3] = {(double)s->stirred_at.x, (double)s->stirred_at.y, (double)s->stirred_at.z};
    visit_doubles(v, "wave/stir/pivot", at, 3);
    s->stirred_at = vec3_of((Real)at[0], (Real)at[1], (Real)at[2]);
}

/* The pressure's field; and for each cell ψ, q and half a complex spectrum. */
static double storage(const Scene *scene, const WispGrid *grid) {
    (void)scene;
    const double lines = (double)grid->cells[1] * (double)grid->cells[2];
    return field_storage(grid->cells, grid->dimensions) + (6 * (double)grid->cells[0] + 2) * lines;
}

/* The evolution is exact for any step, and the speed in a vortex's core means nothing for it. */
static double usual_cfl(const Scene *scene) {
    (void)scene;
    return (double)INFINITY;
}

/* Half of πħ/h, at which a wave looks like one that goes the other way. */
static double fastest_stir(const Scene *scene) {
    return M_PI * scene->fluid.hbar / scene->grid.spacing / 2;
}

const Model schroedinger_model = {
    sizeof(Schroedinger), true, storage, usual_cfl, fastest_stir, start, step, NULL, weigh, visit};

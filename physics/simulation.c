#include "physics/simulation.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/fields.h"
#include "base/text.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/field_import.h"
#include "physics/memory_estimate.h"
#include "physics/particles/particles.h"
#include "physics/schroedinger/schroedinger.h"
#include "physics/smoke/smoke.h"
#include "physics/smoke/stir.h"
#include "physics/time_step.h"

/* A frame that needs more steps than this is taken for a blow-up. */
static const double MAX_STEPS_PER_FRAME = 1e6;

struct Simulation {
    Engine *e;
    const Scene *scene;
    const Model *model;
    World *world; /* the start of the model's state */
    Particles particles;
    bool is_deposited; /* whether the density is that of the particles as they are */
    bool was_stirred;
    WispStir stir; /* the last that was asked for */
    WispProgress progress;
    double step_end; /* of the last step, which may be a rounding away from its frame's time */
    int frame_steps, frame_iterations;
    double frame_divergence; /* the worst ratio of those that have been measured */
    double unmeasured;       /* Projection.before of one whose ratio is still due, or NaN */
    VelocityNorms norms;
    bool has_norms; /* whether they are those of the velocity as it is */
    DiffusionMisses diffusion_misses;
    WispError error;
};

static const Model *model_of(const Scene *scene) {
    return scene->model == MODEL_SCHROEDINGER ? &schroedinger_model : &smoke_model;
}

bool simulation_fits(Engine *e, const Scene *scene, Footprint *footprint, WispError *error) {
    return footprint_fits(model_of(scene), scene, engine_free_bytes(e), footprint, error) &&
           error_pass(error, engine_error(e));
}

static bool is_sound(Simulation *s, WispError *error) {
    error_pass(&s->error, engine_error(s->e));
    error_pass(&s->error, &s->world->fault);
    return error_pass(error, &s->error);
}

static void blow_up(Simulation *s, int64_t frame, const char *symptom) {
    if (flow_is_sound(&s->world->flow))
        error_set(&s->error, WISP_FAILED,
                  "the simulation blew up in frame %lld: %s; look for a huge buoyancy, force, "
                  "vorticity, rate or velocity, or take shorter steps",
                  (long long)frame, symptom);
}

static void require_finite(Simulation *s, int64_t frame, const char *name, double value) {
    if (isfinite(value))
        return;
    char symptom[64];
    text_format(symptom, sizeof symptom, "the %s is no longer finite", name);
    blow_up(s, frame, symptom);
}

static void judge(Simulation *s, int64_t frame, Projection projection) {
    require_finite(s, frame, "velocity", projection.before);
    s->has_norms = false;
    s->progress.missed_projections += !projection.converged;
    const int missed = projection.missed_diffusion;
    s->diffusion_misses.velocity += (missed & ((1 << HOLDS_SCALAR) - 1)) != 0;
    s->diffusion_misses.density += missed >> (HOLDS_SCALAR + WISP_DENSITY) & 1;
    s->diffusion_misses.temperature += missed >> (HOLDS_SCALAR + WISP_TEMPERATURE) & 1;
    if (projection.imbalance.rate != 0 && s->progress.unbalanced_projections++ == 0) {
        s->progress.imbalance = projection.imbalance.rate;
        memcpy(s->progress.imbalance_at, projection.imbalance.at, sizeof projection.imbalance.at);
    }
}

static void tally(Simulation *s, int64_t frame, Projection projection) {
    judge(s, frame, projection);
    s->unmeasured = projection.before;
    s->frame_iterations += projection.iterations;
}

/* Measured at most once for each velocity, and only when needed. The same pass gives the speed for
 * the next step's length and the divergence that the last projection left. */
static VelocityNorms velocity_norms(Simulation *s) {
    if (!s->has_norms)
        s->norms = flow_velocity_norms(&s->world->flow);
    s->has_norms = true;
    return s->norms;
}

/* Adds the last projection to the frame's divergence. Call it before the velocity changes. A
 * projection that measured no divergence has changed nothing. */
static void settle_divergence(Simulation *s) {
    if (isnan(s->unmeasured))
        return;
    const double after = velocity_norms(s).divergence, before = s->unmeasured;
    s->frame_divergence = fmax(s->frame_divergence, before > 0 ? after / before : after > 0);
    s->unmeasured = (double)NAN;
}

static Pace pace_ahead(Simulation *s, double t, double ahead) {
    return world_pace(s->world, velocity_norms(s).speed_bound, t, ahead);
}

static void watch_scalars(Simulation *s, int64_t frame) {
    for (int n = 0; n < SCALAR_FIELDS; n++)
        require_finite(s, frame, field_names[n], flow_integral(&s->world->flow, n));
}

Simulation *simulation_create(Engine *e, const Scene *scene, WispError *error) {
    if (!simulation_fits(e, scene, &(Footprint){0}, error))
        return NULL;
    Simulation *s = error_calloc(error, 1, sizeof *s);
    World *w = error_calloc(error, 1, model_of(scene)->size);
    if (!s || !w) {
        free(s);
        free(w);
        return NULL;
    }
    *s = (Simulation){e, scene, model_of(scene), .world = w};
    world_init(w, e, scene);
    tally(s, 0, s->model->start(w));
    s->particles = particles_create(w, s->model->is_made_of_particles);
    watch_scalars(s, 0);
    engine_charge(e, ENGINE_NO_TIMER);
    engine_collect_timers(e, (double[ENGINE_TIMERS]){0}); /* the start is part of no step */
    if (is_sound(s, error))
        return s;
    simulation_destroy(s);
    return NULL;
}

void simulation_destroy(Simulation *s) {
    if (!s)
        return;
    world_free(s->world);
    free(s->world);
    free(s);
}

/* A flow that stirring has made too fast for them gets more: its scene is not at fault. */
static double fixed_steps(Simulation *s, double t, double rest) {
    const int steps = int_max(s->scene->time.steps_per_frame - s->frame_steps, 1);
    if (!scene_is_conservative(s->scene))
        return steps;
    const double dt = rest / steps;
    const double cells = pace_ahead(s, t, dt).speed * dt / s->scene->grid.spacing;
    if (!(cells > CONSERVATIVE_CFL_LIMIT * (1 + 1e-5)))
        return steps;
    if (s->was_stirred)
        return ceil(steps * cells / CONSERVATIVE_CFL_LIMIT);
    error_set(&s->error, WISP_BAD_INPUT,
              "time.steps_per_frame: in frame %lld a step would cross %.3g cells, and conservative "
              "advection is stable up to %g; take at least %.0f steps, or use cfl",
              (long long)s->progress.frame + 1, cells, CONSERVATIVE_CFL_LIMIT,
              ceil(s->scene->time.steps_per_frame * cells / CONSERVATIVE_CFL_LIMIT));
    return steps;
}

static double paced_steps(Simulation *s, double t, double rest) {
    const double cfl =
        isnan(s->scene->time.cfl) ? s->model->usual_cfl(s->scene) : s->scene->time.cfl;
    if (isinf(cfl))
        return 1;
    const double wanted =
        rest / pace_longest_step(pace_ahead(s, t, rest), cfl * s->scene->grid.spacing);
    if (s->frame_steps == 0)
        s->progress.steps_wanted = fmax(s->progress.steps_wanted, wanted);
    return ceil(wanted - 1e-9);
}

/* Into how many equal steps the rest of the frame should be split, as the flow is now. */
static double steps_left(Simulation *s, double t, double rest) {
    const int fixed = s->scene->time.steps_per_frame;
    const double steps = fixed == SCENE_UNSET ? paced_steps(s, t, rest) : fixed_steps(s, t, rest);
    if (!(s->frame_steps + steps <= fmax(MAX_STEPS_PER_FRAME, fixed)))
        blow_up(s, s->progress.frame + 1, "it needs over a million steps to keep its cfl");
    return fmax(steps, 1);
}

/* Takes one step at least, and then stops at the deadline. Returns whether it reached `end`. */
static bool step_toward(Simulation *s, double end, double deadline) {
    double t = s->progress.time, steps;
    do {
        engine_charge(s->e, WISP_PHASE_MEASURE);
        settle_divergence(s);
        steps = steps_left(s, t, end - t);
        const double dt = (end - t) / steps;
        tally(s, s->progress.frame + 1, s->model->step(s->world, t, dt));
        particles_step(s->world, &s->particles, t, dt);
        s->is_deposited = false;
        s->frame_steps++;
        t += dt;
    } while (steps > 1 && is_sound(s, &(WispError){0}) && clock_seconds() < deadline);
    s->step_end = t;
    return !(steps > 1);
}

static void collect_timers(Simulation *s, double started) {
    double seconds[ENGINE_TIMERS] = {0};
    engine_charge(s->e, ENGINE_NO_TIMER);
    engine_collect_timers(s->e, seconds);
    for (int phase = 0; phase < WISP_PHASE_COUNT; phase++)
        s->progress.phase_seconds[phase] += seconds[phase];
    s->progress.seconds += clock_seconds() - started;
}

static void begin_frame(Simulation *s) {
    s->frame_steps = s->frame_iterations = 0;
    s->frame_divergence = 0;
    s->unmeasured = (double)NAN;
}

static void end_frame(Simulation *s) {
    s->progress.frame++;
    s->progress.time = scene_frame_time(s->scene, s->progress.frame);
    s->progress.steps += s->frame_steps;
    s->progress.pressure_iterations += s->frame_iterations;
}

bool simulation_advance_for(Simulation *s, double seconds, WispError *error) {
    if (!is_sound(s, error))
        return false;
    const double started = clock_seconds();
    const int64_t next = s->progress.frame + 1;
    if (!scene_is_mid_frame(s->scene, &s->progress))
        begin_frame(s);
    const bool is_whole = step_toward(s, scene_frame_time(s->scene, next), started + seconds);
    if (is_whole)
        stir_end(s->world);
    engine_charge(s->e, WISP_PHASE_MEASURE);
    watch_scalars(s, next);
    collect_timers(s, started);
    if (!is_sound(s, error))
        return false;
    if (is_whole)
        end_frame(s);
    else
        s->progress.time = s->step_end;
    return true;
}

/* Only when it is looked at. */
static void update_density(Simulation *s) {
    if (s->model->is_made_of_particles && !s->is_deposited)
        particles_deposit(s->world, &s->particles);
    s->is_deposited = true;
}

bool simulation_diagnose(Simulation *s, WispDiagnostics *diagnostics, WispError *error) {
    update_density(s);
    settle_divergence(s);
    *diagnostics = (WispDiagnostics){.time = s->progress.time,
                                     .steps = s->frame_steps,
                                     .divergence = s->frame_divergence,
                                     .pressure_iterations =
                                         (double)s->frame_iterations / int_max(s->frame_steps, 1)};
    flow_diagnose(&s->world->flow, diagnostics);
    const View pressure = world_pressure(s->world);
    s->model->weigh(s->world, pressure, s->progress.time);
    gauges_read(&s->world->flow, &s->world->gauges, pressure, diagnostics);
    require_finite(s, s->progress.frame, "kinetic energy", diagnostics->kinetic_energy);
    require_finite(s, s->progress.frame, "enstrophy", diagnostics->enstrophy);
    return is_sound(s, error);
}

double simulation_divergence_rate(Simulation *s) {
    const double rate = velocity_norms(s).divergence_rate;
    return is_sound(s, &(WispError){0}) ? rate : (double)NAN;
}

bool simulation_read(Simulation *s, WispField field, void *to, WispError *error) {
    if (field == WISP_DENSITY)
        update_density(s);
    world_read(s->world, field, to);
    return is_sound(s, error);
}

bool simulation_write(Simulation *s, WispField field, const void *from, WispError *error) {
    if (!s->model->write)
        return error_set(error, WISP_BAD_INPUT,
                         "this model's fields follow from its wave and its particles, and cannot "
                         "be set; those of 'model: smoke' can");
    if (!is_sound(s, error) || !intake_check(&s->world->flow, field, from, error))
        return false;
    settle_divergence(s);
    judge(s, s->progress.frame, s->model->write(s->world, field, from, s->progress.time));
    return is_sound(s, error);
}

bool simulation_read_particles(Simulation *s, void *to, WispError *error) {
    particles_read(s->world, &s->particles, to);
    return is_sound(s, error);
}

bool simulation_show(Simulation *s, WispChannel channel, WispTarget to, WispSpan *span,
                     WispError *error) {
    Outlet outlet;
    if (span)
        *span = (WispSpan){0, 0};
    if (!is_sound(s, error) || !outlet_open(&outlet, s->e, to, s->world->staging, error))
        return false;
    if (channel == WISP_SHOW_DENSITY)
        update_density(s);
    if (channel == WISP_SHOW_PARTICLES)
        particles_show(s->world, &s->particles, &outlet);
    else
        world_show(s->world, channel, &outlet, span);
    outlet_close(&outlet);
    return is_sound(s, error);
}

bool simulation_stir(Simulation *s, const WispStir *stir, WispError *error) {
    if (!is_sound(s, error) || !stir_check(stir, error))
        return false;
    stir_begin(s->world, stir, s->model->fastest_stir(s->scene));
    s->stir = *stir;
    s->was_stirred |= s->world->flow.stir != NULL;
    return true;
}

static void visit_progress(Visit *v, WispProgress *p) {
    visit_count(v, "progress/frame", &p->frame);
    visit_doubles(v, "progress/time", &p->time, 1);
    visit_count(v, "progress/steps", &p->steps);
    visit_doubles(v, "progress/steps_wanted", &p->steps_wanted, 1);
    visit_count(v, "progress/pressure_iterations", &p->pressure_iterations);
    visit_count(v, "progress/missed_projections", &p->missed_projections);
    visit_count(v, "progress/unbalanced_projections", &p->unbalanced_projections);
    visit_doubles(v, "progress/imbalance", &p->imbalance, 1);
    visit_doubles(v, "progress/imbalance_at", p->imbalance_at, 3);
    visit_doubles(v, "clock/total", &p->seconds, 1);
    for (int phase = 0; phase < WISP_PHASE_COUNT; phase++)
        visit_doubles(v, visit_name("clock", phase_names[phase]).text, &p->phase_seconds[phase], 1);
}

/* Older checkpoints lack these. */
static void visit_diffusion_misses(Visit *v, DiffusionMisses *misses) {
    if (v->archive->restores && !visit_finds(v, "progress/missed_diffusion/velocity"))
        return;
    visit_count(v, "progress/missed_diffusion/velocity", &misses->velocity);
    visit_count(v, "progress/missed_diffusion/density", &misses->density);
    visit_count(v, "progress/missed_diffusion/temperature", &misses->temperature);
}

static void visit_stir(Simulation *s, Visit *v) {
    bool is_due = s->world->flow.stir != NULL;
    visit_flag(v, "stir/ever", &s->was_stirred);
    visit_flag(v, "stir/due", &is_due);
    if (!is_due)
        return;
    visit_doubles(v, "stir/from", s->stir.from, 3);
    visit_doubles(v, "stir/to", s->stir.to, 3);
    visit_doubles(v, "stir/radius", &s->stir.radius, 1);
    visit_doubles(v, "stir/velocity", s->stir.velocity, 3);
    visit_doubles(v, "stir/density", &s->stir.density, 1);
    if (visit_restores(v) && stir_check(&s->stir, &s->error))
        stir_begin(s->world, &s->stir, s->model->fastest_stir(s->scene));
}

bool simulation_visit(Simulation *s, const Archive *archive, WispError *error) {
    if (!is_sound(s, error))
        return false;
    Visit v = {s->e, archive, false};
    settle_divergence(s);
    visit_progress(&v, &s->progress);
    visit_diffusion_misses(&v, &s->diffusion_misses);
    visit_int(&v, "frame/steps", &s->frame_steps);
    visit_int(&v, "frame/pressure_iterations", &s->frame_iterations);
    visit_doubles(&v, "frame/divergence", &s->frame_divergence, 1);
    visit_doubles(&v, "frame/step_end", &s->step_end, 1);
    world_visit(s->world, &v, s->step_end);
    s->model->visit(s->world, &v);
    particles_visit(s->world, &s->particles, &v);
    visit_stir(s, &v);
    s->is_deposited &= !archive->restores;
    s->has_norms &= !archive->restores;
    return is_sound(s, error) && !v.failed;
}

DiffusionMisses simulation_diffusion_misses(const Simulation *s) {
    return s->diffusion_misses;
}

WispProgress simulation_progress(const Simulation *s) {
    WispProgress progress = s->progress;
    progress.peak_memory_bytes = engine_usage(s->e).peak_bytes;
    return progress;
}

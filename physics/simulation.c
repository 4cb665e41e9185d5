#include "physics/simulation.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/fields.h"
#include "base/text.h"
#include "engine/recording.h"
#include "engine/runtime/runtime.h"
#include "physics/detail/detail.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/field_import.h"
#include "physics/flow_measures.h"
#include "physics/memory_estimate.h"
#include "physics/particles/particles.h"
#include "physics/schroedinger/schroedinger.h"
#include "physics/smoke/smoke.h"
#include "physics/smoke/stir.h"
#include "physics/statistics.h"
#include "physics/time_step.h"

/* A frame that needs more steps than this is taken for a blow-up. */
static const double MAX_STEPS_PER_FRAME = 1e6;

struct Simulation {
    Engine *e;
    const Scene *scene, *first_scene;
    const Model *model;
    Flow *flow; /* the first member of the model's state */
    Recording step;
    Particles particles;
    Statistics statistics;
    Detail *detail;    /* NULL if the scene has none */
    bool is_deposited; /* whether the density is that of the particles as they are */
    bool was_stirred;
    WispStir stir; /* the last that was asked for */
    WispProgress progress;
    double step_end; /* of the last step; it may differ from its frame's time by rounding */
    int frame_steps, frame_iterations;
    double frame_divergence;  /* the worst ratio of those that have been measured */
    double divergence_before; /* of the last projection until its ratio is measured, then NaN */
    VelocityNorms norms;
    bool has_norms; /* whether they are those of the velocity as it is */
    WispError error;
};

static const Model *model_of(const Scene *scene) {
    return scene->model == MODEL_SCHROEDINGER ? &schroedinger_model : &smoke_model;
}

bool simulation_fits(Engine *e, const Scene *scene, MemoryEstimate *estimate, WispError *error) {
    const Model *model = model_of(scene);
    const int64_t free_bytes = ranks_free_bytes(e);
    const Grid grid =
        grid_distributed(e, field_grid(scene->grid.cells, scene->grid.dimensions), FIELD_GHOSTS);
    WispError cause = *engine_error(e);
    const bool is_refused = model->whole_grid_need && grid_is_distributed(&grid);
    if (is_refused)
        error_set(&cause, WISP_BAD_INPUT,
                  "%s need the whole grid on one rank; start it without mpirun or srun",
                  model->whole_grid_need);
    memory_estimate(model, scene, engine_ranks(e), free_bytes, estimate, &cause);
    estimate->blames_model = is_refused;
    ranks_agree(e, &cause);
    return error_pass(error, &cause);
}

static bool has_failed(const Simulation *s) {
    return s->error.status != WISP_OK || !domain_ok(&s->flow->domain);
}

/* Collective. A call that communicates must end with it. */
static bool simulation_ok(Simulation *s, WispError *error) {
    error_pass(&s->error, engine_error(s->e));
    error_pass(&s->error, &s->flow->fault);
    ranks_agree(s->e, &s->error);
    return error_pass(error, &s->error);
}

static void blow_up(Simulation *s, int64_t frame, const char *symptom) {
    if (domain_ok(&s->flow->domain))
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

static void record_projection(Simulation *s, int64_t frame, Projection projection) {
    require_finite(s, frame, "velocity", projection.divergence_before);
    s->has_norms = false;
    s->progress.missed_projections += !projection.converged;
    if (projection.imbalance.rate != 0 && s->progress.unbalanced_projections++ == 0) {
        s->progress.imbalance = projection.imbalance.rate;
        memcpy(s->progress.imbalance_at, projection.imbalance.at, sizeof projection.imbalance.at);
    }
}

static void record_step(Simulation *s, int64_t frame, Projection projection) {
    record_projection(s, frame, projection);
    s->divergence_before = projection.divergence_before;
    s->frame_iterations += projection.iterations;
}

/* Measured at most once for each velocity, and only when needed. The same pass gives the speed for
 * the next step's length and the divergence that the last projection left. */
static VelocityNorms cached_norms(Simulation *s) {
    if (!s->has_norms)
        s->norms = flow_survey(&s->flow->domain, &s->flow->obstacles, &s->flow->u,
                               s->flow->source.rate, &s->flow->scalars);
    s->has_norms = true;
    return s->norms;
}

/* Takes the last projection's ratio into the frame's worst. Call it before the velocity changes. If
 * the divergence before was 0, the projection changed nothing, and the ratio is 0 or 1. */
static void measure_divergence(Simulation *s) {
    if (isnan(s->divergence_before))
        return;
    const double after = cached_norms(s).divergence, before = s->divergence_before;
    s->frame_divergence = fmax(s->frame_divergence, before > 0 ? after / before : after > 0);
    s->divergence_before = (double)NAN;
}

static MotionBounds bounds_ahead(Simulation *s, double t, double ahead) {
    return motion_bounds(s->flow, cached_norms(s).speeds.length, t, ahead);
}

static void require_finite_scalars(Simulation *s, int64_t frame) {
    cached_norms(s); /* which the next step needs, and which surveys them in the same wait */
    FOR_ACTIVE_SCALARS (q, &s->flow->scalars)
        require_finite(s, frame, q->name,
                       scalar_survey(&s->flow->domain, &s->flow->obstacles, q).high);
}

typedef struct {
    Simulation *s;
    double t, dt;
} Step;

static void take_step(Engine *e, const void *self) {
    const Step *step = self;
    Simulation *s = step->s;
    Flow *f = s->flow;
    (void)e;
    record_step(s, s->progress.frame + 1,
                s->model->step(f, step->t, step->dt, cached_norms(s).speeds));
    if (s->detail && !has_failed(s))
        detail_step(s->detail, step->t, step->dt, cached_norms(s).speeds.length);
    particles_step(&f->domain, &f->obstacles, &f->emitters, &s->particles, &f->u, f->previous,
                   step->t, step->dt);
}

Simulation *simulation_create(Engine *e, const Scene *scene, WispError *error) {
    if (!simulation_fits(e, scene, &(MemoryEstimate){0}, error))
        return NULL;
    Simulation *s = error_calloc(error, 1, sizeof *s);
    Flow *f = error_calloc(error, 1, model_of(scene)->size);
    WispError lack = s && f ? (WispError){0} : *error;
    if (!ranks_agree(e, &lack) || !s || !f) {
        error_pass(error, &lack);
        free(s);
        free(f);
        return NULL;
    }
    *s = (Simulation){e, scene, scene, model_of(scene), .flow = f};
    flow_init(f, e, scene, NULL, s->model->scratch_fields(scene));
    s->step = pool_recording(e, &f->pool, take_step);
    record_step(s, 0, s->model->start(f));
    s->particles =
        particles_create(&f->domain, &f->obstacles, &f->pool, s->model->is_made_of_particles);
    statistics_init(&f->domain, &f->pool, &s->statistics);
    s->detail = detail_create(f);
    require_finite_scalars(s, 0);
    engine_charge(e, ENGINE_NO_TIMER);
    engine_collect_timers(e, (double[ENGINE_TIMERS]){0}); /* discards the time of the setup */
    if (simulation_ok(s, error))
        return s;
    simulation_destroy(s);
    return NULL;
}

void simulation_destroy(Simulation *s) {
    if (!s)
        return;
    flow_free(s->flow);
    free(s->flow);
    free(s);
}

/* A frame over the scene's steps_per_frame. If the flux form needs shorter steps, that is an error
 * of the scene, unless a stir has sped the flow up. */
static double fixed_step(Simulation *s, double t, double span) {
    const int steps = s->scene->time.steps_per_frame;
    const double dt = 1 / s->scene->time.fps / steps;
    if (!scene_has_flux_form(s->scene))
        return dt;
    const double cells = bounds_ahead(s, t, fmin(dt, span)).speed * dt / s->scene->grid.spacing;
    if (!(cells > CONSERVATIVE_CFL_LIMIT * (1 + 1e-5)))
        return dt;
    if (s->was_stirred)
        return dt * CONSERVATIVE_CFL_LIMIT / cells;
    error_set(&s->error, WISP_BAD_INPUT,
              "time.steps_per_frame: in frame %lld a step would cross %.3g cells, and conservative "
              "advection is stable up to %g; take at least %.0f steps, or use cfl",
              (long long)s->progress.frame + 1, cells, CONSERVATIVE_CFL_LIMIT,
              ceil(steps * cells / CONSERVATIVE_CFL_LIMIT));
    return dt;
}

static double cfl_step(Simulation *s, double t, double span) {
    const double cfl = s->scene->time.cfl;
    if (!isnan(cfl))
        return max_time_step(bounds_ahead(s, t, span), cfl * s->scene->grid.spacing);
    return s->model->default_step ? s->model->default_step(s->flow, cached_norms(s).speeds, t, span)
                                  : (double)INFINITY;
}

/* The longest step that the scene and the flow allow, in the `span` seconds from t. */
static double longest_step(Simulation *s, double t, double span) {
    const int fixed = s->scene->time.steps_per_frame;
    const double dt = fixed == SCENE_UNSET ? cfl_step(s, t, span) : fixed_step(s, t, span);
    const double stable = s->model->stable_step ? s->model->stable_step(s->flow, t, span) : dt;
    const double longest = stable < dt ? stable : dt;
    if (s->frame_steps == 0 && fixed == SCENE_UNSET)
        s->progress.steps_wanted = fmax(s->progress.steps_wanted, 1 / s->scene->time.fps / longest);
    return longest;
}

/* The rest of the frame over the next step. The time until something changes course, or else that
 * rest, is split evenly. No sliver is left for the frame's last step. */
static double steps_left(Simulation *s, double t, double rest) {
    double span = s->model->resolved_step ? s->model->resolved_step(s->flow, t, rest) : rest;
    if (span < rest && span > 0.9 * rest)
        span = rest / 2;
    const double steps = ceil(span / longest_step(s, t, span) - 1e-4);
    if (!(s->frame_steps + steps <= fmax(MAX_STEPS_PER_FRAME, s->scene->time.steps_per_frame)))
        blow_up(s, s->progress.frame + 1, "it needs over a million steps to keep its cfl");
    return fmax(steps, 1) * (rest / span);
}

/* The particles are deposited only when the density is read. */
static void update_density(Simulation *s) {
    if (s->model->is_made_of_particles && !s->is_deposited)
        particles_deposit(&s->flow->domain, &s->particles, &s->flow->scalars.items[WISP_DENSITY]);
    s->is_deposited = true;
}

static void update_sampled_density(Simulation *s) {
    if (s->statistics.fields >> WISP_DENSITY & 1)
        update_density(s);
}

/* Takes one step at least, and then stops at the deadline. Returns whether it reached `end`. */
static bool step_toward(Simulation *s, double end, double deadline) {
    double t = s->progress.time, steps;
    do {
        engine_charge(s->e, WISP_PHASE_MEASURE);
        measure_divergence(s);
        steps = steps_left(s, t, end - t);
        const double dt = (end - t) / steps;
        update_sampled_density(s);
        statistics_begin_step(s->flow, &s->statistics, t, dt);
        recording_play(s->e, s->step, &(Step){s, t, dt});
        scratch_require_released(&s->flow->scratch);
        s->is_deposited = false;
        s->frame_steps++;
        t += dt;
    } while (steps > 1 && !has_failed(s) && !ranks_any(s->e, clock_seconds() >= deadline));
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
    s->divergence_before = (double)NAN;
}

static void end_frame(Simulation *s) {
    s->progress.frame++;
    s->progress.time = scene_frame_time(s->scene, s->progress.frame);
    s->progress.steps += s->frame_steps;
    s->progress.pressure_iterations += s->frame_iterations;
}

bool simulation_advance_for(Simulation *s, double seconds, WispError *error) {
    if (!simulation_ok(s, error))
        return false;
    const double started = clock_seconds();
    const int64_t next = s->progress.frame + 1;
    if (!scene_is_mid_frame(s->scene, &s->progress))
        begin_frame(s);
    const bool is_whole = step_toward(s, scene_frame_time(s->scene, next), started + seconds);
    if (is_whole) {
        stir_end(&s->flow->emitters);
        if (s->detail)
            stir_end(&s->detail->fine.emitters);
        s->flow->added_force.is_due = false;
        update_sampled_density(s);
        statistics_settle(s->flow, &s->statistics);
    }
    engine_charge(s->e, WISP_PHASE_MEASURE);
    require_finite_scalars(s, next);
    collect_timers(s, started);
    if (!simulation_ok(s, error))
        return false;
    if (is_whole)
        end_frame(s);
    else
        s->progress.time = s->step_end;
    return true;
}

bool simulation_diagnose(Simulation *s, WispDiagnostics *diagnostics, double *measures,
                         WispError *error) {
    if (!error_pass(error, &s->error)) /* the ranks may have stopped at different places */
        return false;
    update_density(s);
    measure_divergence(s);
    *diagnostics = (WispDiagnostics){.time = s->progress.time,
                                     .steps = s->frame_steps,
                                     .divergence = s->frame_divergence,
                                     .pressure_iterations =
                                         (double)s->frame_iterations / int_max(s->frame_steps, 1)};
    const View scratch = scratch_acquire(&s->flow->scratch, "output pressure");
    const View pressure = flow_output_pressure(s->flow, scratch);
    s->model->measure_forces(s->flow, pressure, s->progress.time);
    flow_diagnose(s->flow, pressure, diagnostics);
    scratch_release(&s->flow->scratch, scratch);
    if (measures)
        flow_measure(s->flow, s->first_scene, s->progress.time, measures);
    require_finite(s, s->progress.frame, "kinetic energy", diagnostics->kinetic_energy);
    require_finite(s, s->progress.frame, "enstrophy", diagnostics->enstrophy);
    return simulation_ok(s, error);
}

double simulation_divergence_rate(Simulation *s) {
    const double rate = s->error.status == WISP_OK ? cached_norms(s).divergence_rate : 0;
    return simulation_ok(s, &(WispError){0}) ? rate : (double)NAN;
}

bool simulation_read(Simulation *s, WispField field, void *to, WispError *error) {
    if (!error_pass(error, &s->error))
        return false;
    if (field == WISP_DENSITY)
        update_density(s);
    flow_read(s->flow, field, to);
    return simulation_ok(s, error);
}

bool simulation_read_output(Simulation *s, WispField field, void *to, WispError *error) {
    if (!s->detail || s->error.status != WISP_OK)
        return simulation_read(s, field, to, error);
    detail_read(s->detail, field, to);
    return simulation_ok(s, error);
}

bool simulation_read_array(Simulation *s, WispField field, WispAddress to, WispError *error) {
    if (!error_pass(error, &s->error))
        return false;
    if (field == WISP_DENSITY)
        update_density(s);
    flow_pack(s->flow, field, view_of_address(to));
    return simulation_ok(s, error);
}

bool simulation_read_statistic(Simulation *s, WispField field, WispStatistic which, void *to,
                               WispError *error) {
    if (!error_pass(error, &s->error))
        return false;
    statistics_read(&s->flow->domain, &s->statistics, field, which, to);
    return simulation_ok(s, error);
}

static void resume_stir(Simulation *s) {
    stir_begin(&s->flow->domain, &s->flow->emitters, &s->stir, s->model->max_stir_speed(s->scene));
    if (s->detail)
        stir_begin(&s->detail->fine.domain, &s->detail->fine.emitters, &s->stir,
                   s->model->max_stir_speed(s->scene));
}

bool simulation_set_scene(Simulation *s, const Scene *scene, bool has_new_emitters,
                          WispError *error) {
    if (!simulation_ok(s, error))
        return false;
    if (!s->model->adopt_scene) /* only its view can have changed */
        return true;
    const bool is_stirring = s->flow->emitters.is_stirring;
    measure_divergence(s);
    s->scene = scene;
    flow_adopt_scene(s->flow, scene, has_new_emitters, s->step_end);
    s->model->adopt_scene(s->flow, s->step_end);
    if (s->detail)
        detail_adopt_scene(s->detail, has_new_emitters, s->step_end);
    if (is_stirring && !has_failed(s))
        resume_stir(s);
    s->has_norms = false;
    return simulation_ok(s, error);
}

static bool may_write(Simulation *s, WispError *error) {
    if (!s->model->write)
        return error_set(error, WISP_BAD_INPUT,
                         "this model's fields follow from its wave and its particles, and cannot "
                         "be set; those of 'model: smoke' can");
    return simulation_ok(s, error);
}

static bool write_checked(Simulation *s, WispField field, FieldValues values, WispError *error) {
    const bool has_detail = s->detail && field != WISP_VELOCITY;
    measure_divergence(s);
    if (has_detail)
        detail_before_write(s->detail, scalar_of_field(field));
    record_projection(s, s->progress.frame,
                      s->model->write(s->flow, field, values, s->progress.time));
    if (has_detail)
        detail_after_write(s->detail, scalar_of_field(field));
    return simulation_ok(s, error);
}

bool simulation_write(Simulation *s, WispField field, const void *from, WispError *error) {
    if (!may_write(s, error))
        return false;
    WispError refusal = {0};
    field_import_check(&s->flow->domain, field, from, &refusal);
    return ranks_agree(s->e, &refusal) ? write_checked(s, field, (FieldValues){.host = from}, error)
                                       : error_pass(error, &refusal);
}

/* The host fits a velocity to the faces. */
static bool write_through_host(Simulation *s, WispField field, View values, WispError *error) {
    Pool pool = {0};
    const int64_t count = box_points(grid_block(&s->flow->domain.grid)) * field_components(field);
    Real *copy = pool_host(s->e, &pool, count * (int64_t)sizeof *copy, NULL);
    array_download(s->e, copy, (Array){values, count, sizeof *copy});
    const bool ok = simulation_write(s, field, copy, error);
    pool_free(s->e, &pool);
    return ok;
}

bool simulation_write_array(Simulation *s, WispField field, WispAddress from, WispError *error) {
    const View values = view_of_address(from);
    if (!may_write(s, error))
        return false;
    if (!scene_carries(s->scene, field))
        return write_through_host(s, field, values, error);
    if (!flow_scalar_differs(s->flow, field, values))
        return simulation_ok(s, error);
    WispError refusal = {0};
    field_import_survey(&s->flow->domain, scene_field_name(s->scene, field), values, 1,
                        &(double){0}, &refusal);
    return simulation_ok(s, error) && error_pass(error, &refusal) &&
           write_checked(s, field, (FieldValues){.engine = values}, error);
}

bool simulation_add_force(Simulation *s, WispAddress acceleration, WispError *error) {
    Flow *f = s->flow;
    const View values = view_of_address(acceleration);
    if (!s->model->write)
        return error_set(error, WISP_BAD_INPUT, "only 'model: smoke' takes a force");
    if (!simulation_ok(s, error))
        return false;
    WispError refusal = {0};
    double greatest;
    if (field_import_survey(&f->domain, "acceleration", values, 3, &greatest, &refusal))
        added_force_add(&f->domain, &f->pool, &f->added_force, values, greatest);
    return simulation_ok(s, error) && error_pass(error, &refusal);
}

bool simulation_read_particles(Simulation *s, void *to, WispError *error) {
    particles_read(&s->flow->domain, &s->particles, s->flow->staging, to);
    return simulation_ok(s, error);
}

bool simulation_show(Simulation *s, WispChannel channel, WispTarget to, WispSpan *span,
                     WispError *error) {
    DisplayOutput output;
    if (span)
        *span = (WispSpan){0, 0};
    if (!simulation_ok(s, error) ||
        !display_output_open(&output, s->e, to, s->flow->staging, error))
        return false;
    if (channel == WISP_SHOW_DENSITY)
        update_density(s);
    if (channel == WISP_SHOW_PARTICLES)
        particles_show(&s->flow->domain, &s->particles, &output);
    else if (s->detail)
        detail_show(s->detail, field_of_channel(channel), &output, span);
    else
        flow_show(s->flow, field_of_channel(channel), &output, span);
    display_output_close(&output);
    return simulation_ok(s, error);
}

bool simulation_stir(Simulation *s, const WispStir *stir, WispError *error) {
    if (!simulation_ok(s, error) || !stir_check(stir, error))
        return false;
    s->stir = *stir;
    resume_stir(s);
    s->was_stirred |= s->flow->emitters.is_stirring;
    return true;
}

static void serialize_progress(Serializer *serializer, WispProgress *p) {
    serialize_count(serializer, "progress/frame", &p->frame);
    serialize_doubles(serializer, "progress/time", &p->time, 1);
    serialize_count(serializer, "progress/steps", &p->steps);
    serialize_doubles(serializer, "progress/steps_wanted", &p->steps_wanted, 1);
    serialize_count(serializer, "progress/pressure_iterations", &p->pressure_iterations);
    serialize_count(serializer, "progress/missed_projections", &p->missed_projections);
    serialize_count(serializer, "progress/unbalanced_projections", &p->unbalanced_projections);
    serialize_doubles(serializer, "progress/imbalance", &p->imbalance, 1);
    serialize_doubles(serializer, "progress/imbalance_at", p->imbalance_at, 3);
    serialize_doubles(serializer, "clock/total", &p->seconds, 1);
    for (int phase = 0; phase < WISP_PHASE_COUNT; phase++)
        serialize_doubles(serializer, serializer_path("clock", phase_names[phase]).text,
                          &p->phase_seconds[phase], 1);
}

/* Older checkpoints lack these. */
static void serialize_diffusion_misses(Serializer *serializer, Flow *f) {
    static const char *const group = "progress/missed_diffusion";
    if (!serializer_has(serializer, serializer_path(group, "velocity").text))
        return;
    serialize_count(serializer, serializer_path(group, "velocity").text, &f->viscosity_misses);
    FOR_SCALARS (q, &f->scalars)
        serialize_count(serializer, serializer_path(group, q->name).text, &q->diffusion_misses);
}

static void serialize_stir(Simulation *s, Serializer *serializer) {
    bool is_due = s->flow->emitters.is_stirring;
    serialize_flag(serializer, "stir/ever", &s->was_stirred);
    serialize_flag(serializer, "stir/due", &is_due);
    if (!is_due)
        return;
    serialize_doubles(serializer, "stir/from", s->stir.from, 3);
    serialize_doubles(serializer, "stir/to", s->stir.to, 3);
    serialize_doubles(serializer, "stir/radius", &s->stir.radius, 1);
    serialize_doubles(serializer, "stir/velocity", s->stir.velocity, 3);
    serialize_doubles(serializer, "stir/density", &s->stir.density, 1);
    if (serializer_has_restored(serializer) && stir_check(&s->stir, &s->error))
        resume_stir(s);
}

bool simulation_serialize(Simulation *s, const Archive *archive, WispError *error) {
    if (!simulation_ok(s, error))
        return false;
    Serializer serializer = {s->e, archive, false};
    measure_divergence(s);
    serialize_progress(&serializer, &s->progress);
    serialize_diffusion_misses(&serializer, s->flow);
    serialize_int(&serializer, "frame/steps", &s->frame_steps);
    serialize_int(&serializer, "frame/pressure_iterations", &s->frame_iterations);
    serialize_doubles(&serializer, "frame/divergence", &s->frame_divergence, 1);
    serialize_doubles(&serializer, "frame/step_end", &s->step_end, 1);
    flow_serialize(s->flow, &serializer, s->step_end);
    s->model->serialize(s->flow, &serializer, s->step_end);
    particles_serialize(&s->particles, &serializer);
    statistics_serialize(&s->flow->domain, &s->statistics, &serializer);
    if (s->detail)
        detail_serialize(s->detail, &serializer);
    serialize_stir(s, &serializer);
    s->is_deposited &= !archive->restores;
    s->has_norms &= !archive->restores;
    return simulation_ok(s, error) && !serializer.failed;
}

DiffusionMisses simulation_diffusion_misses(const Simulation *s) {
    DiffusionMisses misses = {.velocity = s->flow->viscosity_misses};
    FOR_SCALARS (q, &s->flow->scalars)
        misses.scalars[q->index] = q->diffusion_misses;
    return misses;
}

void simulation_locate(const Simulation *s, int obstacle, double position[3],
                       double orientation[4]) {
    const Pose pose = flow_obstacle_pose(s->flow, obstacle, s->progress.time, position);
    memcpy(orientation, pose.orientation, sizeof pose.orientation);
}

WispProgress simulation_progress(const Simulation *s) {
    WispProgress progress = s->progress;
    progress.peak_memory_bytes = engine_usage(s->e).peak_bytes;
    return progress;
}

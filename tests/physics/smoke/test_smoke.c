/* Whole steps and frames. */
#include "base/fields.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/simulation.h"
#include "tests/support/testing.h"

/* Has every term of the model. Its x and z are a and b, or else b and a. */
static const Scene *busy_scene(int resolution, bool swapped, double lift) {
    const double size[2] = {17, 13}, center[2] = {7, 5.3}, jet[2] = {9, -4};
    const int a = swapped, b = !swapped;
    return scene_from(
        "{domain: {size: [%g, 31, %g], resolution: %d, boundary: {top: open, %s: open}},"
        "time: {fps: 8}, solver: {tolerance: 1e-12},"
        "fluid: {buoyancy: {density: %g, temperature: %g}, decay: {density: 1}, vorticity: 0.5},"
        "emitters: [{sphere: {center: [%g, 6, %g], radius: 3.1}, rate: 2, temperature: 1,"
        "velocity: [%g, 5, %g]}]}",
        size[a], size[b], resolution, swapped ? "back" : "left", -3 * lift, 40 * lift, center[a],
        center[b], jet[a], jet[b]);
}

static void any_number_of_threads_gives_the_same_bits(void **state) {
    Trial *t = *state;
    const Scene *scene = busy_scene(45, false, 1);
    Smoke *runs[3];
    for (int n = 0; n < 3; n++)
        smoke_run(runs[n] = smoke_on(another_engine(n + 1), scene), 3);
    for (WispField field = 0; field < WISP_FIELD_COUNT; field++)
        for (int n = 1; n < 3; n++)
            assert_memory_equal(smoke_field(t, runs[0], field), smoke_field(t, runs[n], field),
                                field_count(&scene->grid, field) * sizeof(Real));
}

/* The scalars are swept one axis at a time, so they agree only as far as that order does not
 * matter. Without buoyancy the velocity does not feel that. */
static void swapping_x_and_z_swaps_the_result(void **state) {
    Trial *t = *state;
    const Real *heat[2], *u[2];
    for (int swapped = 0; swapped < 2; swapped++) {
        Smoke *s = smoke_on(t->e, busy_scene(31, swapped, 0));
        smoke_run(s, 6);
        heat[swapped] = smoke_field(t, s, WISP_TEMPERATURE);
        u[swapped] = smoke_field(t, s, WISP_VELOCITY);
    }
    const double rounding = fmax(500 * EPSILON, 1e-11); /* or the solver's tolerance */
    double fastest = 0, difference = 0, total = 0;
    FOR_POINTS (at, box_of(17, 31, 13)) {
        const int c = at.i + 17 * (at.j + 31 * at.k), d = at.k + 13 * (at.j + 31 * at.i);
        difference += fabs((double)(heat[1][d] - heat[0][c]));
        total += (double)heat[0][c];
        for (int axis = 0; axis < 3; axis++)
            assert_near(u[1][3 * d + 2 - axis], u[0][3 * c + axis], 10 * rounding);
        fastest = fmax(fastest, (double)u[0][3 * c + 1]);
    }
    assert_between(difference, 0, 0.02 * total);
    assert_true(fastest > 5);
}

static void a_2d_scene_is_a_3d_one_that_does_not_vary_in_z(void **state) {
    Trial *t = *state;
    const char *rest = "fluid: {buoyancy: {density: 20}, vorticity: 1}, solver: {tolerance: 1e-12}";
    Smoke *planar =
        smoke_on(t->e, scene_from("{domain: {size: [1, 1], resolution: 21}, %s, emitters: "
                                  "[{sphere: {center: [.4, .3], radius: .15}, density: 1}]}",
                                  rest));
    Smoke *deep = smoke_on(
        t->e,
        scene_from("{domain: {size: [1, 1, 0.142857], resolution: 21}, %s, emitters: "
                   "[{cylinder: {from: [.4, .3, -1], to: [.4, .3, 1], radius: .15}, density: 1}]}",
                   rest));
    smoke_run(planar, 8);
    smoke_run(deep, 8);
    const Real *a = smoke_field(t, planar, WISP_DENSITY), *b = smoke_field(t, deep, WISP_DENSITY);
    for (int c = 0; c < 3 * 21 * 21; c++)
        assert_near(b[c], a[c % (21 * 21)], fmax(500 * EPSILON, 1e-11));
}

/* u = (sin x cos y, −cos x sin y) on [0, π]²: ⟨|u|²⟩/2 = 1/4, ω = 2 sin x sin y, ⟨ω²⟩/2 = 1/2. */
static void the_measures_of_a_taylor_green_cell(void **state) {
    Trial *t = *state;
    const double h = M_PI / 64;
    Smoke *s = smoke_on(
        t->e, scene_from("{domain: {size: [%.17g, %.17g]}, initial: {density: 2}}", M_PI, M_PI));
    Flow *f = &s->flow;
    FOR_AXES (axis, &f->domain.grid) {
        Real *u = values_of(t, f, &f->u.along[axis]);
        FOR_POINTS (at, grid_cells(&f->domain.grid))
            u[grid_index(&f->domain.grid, at)] =
                (Real)((1 - 2 * axis) * sin(point_along(at, axis) * h) *
                       cos((point_along(at, 1 - axis) + 0.5) * h));
        set_values(t, f, &f->u.along[axis], u);
    }
    WispDiagnostics d;
    velocity_diagnose(&f->domain, &f->obstacles, &f->u, &d);
    assert_near(total_smoke(f), 2 * M_PI * M_PI, 1e-12);
    assert_near(d.kinetic_energy, 0.25, 4 * EPSILON);
    assert_near(d.enstrophy, 0.5, h * h);
    assert_near(d.max_speed, 1, h * h);
    const Real *omega = smoke_field(t, s, WISP_VORTICITY);
    FOR_POINTS (at, box_of(64, 64, 1))
        assert_near(omega[3 * (at.i + 64 * at.j) + 2],
                    2 * sin((at.i + 0.5) * h) * sin((at.j + 0.5) * h), h * h);
}

static void memory_is_as_foretold_and_a_step_takes_none(void **state) {
    Trial *t = *state;
    const Scene *scene = busy_scene(31, false, 1);
    Smoke *s = smoke_on(t->e, scene);
    const EngineUsage usage = engine_usage(t->e);
    MemoryEstimate foretold;
    assert_true(simulation_fits(t->e, scene, &foretold, &(WispError){0}));
    assert_between((double)usage.peak_bytes, 0.99 * foretold.bytes,
                   foretold.bytes + 16 * SCALAR_BYTES); /* emitters' boxes are bounded */
    smoke_run(s, 2);
    assert_int_equal(engine_usage(t->e).allocations, usage.allocations);
}

/* With no force at work, open sides must not feed a disturbance. */
static void a_stirred_flow_in_an_open_box_runs_down(void **state) {
    Trial *t = *state;
    static const char *const sides[] = {"open", "{top: open}", "{all: open, bottom: slip}"};
    for (int n = 0; n < 2 * COUNT_OF(sides); n++) {
        Smoke *s = smoke_on(
            t->e, scene_from("{domain: {size: %s, resolution: 12, boundary: %s}, time: {fps: 8}}",
                             n % 2 ? "[1, 1]" : "[1, 1, 1]", sides[n / 2]));
        Flow *f = &s->flow;
        FOR_AXES (axis, &f->domain.grid) {
            Real *u = values_of(t, f, &f->u.along[axis]);
            const double phase = 3 * trial_uniform(t);
            FOR_POINTS (at, domain_points(&f->domain, axis))
                u[grid_index(&f->domain.grid, at)] =
                    (Real)sin(0.3 * at.i - 0.4 * at.j + 0.2 * at.k + phase);
            set_values(t, f, &f->u.along[axis], u);
        }
        project(&f->domain, &f->obstacles, &s->pressure, &f->u, (View){0}, 1);
        WispDiagnostics before, after;
        velocity_diagnose(&f->domain, &f->obstacles, &f->u, &before);
        smoke_run(s, 40);
        velocity_diagnose(&f->domain, &f->obstacles, &f->u, &after);
        assert_between(after.kinetic_energy, 0, 0.7 * before.kinetic_energy);
    }
}

static WispProgress after_one_frame(Trial *t, const char *time, const char *rest) {
    WispError error = {0};
    const Scene *scene = scene_from(
        "{domain: {size: [1, 1], resolution: 10, boundary: open}, time: {fps: 2, %s}, %s}", time,
        rest);
    Simulation *s = simulation_create(t->e, scene, &error);
    assert_true(simulation_advance(s, &error));
    const WispProgress progress = simulation_progress(s);
    simulation_destroy(s);
    assert_near(progress.time, 0.5, 0);
    return progress;
}

static void frames_split_into_steps_that_keep_the_cfl(void **state) {
    const char *stream = "initial: {velocity: [3, 4]}"; /* 25 cells a frame */
    assert_int_equal(after_one_frame(*state, "cfl: 2", stream).steps, 13);
    assert_int_equal(after_one_frame(*state, "cfl: 30", stream).steps, 1);
    assert_int_equal(after_one_frame(*state, "cfl: auto", stream).steps, 9);
    assert_int_equal(after_one_frame(*state, "steps_per_frame: 7", stream).steps, 7);
    assert_int_equal(after_one_frame(*state, "cfl: 0.1", "").steps, 1);
    const char *jet = "emitters: [{box: {min: [0, 0], max: [1, 1]}, velocity: [3, 4]}]";
    assert_int_equal(after_one_frame(*state, "cfl: 2", jet).steps, 13);
    /* From rest, a t²/2 is 25 cells too. */
    assert_in_range(after_one_frame(*state, "cfl: 2", "fluid: {force: [0, 20]}").steps, 13, 17);
}

static void a_blow_up_is_final_and_leaves_the_engine_sound(void **state) {
    Trial *t = *state;
    WispError error = {0}, again = {0};
    Simulation *s = simulation_create(
        t->e,
        scene_from("{domain: {resolution: 4}, time: {steps_per_frame: 1},"
                   "fluid: {buoyancy: {density: %g}}, emitters: [{sphere: {center: [.4, .4, .4], "
                   "radius: .3}, density: 1e9, start: 0.02}]}",
                   (double)REAL_MAX / 2),
        &error);
    assert_true(simulation_advance(s, &error));
    assert_false(simulation_advance(s, &error));
    assert_contains(error.message, "blew up in frame 2");
    assert_false(simulation_advance(s, &again));
    assert_string_equal(again.message, error.message);
    simulation_destroy(s);
}

TEST_GROUP(smoke, TEST(any_number_of_threads_gives_the_same_bits),
           TEST(swapping_x_and_z_swaps_the_result),
           TEST(a_2d_scene_is_a_3d_one_that_does_not_vary_in_z),
           TEST(the_measures_of_a_taylor_green_cell), TEST(a_stirred_flow_in_an_open_box_runs_down),
           TEST(memory_is_as_foretold_and_a_step_takes_none),
           TEST(frames_split_into_steps_that_keep_the_cfl),
           TEST(a_blow_up_is_final_and_leaves_the_engine_sound))

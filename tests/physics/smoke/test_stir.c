#include "physics/simulation.h"
#include "physics/smoke/emitters.h"
#include "physics/smoke/stir.h"
#include "tests/support/testing.h"

#define PERIODIC "domain: {size: [1, 1], resolution: 8, boundary: periodic}"

static Simulation *simulation_of(Trial *t, const char *text) {
    Simulation *s = simulation_create(t->e, scene_from("%s", text), &(WispError){0});
    assert_non_null(s);
    return s;
}

/* `stir` may be NULL. */
static WispDiagnostics advance(Simulation *s, const WispStir *stir) {
    WispError error = {0};
    WispDiagnostics d = {0};
    if ((!stir || simulation_stir(s, stir, &error)) && simulation_advance(s, &error))
        simulation_diagnose(s, &d, NULL, &error);
    assert_string_equal(error.message, "");
    return d;
}

/* It holds the whole box, so the flow is uniform and no projection changes it. */
static WispStir everywhere(double speed) {
    return (WispStir){.radius = 2, .velocity = {speed}};
}

static void a_rod_from_far_away_holds_the_cells_on_its_line(void **state) {
    Flow *f = &smoke_on(((Trial *)*state)->e,
                        scene_from("{domain: {resolution: 9}, initial: {density: 1}}"))
                   ->flow;
    stir_begin(&f->domain, &f->emitters,
               &(WispStir){{-1e7, -1e7, .5}, {3e7, 3e7, .5}, .2, {0, 0, 0}, 4}, 1);
    emit(f, 0, 0.1);
    const Real *density = smoke_field(*state, (Smoke *)f, WISP_DENSITY);
    FOR_POINTS (at, box_of(9, 9, 9)) {
        const double outside = hypot((at.i - at.j) / sqrt(2), at.k - 4) - .2 * 9;
        assert_between(*density, outside < -0.87 ? 4 : 1, outside > 0.87 ? 1 : 4);
        assert_true(fabs(outside) < 0.1 || (*density > (Real)2.5) == (outside < 0));
        density++;
    }
}

static void a_stir_acts_for_one_frame_and_sets_the_pace(void **state) {
    Simulation *s = simulation_of(
        *state, "{" PERIODIC ", time: {fps: 2, cfl: 1}, initial: {density: 1}, fluid: {decay: "
                "{density: 2}}, particles: {count: 1, rate: 99}, emitters: [{sphere: {center: [.5, "
                ".5], radius: .2}, density: 1, start: 9}]}");
    WispStir stir = everywhere(0.6);
    stir.density = 3;
    stir.to[2] = 5; /* a rod across the plane is a disc */
    const WispDiagnostics stirred = advance(s, &stir);
    assert_near(stirred.max_speed, 0.6, 1e-5);
    assert_near(stirred.steps, 3, 0);
    assert_near(simulation_progress(s).steps_wanted, 0.6 * 8 / 2, 1e-5);
    assert_near(stirred.smoke, 3, 1e-5);
    assert_near(advance(s, NULL).smoke, stirred.smoke * exp(-1), 1e-5);
    Real particle[3];
    assert_true(simulation_read_particles(s, particle, &(WispError){0}) && isnan(particle[0]));
    simulation_destroy(s);
}

static void a_stir_beside_the_box_costs_no_steps(void **state) {
    Simulation *s = simulation_of(*state, "{" PERIODIC "}");
    assert_near(advance(s, &(WispStir){{5, 5}, {9, 5}, .1, {50}, 1}).max_speed, 0, 0);
    assert_near(simulation_progress(s).steps_wanted, 0, 0);
    simulation_destroy(s);
}

/* Half of πħ/h is two waves in the box. */
static void schroedinger_takes_half_the_speed_that_it_could(void **state) {
    Simulation *s = simulation_of(*state, "{model: schroedinger, domain: {size: [1, 1], "
                                          "resolution: 8}, fluid: {hbar: 0.01}}");
    const WispStir stir = everywhere(1e6);
    assert_near(advance(s, &stir).max_speed, M_PI * 0.01 * 8 / 2, 1e-5);
    assert_near(simulation_progress(s).steps_wanted, 0, 0);
    simulation_destroy(s);
}

#define FIXED_STEPS \
    PERIODIC ", solver: {advection: conservative}, time: {fps: 1, steps_per_frame: 2}"

static void fixed_conservative_steps_stay_stable(void **state) {
    Simulation *s = simulation_of(*state, "{" FIXED_STEPS "}");
    const WispStir stir = everywhere(1e6);
    const WispDiagnostics koren_limiter = advance(s, &stir);
    assert_near(koren_limiter.max_speed, 2.0 / 4 / 8, 1e-6);
    assert_near(koren_limiter.steps, 2, 0);
    simulation_destroy(s);

    /* At 0.96 cells a step, the flow round a rod at rest is too fast for two steps. */
    s = simulation_of(*state, "{" FIXED_STEPS ", initial: {velocity: [0.24, 0]}}");
    const WispDiagnostics blocked = advance(s, &(WispStir){{.5, .5}, {.5, .5}, .radius = .2});
    assert_between(blocked.steps, 3, 5);
    assert_between(blocked.kinetic_energy, 0, 0.24 * 0.24 / 2);
    simulation_destroy(s);
}

static void nonsense_is_refused_and_harms_nothing(void **state) {
    Simulation *s = simulation_of(*state, "{" PERIODIC "}");
    WispStir stir = everywhere(1);
    double *const numbers[] = {&stir.from[0], &stir.to[2], &stir.radius, &stir.velocity[1],
                               &stir.density};
    for (int n = 0; n < 2 * COUNT_OF(numbers); n++) {
        WispError error = {0};
        *numbers[n / 2] = (double)(n % 2 ? NAN : INFINITY);
        assert_false(simulation_stir(s, &stir, &error));
        assert_contains(error.message, "must be finite");
        stir = everywhere(1);
    }
    assert_false(simulation_stir(s, &(WispStir){.radius = 0}, &(WispError){0}));
    assert_near(advance(s, NULL).max_speed, 0, 0);
    simulation_destroy(s);
}

TEST_GROUP(stir, TEST(a_rod_from_far_away_holds_the_cells_on_its_line),
           TEST(a_stir_acts_for_one_frame_and_sets_the_pace),
           TEST(a_stir_beside_the_box_costs_no_steps),
           TEST(schroedinger_takes_half_the_speed_that_it_could),
           TEST(fixed_conservative_steps_stay_stable), TEST(nonsense_is_refused_and_harms_nothing))

#include "physics/simulation.h"
#include "tests/support/testing.h"

enum { NX = 8, NY = 6, CELLS = NX * NY };

#define BOX "domain: {size: [8, 6], resolution: 8, boundary: %s}, time: {fps: 1}"

static Simulation *simulation_of(Trial *t, const char *sides, const char *more) {
    Simulation *s =
        simulation_create(t->e, scene_from("{" BOX ", %s}", sides, more), &(WispError){0});
    assert_non_null(s);
    return s;
}

static void put(Simulation *s, WispField field, const Real *values) {
    WispError error = {0};
    simulation_write(s, field, values, &error);
    assert_string_equal(error.message, "");
}

static void get(Simulation *s, WispField field, Real *values) {
    assert_true(simulation_read(s, field, values, &(WispError){0}));
}

/* The scene sets no scalar, and the stream takes the pattern through the periodic side. */
static void a_written_scalar_is_carried_by_a_written_stream(void **state) {
    for (WispField field = WISP_DENSITY; field <= WISP_TEMPERATURE; field++) {
        Simulation *s = simulation_of(*state, "periodic", "");
        Real given[CELLS], moved[CELLS], stream[CELLS][3] = {{0}};
        for (int c = 0; c < CELLS; c++) {
            given[c] = (Real)(c * c % 11);
            stream[c][0] = 1;
        }
        put(s, WISP_VELOCITY, *stream);
        put(s, field, given);
        assert_true(simulation_advance(s, &(WispError){0}));
        get(s, field, moved);
        for (int c = 0; c < CELLS; c++)
            assert_near(moved[c], given[c / NX * NX + (c + NX - 1) % NX], 100 * EPSILON);
        simulation_destroy(s);
    }
}

static void a_velocity_that_is_written_back_is_unchanged_and_zero_stops_all(void **state) {
    Simulation *s = simulation_of(*state, "slip", "initial: {velocity: [sin(3*x*y), cos(x)]}");
    Real before[3 * CELLS], after[3 * CELLS];
    const Real zeros[3 * CELLS] = {0};
    get(s, WISP_VELOCITY, before);
    put(s, WISP_VELOCITY, before);
    get(s, WISP_VELOCITY, after);
    assert_memory_equal(before, after, sizeof before);
    assert_between(fabs((double)before[3 * 20 + 1]), 0.01, 2);
    put(s, WISP_VELOCITY, zeros);
    get(s, WISP_VELOCITY, after);
    for (int n = 0; n < 3 * CELLS; n++)
        assert_near(after[n], 0, 0);
    simulation_destroy(s);
}

/* (sin kx + y, 0): the first term is a gradient, and the second is free of divergence. */
static void a_written_velocity_is_projected(void **state) {
    Simulation *s = simulation_of(*state, "{left: periodic, right: periodic}",
                                  "solver: {tolerance: 1e-6, advection: conservative}");
    Real u[CELLS][3] = {{0}};
    FOR_POINTS (at, box_of(NX, NY, 1))
        u[at.i + NX * at.j][0] = (Real)(sin(2 * M_PI * at.i / NX) + at.j);
    put(s, WISP_VELOCITY, *u);
    get(s, WISP_VELOCITY, *u);
    FOR_POINTS (at, box_of(NX, NY, 1))
        assert_near(u[at.i + NX * at.j][0], at.j, 1e-4);
    simulation_destroy(s);
}

static void
a_written_weight_is_held_up_as_the_scenes_is_and_a_write_keeps_the_pressure(void **state) {
    Simulation *s =
        simulation_of(*state, "slip",
                      "fluid: {viscosity: 1, buoyancy: {density: -2}}, solver: {tolerance: 1e-6}");
    Real ones[CELLS], p[CELLS], u[3 * CELLS] = {[3 * 20] = 1};
    for (int c = 0; c < CELLS; c++)
        ones[c] = 1;
    put(s, WISP_DENSITY, ones);
    for (int round = 0; round < 2; round++) {
        get(s, WISP_PRESSURE, p);
        assert_near(p[0] - p[CELLS - 1], 2 * (NY - 1), 1e-3);
        assert_true(simulation_advance(s, &(WispError){0}));
        put(s, WISP_VELOCITY, u);
    }
    simulation_destroy(s);
}

static void refuses(Simulation *s, WispField field, const Real *values, const char *cause) {
    WispError error = {0};
    assert_false(simulation_write(s, field, values, &error));
    assert_int_equal(error.status, WISP_BAD_INPUT);
    assert_contains(error.message, cause);
}

static void a_refusal_names_the_cell_and_changes_nothing(void **state) {
    Simulation *s = simulation_of(*state, "slip", "initial: {density: 2}");
    Real values[3 * CELLS] = {0};
    refuses(s, WISP_PRESSURE, values, "the pressure follows from the flow");
    values[3 * NX + 2] = 1;
    refuses(s, WISP_VELOCITY, values, "x = 0, y = 1, z = 0 has a third component");
    values[NX + 5] = (Real)NAN;
    refuses(s, WISP_DENSITY, values, "the density of cell x = 5, y = 1, z = 0 is not finite");
    get(s, WISP_DENSITY, values);
    assert_near(values[0], 2, 0);
    assert_true(simulation_advance(s, &(WispError){0}));
    simulation_destroy(s);
}

static void an_interrupted_engine_fails_at_its_next_kernel(void **state) {
    Trial *t = *state;
    Simulation *s = simulation_of(t, "slip", "");
    engine_interrupt(t->e);
    assert_false(simulation_advance(s, &(WispError){0}));
    simulation_destroy(s);
    expect_failure(t, "interrupted");
}

TEST_GROUP(field_import, TEST(a_written_scalar_is_carried_by_a_written_stream),
           TEST(a_velocity_that_is_written_back_is_unchanged_and_zero_stops_all),
           TEST(a_written_velocity_is_projected),
           TEST(a_written_weight_is_held_up_as_the_scenes_is_and_a_write_keeps_the_pressure),
           TEST(a_refusal_names_the_cell_and_changes_nothing),
           TEST(an_interrupted_engine_fails_at_its_next_kernel))

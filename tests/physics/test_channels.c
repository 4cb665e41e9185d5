/* Channels against the fields that frames hold. */
#include "base/fields.h"
#include "physics/simulation.h"
#include "tests/support/testing.h"

#define FLOAT_EPSILON ((double)FLT_EPSILON)

static double wanted_of(const Real *values, WispField field, int dimensions, int64_t cell) {
    if (field_components(field) == 1)
        return (double)values[cell];
    const Real *v = values + 3 * cell;
    if (field == WISP_VORTICITY && dimensions == 2)
        return (double)v[2];
    return hypot(hypot((double)v[0], (double)v[1]), (double)v[2]);
}

static void check_channel(Trial *t, Simulation *s, const WispGrid *grid, WispChannel channel,
                          WispField field) {
    const int64_t cells = field_count(grid, WISP_DENSITY);
    Real *values = trial_host(t, 3 * cells, sizeof *values);
    float *shown = trial_host(t, cells, sizeof *shown);
    const WispTarget to = {shown, NULL, (size_t)cells * sizeof *shown};
    const int64_t allocations = engine_usage(t->e).allocations;
    WispSpan span, wanted = {INFINITY, -INFINITY};
    assert_true(simulation_show(s, channel, to, &span, &(WispError){0}));
    assert_int_equal(engine_usage(t->e).allocations, allocations);
    assert_true(simulation_read(s, field, values, &(WispError){0}));
    for (int64_t c = 0; c < cells; c++) {
        const double stored = wanted_of(values, field, grid->dimensions, c);
        const double value = field == WISP_PRESSURE && isnan(stored) ? 0 : stored; /* in a solid */
        assert_near(shown[c], value, 4 * FLOAT_EPSILON * (1 + fabs(value)));
        wanted = (WispSpan){fminf(wanted.low, shown[c]), fmaxf(wanted.high, shown[c])};
    }
    assert_true(span.low == wanted.low && span.high == wanted.high && span.low < span.high);
}

static Simulation *after_a_frame(Trial *t, const Scene *scene) {
    WispError error = {0};
    Simulation *s = simulation_create(t->e, scene, &error);
    assert_true(s && simulation_advance(s, &error));
    return s;
}

static void channels_hold_what_frames_do(void **state) {
    static const WispField fields[] = {WISP_DENSITY, WISP_TEMPERATURE, WISP_VELOCITY,
                                       WISP_VORTICITY, WISP_PRESSURE};
    static const char *const boxes[][3] = {{"1, .7", ".5, .3", "t, 0"},
                                           {"1, .7, .5", ".5, .3, .2", "t, 0, 0"}};
    for (int n = 0; n < 2; n++) {
        const Scene *scene =
            scene_from("{domain: {size: [%s], resolution: 11}, initial: {density: 1 + x, "
                       "temperature: y - 2}, obstacles: [{sphere: {center: [%s], radius: .15}, "
                       "offset: [%s]}]}",
                       boxes[n][0], boxes[n][1], boxes[n][2]);
        Simulation *s = after_a_frame(*state, scene);
        for (WispChannel channel = 0; channel < WISP_SHOW_PARTICLES; channel++)
            check_channel(*state, s, &scene->grid, channel, fields[channel]);
        simulation_destroy(s);
    }
}

/* More than the staging holds at once, and not yet all in use. */
static void particles_are_shown_in_cells(void **state) {
    enum { COUNT = 300, RELEASED = 250 };
    const Scene *scene = scene_from(
        "{model: schroedinger, domain: {size: [2, 2, 2], origin: [-1, 0, 3], resolution: 4}, time: "
        "{fps: 1}, particles: {count: %d, rate: %d, region: {sphere: {center: [0, 1, 4], radius: "
        ".6}}}}",
        COUNT, RELEASED);
    Simulation *s = after_a_frame(*state, scene);
    check_channel(*state, s, &scene->grid, WISP_SHOW_DENSITY, WISP_DENSITY);
    float shown[COUNT][3];
    Real metres[COUNT][3];
    const WispTarget to = {shown[0], NULL, sizeof shown};
    assert_true(simulation_show(s, WISP_SHOW_PARTICLES, to, NULL, &(WispError){0}));
    assert_true(simulation_read_particles(s, metres, &(WispError){0}));
    for (int n = 0; n < COUNT; n++)
        for (int axis = 0; axis < 3; axis++)
            if (n < RELEASED)
                assert_near(shown[n][axis],
                            ((double)metres[n][axis] - scene->grid.origin[axis]) * 2,
                            10 * FLOAT_EPSILON);
            else
                assert_true(isnan(shown[n][axis]));
    simulation_destroy(s);
}

static void the_span_joins_the_parts_of_a_large_field(void **state) {
    Trial *t = *state;
    Flow *f =
        &smoke_on(t->e, scene_from("{domain: {size: [3, 5], resolution: 5}, initial: {density: "
                                   "x - 10 * y}}"))
             ->flow;
    float shown[5][3];
    DisplayOutput output;
    WispSpan span;
    assert_true(display_output_open(&output, t->e, (WispTarget){shown[0], NULL, sizeof shown},
                                    array_part(t->e, f->staging, 0, 4), &(WispError){0}));
    flow_show(f, WISP_DENSITY, &output, &span);
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 3; i++)
            assert_near(shown[j][i], i - 10 * j - 4.5, 0);
    assert_true(span.low == -44.5F && span.high == -2.5F);
}

TEST_GROUP(channels, TEST(channels_hold_what_frames_do), TEST(particles_are_shown_in_cells),
           TEST(the_span_joins_the_parts_of_a_large_field))

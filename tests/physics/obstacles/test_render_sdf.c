/* The obstacles' distances against closed forms. */
#include "base/fields.h"
#include "physics/obstacles/render_sdf.h"
#include "tests/support/testing.h"

typedef double Distance(const double x[3], double t); /* m */

typedef struct {
    double below, above; /* cells by which it falls short of the truth, and passes it */
} Miss;

/* At t = 0, 1 and 2. The truth counts down to −2 cells, past which no picture looks. */
static Miss miss_of(Trial *t, const Scene *scene, int fineness, Distance *truth) {
    const WispGrid *g = &scene->grid;
    const Box box = box_of((int)g->cells[0] * fineness, (int)g->cells[1] * fineness,
                           g->dimensions == 3 ? (int)g->cells[2] * fineness : 1);
    const double h = g->spacing / fineness;
    float *read = trial_host(t, box_points(box), sizeof *read);
    const WispTarget to = {read, NULL, (size_t)box_points(box) * sizeof *read};
    WispError error = {0};
    RenderSdf *s = render_sdf_create(t->e, scene, fineness, &error);
    assert_string_equal(error.message, "");
    Miss miss = {0, 0};
    for (int time = 0; time < 3; time++) {
        assert_true(render_sdf_read(s, time, to, &error));
        const float *next = read;
        FOR_POINTS (at, box) {
            double x[3] = {0};
            for (int axis = 0; axis < g->dimensions; axis++)
                x[axis] = g->origin[axis] + (point_along(at, axis) + 0.5) * h;
            const double wanted = fmax(fmin(truth(x, time) / h, WISP_SCENERY_FAR), -2);
            const double got = wide_max((double)*next++, -2);
            miss = (Miss){wide_max(miss.below, wanted - got), wide_max(miss.above, got - wanted)};
        }
    }
    render_sdf_destroy(s);
    return miss;
}

static double ball(const double x[3], double a, double b, double c, double radius) {
    return hypot(hypot(x[0] - a, x[1] - b), x[2] - c) - radius;
}

static double two_balls(const double x[3], double t) {
    return fmin(ball(x, -0.8 + 0.7 * t, 0.3, 0.2, 0.15), ball(x, 0, 0.2, 0.3, 0.1));
}

static void a_ball_passes_another_and_leaves_no_trace(void **state) {
    const Miss miss = miss_of(
        *state,
        scene_from("{domain: {size: [2, .6, .5], origin: [-1, 0, 0], resolution: 17}, obstacles: ["
                   "{sphere: {center: [-.8, .3, .2], radius: .15}, offset: [.7 * t, 0, 0]},"
                   "{sphere: {center: [0, .2, .3], radius: .1}}]}"),
        3, two_balls);
    assert_between(miss.below, 0, 1e-3);
    assert_between(miss.above, 0, 1e-3);
}

static double disc(const double x[3], double t) {
    (void)t;
    return ball(x, 0.5, 0.45, 0, 0.2);
}

static Miss miss_of_formula(Trial *t, const char *format) {
    char formula[128];
    text_format(formula, sizeof formula, format, "(sqrt((x - .5)^2 + (y - .45)^2) - .2)");
    return miss_of(
        t, scene_from("{domain: {size: [1, 1], resolution: 9}, obstacles: [{sdf: '%s'}]}", formula),
        4, disc);
}

static void any_formula_gives_a_distance_that_is_safe_to_step_by(void **state) {
    const Miss scaled = miss_of_formula(*state, "7 * %s");
    assert_between(fmax(scaled.below, scaled.above), 0, 1e-3);
    const Miss levelling = miss_of_formula(*state, "tanh(20 * %s)");
    assert_between(fmax(levelling.below, levelling.above), 0, 0.5);
    const Miss jumping = miss_of_formula(*state, "sign(%s)");
    assert_between(fmax(jumping.below, jumping.above), 0, 0.75); /* half a diagonal */
}

static double moving_cube(const double x[3], double t) {
    double outside = 0, inside = -1;
    for (int axis = 0; axis < 3; axis++) {
        const double beyond = fabs(x[axis] - 0.5 - (axis == 0 ? t / 12 : 0)) - 0.1;
        outside = hypot(outside, fmax(beyond, 0));
        inside = fmax(inside, beyond);
    }
    return outside + fmin(inside, 0);
}

/* It moves by whole cells, so that its samples are the grid's centres. */
static void a_mesh_is_known_as_far_as_a_picture_looks(void **state) {
    double vertices[8][3];
    int32_t triangles[12][3] = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                                {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
    for (int v = 0; v < 8; v++)
        for (int axis = 0; axis < 3; axis++)
            vertices[v][axis] = v >> axis & 1 ? 0.6 : 0.4;
    Scene scene = *scene_from("{domain: {resolution: 12}, obstacles: [{box: {min: [.4, .4, .4], "
                              "max: [.6, .6, .6]}, offset: [t / 12, 0, 0]}]}");
    Obstacle cube = *scene_obstacle(&scene, 0);
    cube.shape.kind = SHAPE_MESH;
    cube.shape.mesh = (Mesh){
        .vertices = vertices, .triangles = triangles, .vertex_count = 8, .triangle_count = 12};
    scene.obstacles.items = &cube;
    const Miss miss = miss_of(*state, &scene, 2, moving_cube);
    assert_between(fmax(miss.below, miss.above), 0, 1e-3);
}

static void too_much_is_refused_and_the_engine_stays_sound(void **state) {
    Trial *t = *state;
    const Scene *scene = scene_from("{domain: {resolution: 10}}");
    WispError none = {0}, many = {0}, lack = {0};
    assert_null(render_sdf_create(t->e, scene, 0, &none));
    assert_contains(none.message, "at least 1, not 0");
    assert_null(render_sdf_create(t->e, scene, 130, &many));
    assert_contains(many.message, "1300×1300×1300 cells are past the limit");
    assert_int_equal(array_try_new(t->e, (int64_t)1 << 50, 1, &lack).count, 0);
    assert_contains(lack.message, "out of memory");
    assert_true(engine_ok(t->e));
}

TEST_GROUP(render_sdf, TEST(a_ball_passes_another_and_leaves_no_trace),
           TEST(any_formula_gives_a_distance_that_is_safe_to_step_by),
           TEST(a_mesh_is_known_as_far_as_a_picture_looks),
           TEST(too_much_is_refused_and_the_engine_stays_sound))

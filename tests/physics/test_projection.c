#include "base/fields.h"
#include "engine/vector.h"
#include "physics/forces.h"
#include "physics/ghosts.h"
#include "tests/support/testing.h"

static double divergence_norm(Trial *t, const Flow *f) {
    const Grid *g = &f->grid;
    const Real *u = trial_get_field(t, g, f->u.along[0]), *v = trial_get_field(t, g, f->u.along[1]);
    const Real *w = g->flat ? u : trial_get_field(t, g, f->u.along[2]);
    double sum = 0;
    FOR_POINTS (at, grid_cells(g)) {
        const int c = grid_index(g, at);
        sum += pow((double)(u[c + 1] - u[c]) + (double)(v[c + g->row] - v[c]) +
                       (double)(w[c + g->plane] - w[c]),
                   2);
    }
    return sqrt(sum);
}

static void shake(Trial *t, const Flow *f) {
    FOR_AXES (axis, &f->grid) {
        Real *u = trial_get_field(t, &f->grid, f->u.along[axis]);
        FOR_POINTS (at, flow_points(f, axis))
            u[grid_index(&f->grid, at)] = (Real)(trial_uniform(t) + sin(0.2 * at.j + axis));
        trial_put_field(t, &f->grid, f->u.along[axis], u);
    }
    ghosts_fill_velocity(f);
}

static void the_reported_divergence_is_the_true_one(void **state) {
    Trial *t = *state;
    static const char *const domains[] = {
        "size: [17, 31, 13], resolution: 31", "size: [17, 31, 13], resolution: 31, boundary: open",
        "size: [5, 1, 9], resolution: 9, boundary: {left: open}", "size: [45, 23], resolution: 45",
        "size: [45, 23], resolution: 45, boundary: {top: open, right: open}"};
    for (int n = 0; n < COUNT_OF(domains); n++) {
        Smoke *s =
            smoke_on(t->e, scene_from("{domain: {%s}, solver: {tolerance: 1e-4}}", domains[n]));
        shake(t, &s->world.flow);
        const double before = divergence_norm(t, &s->world.flow);
        const Projection projection = flow_project(&s->world.flow, &s->pressure, 0.3);
        const double left = divergence_norm(t, &s->world.flow) / before;
        assert_true(projection.converged);
        assert_between(left, 0, 1e-4);
        assert_near(projection.divergence, left, 30 * EPSILON);
    }
}

static void no_fluid_crosses_a_slip_side(void **state) {
    Trial *t = *state;
    Smoke *s = smoke_on(t->e, scene_from("{domain: {resolution: 9}, fluid: {force: [1, 2, 3]}}"));
    const Flow *f = &s->world.flow;
    shake(t, f);
    smoke_run(s, 2);
    FOR_AXES (axis, &f->grid) {
        const Real *u = trial_get_field(t, &f->grid, f->u.along[axis]);
        FOR_POINTS (at, grid_cells(&f->grid))
            if (point_along(at, axis) == 0) {
                assert_near(u[grid_index(&f->grid, at)], 0, 0);
                assert_near(u[grid_index(&f->grid, point_moved(at, axis, 9))], 0, 0);
            }
    }
}

/* p = g (H − y) under an open top, and the same less its mean in a sealed box. */
static void still_fluid_has_hydrostatic_pressure(void **state) {
    Trial *t = *state;
    for (int open = 0; open < 2; open++) {
        Smoke *s = smoke_on(
            t->e, scene_from("{domain: {size: [1, 2], resolution: 20, boundary: {top: %s}},"
                             "fluid: {force: [0, -9]}, solver: {tolerance: 1e-5}}",
                             open ? "open" : "slip"));
        smoke_run(s, 3);
        const Real *p = smoke_field(t, s, WISP_PRESSURE), *u = smoke_field(t, s, WISP_VELOCITY);
        FOR_POINTS (at, box_of(10, 20, 1)) {
            assert_near(p[at.i + 10 * at.j], 9 * (1 + open - 0.1 * (at.j + 0.5)), 2e-3);
            assert_near(u[3 * (at.i + 10 * at.j) + 1], 0, 2e-5);
        }
    }
}

static void a_flow_with_no_divergence_stops_at_rounding(void **state) {
    Trial *t = *state;
    Smoke *s = smoke_on(t->e, scene_from("{domain: {resolution: 14}, solver: {tolerance: 1e-30}}"));
    shake(t, &s->world.flow);
    for (int n = 0; n < 4; n++) {
        const Projection projection = flow_project(&s->world.flow, &s->pressure, 0.1);
        assert_true(projection.converged);
        assert_between(projection.divergence, 0, 1e-30);
        assert_in_range(projection.iterations, 0, n == 0 ? 20 : 2);
    }
}

/* It borrows the spares, ghosts and all. */
static void what_other_phases_left_does_not_matter(void **state) {
    Trial *t = *state;
    static const char *const sides[] = {"slip", "open", "{all: periodic, left: open, right: wall}"};
    for (int n = 0; n < COUNT_OF(sides); n++) {
        const Scene *scene = scene_from(
            "{domain: {size: [9, 14, 6], resolution: 14, boundary: %s}, fluid: {buoyancy: "
            "{density: 1}}, initial: {density: sin(x*y + z)}, obstacles: [%s]}",
            sides[n], n == 1 ? "sphere: {center: [1, 7, 3], radius: 2}" : "");
        const Real *p[2];
        for (int left = 0; left < 2; left++) {
            Smoke *s = smoke_on(t->e, scene);
            const Flow *f = &s->world.flow;
            flow_accelerate(f, f->u, 0, 1);
            for (int spare = 0; spare < FLOW_SPARES; spare++)
                array_fill(t->e, field_array(&f->grid, f->spare[spare]), left * 1e20);
            assert_in_range(flow_project(f, &s->pressure, 1).iterations, 1, 6);
            p[left] = smoke_field(t, s, WISP_PRESSURE);
        }
        assert_memory_equal(p[0], p[1], field_count(&scene->grid, WISP_PRESSURE) * sizeof(Real));
    }
}

TEST_GROUP(projection, TEST(what_other_phases_left_does_not_matter),
           TEST(the_reported_divergence_is_the_true_one), TEST(no_fluid_crosses_a_slip_side),
           TEST(still_fluid_has_hydrostatic_pressure),
           TEST(a_flow_with_no_divergence_stops_at_rounding))

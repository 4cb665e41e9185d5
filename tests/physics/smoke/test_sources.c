/* Emitters and forces. */
#include "physics/smoke/body_forces.h"
#include "physics/smoke/emitters.h"
#include "tests/support/testing.h"

static bool in_sphere(double x, double y, double z) {
    return hypot(hypot(x + 0.93, y - 2.41), z - 0.37) < 0.33;
}

static bool in_box(double x, double y, double z) {
    return x > -0.72 && x < -0.31 && y > 2.5 && z > 0.14 && z < 0.28;
}

/* From (−0.82, 2.2, 0.5) along (0.6, 0.8, 0) for 0.5. */
static bool in_cylinder(double x, double y, double z) {
    const double along = 0.6 * (x + 0.82) + 0.8 * (y - 2.2),
                 across = 0.8 * (x + 0.82) - 0.6 * (y - 2.2);
    return along > 0 && along < 0.5 && hypot(across, z - 0.5) < 0.17;
}

typedef bool Holds(double x, double y, double z);

/* By counting 20³ points in the cell. */
static double share_of(Holds *holds, Point at) {
    double count = 0;
    FOR_POINTS (sub, box_of(20, 20, 20))
        count += holds(-1 + (at.i + (sub.i + 0.5) / 20) / 10, 2 + (at.j + (sub.j + 0.5) / 20) / 10,
                       (at.k + (sub.k + 0.5) / 20) / 10);
    return count / 8000;
}

static void an_emitter_holds_the_share_of_a_cell_that_it_covers(void **state) {
    Trial *t = *state;
    static const struct {
        const char *shape;
        Holds *holds;
    } cases[] = {
        {"sphere: {center: [-0.93, 2.41, 0.37], radius: 0.33}", in_sphere},
        {"box: {min: [-0.72, 2.5, 0.14], max: [-0.31, 9, 0.28]}", in_box},
        {"cylinder: {from: [-0.82, 2.2, 0.5], to: [-0.52, 2.6, 0.5], radius: 0.17}", in_cylinder}};
    for (int n = 0; n < COUNT_OF(cases); n++) {
        Smoke *s = smoke_on(
            t->e, scene_from("{domain: {origin: [-1, 2, 0], resolution: 10, boundary: open},"
                             "emitters: [{%s, temperature: 3, velocity: [1, 2, -4]}]}",
                             cases[n].shape));
        emit(&s->flow, 0, 0.1);
        const Real *heat = smoke_field(t, s, WISP_TEMPERATURE),
                   *u = smoke_field(t, s, WISP_VELOCITY);
        int64_t c = 0;
        double held = 0;
        FOR_POINTS (at, box_of(10, 10, 10)) {
            const double share = share_of(cases[n].holds, at);
            assert_near(heat[c] / 3, share, 0.03);
            for (int axis = 0; axis < 3 && share == 1; axis++)
                assert_near(u[3 * c + axis], ((double[]){1, 2, -4})[axis], 0.01);
            held += share;
            c++;
        }
        assert_true(held > 20);
    }
}

static void a_rate_gives_the_same_total_at_any_step(void **state) {
    Trial *t = *state;
    static const int steps[] = {1, 3, 10, 64};
    for (int n = 0; n < COUNT_OF(steps); n++) {
        Smoke *s = smoke_on(
            t->e,
            scene_from("{domain: {size: [1, 1], resolution: 10}, time: {fps: %d}, emitters: "
                       "[{box: {min: [.2, .2], max: [.5, .6]}, rate: 2, start: .13, stop: .77}]}",
                       steps[n]));
        smoke_run(s, steps[n]);
        assert_near(total_smoke(&s->flow), 2 * (0.77 - 0.13) * 0.3 * 0.4, 10 * EPSILON);
    }
}

static void an_emitter_is_on_from_its_start_until_its_stop(void **state) {
    Trial *t = *state;
    const Scene *scene =
        scene_from("{domain: {resolution: 2}, emitters: [{box: {min: [0, 0, 0], max: [1, 1, 1]},"
                   "density: 1, start: 0.3, stop: 0.6}]}");
    for (int step = 0; step < 8; step++) {
        Smoke *s = smoke_on(t->e, scene);
        emit(&s->flow, step * 0.1, 0.1);
        assert_near(total_smoke(&s->flow), step >= 3 && step < 6, 0);
    }
}

static void open_fluid_accelerates_by_its_buoyancy_and_the_force(void **state) {
    Trial *t = *state;
    Smoke *s = smoke_on(
        t->e, scene_from("{domain: {resolution: 5, boundary: open}, time: {fps: 10},"
                         "initial: {density: 2, temperature: 3}, fluid: {force: [7, 1, -2],"
                         "buoyancy: {density: -0.5, temperature: 4}}}"));
    smoke_run(s, 1);
    const Real *u = smoke_field(t, s, WISP_VELOCITY);
    const double wanted[3] = {0.7, 0.1 * (1 - 0.5 * 2 + 4 * 3), -0.2};
    for (int n = 0; n < 3 * 125; n++)
        assert_near(u[n], wanted[n % 3], 4 * EPSILON);
}

/* Component `of` is x³ for x along `by`, so ω = ±(3x² + h²) by central differences, N points along
 * +x, and N × ω = −(3x² + h²) along `of`. */
static void confines_shear(Trial *t, const char *size, int of, int by) {
    const double h = 0.1, dt = 0.5, strength = 3;
    Flow *f = &smoke_on(t->e, scene_from("{domain: {size: %s, resolution: 10, boundary: open},"
                                         "fluid: {vorticity: %g}}",
                                         size, strength))
                   ->flow;
    Real *u = values_of(t, f, &f->u.along[of]);
    FOR_POINTS (at, domain_points(&f->domain, of))
        u[grid_index(&f->domain.grid, at)] = (Real)pow((point_along(at, by) + 0.5) * h, 3);
    set_values(t, f, &f->u.along[of], u);
    add_vorticity_confinement(&f->domain, &f->u, dt);
    u = values_of(t, f, &f->u.along[of]);
    FOR_POINTS (at, grid_cells(&f->domain.grid)) {
        const double x = (point_along(at, by) + 0.5) * h,
                     change = -dt * strength * h * (3 * x * x + h * h);
        if (x > 0.2 && x < 0.8)
            assert_near(u[grid_index(&f->domain.grid, at)], x * x * x + change,
                        1e-3 * fabs(change));
    }
}

static void confinement_adds_h_n_cross_omega(void **state) {
    for (int of = 0; of < 3; of++)
        for (int by = 0; by < 3; by++)
            if (of != by)
                confines_shear(*state, "[1, 1, 1]", of, by);
    confines_shear(*state, "[1, 1]", 0, 1);
    confines_shear(*state, "[1, 1]", 1, 0);
}

TEST_GROUP(sources, TEST(an_emitter_holds_the_share_of_a_cell_that_it_covers),
           TEST(a_rate_gives_the_same_total_at_any_step),
           TEST(an_emitter_is_on_from_its_start_until_its_stop),
           TEST(open_fluid_accelerates_by_its_buoyancy_and_the_force),
           TEST(confinement_adds_h_n_cross_omega))

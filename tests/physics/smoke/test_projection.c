#include "base/fields.h"
#include "engine/vector.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/smoke/body_forces.h"
#include "tests/support/testing.h"

/* By a plain loop over the faces: ‖h div u‖₂ and max |div u|. */
static VelocityNorms divergence_of(Trial *t, Flow *f) {
    const Grid *g = &f->domain.grid;
    const Real *u[3] = {0}, *open[3] = {0}, *wall[3] = {0};
    FOR_AXES (axis, g) {
        u[axis] = values_of(t, f, &f->u.along[axis]);
        open[axis] = f->obstacles.cut_cells.present
                         ? trial_get_field(t, g, f->obstacles.cut_cells.aperture.along[axis])
                         : NULL;
        wall[axis] = f->obstacles.cut_cells.present
                         ? trial_get_field(t, g, f->obstacles.cut_cells.wall_velocity.along[axis])
                         : NULL;
    }
    VelocityNorms norms = {0};
    FOR_POINTS (at, grid_cells(g)) {
        double outflow = 0, opening = 0;
        FOR_AXES (axis, g)
            for (int end = 0; end < 2; end++) {
                const int face = grid_index(g, point_moved(at, axis, end));
                const double share = open[axis] ? (double)open[axis][face] : 1;
                outflow +=
                    (2 * end - 1) * (share * (double)u[axis][face] +
                                     (share < 1 ? (1 - share) * (double)wall[axis][face] : 0));
                opening += share;
            }
        outflow = opening > 0 ? fabs(outflow) : 0;
        norms.divergence = hypot(norms.divergence, outflow);
        norms.divergence_rate = fmax(norms.divergence_rate, outflow / f->domain.h);
    }
    return norms;
}

static void shake_by(Trial *t, Flow *f, double size) {
    FOR_AXES (axis, &f->domain.grid) {
        Real *u = values_of(t, f, &f->u.along[axis]);
        FOR_POINTS (at, domain_points(&f->domain, axis))
            u[grid_index(&f->domain.grid, at)] =
                (Real)(size * (trial_uniform(t) + sin(0.2 * at.j + axis)));
        set_values(t, f, &f->u.along[axis], u);
    }
}

static void shake(Trial *t, Flow *f) {
    shake_by(t, f, 1);
}

static void check_projection(Trial *t, Smoke *s, double size) {
    Flow *f = &s->flow;
    shake_by(t, f, size);
    const double before = divergence_of(t, f).divergence;
    const Projection projection =
        project(&f->domain, &f->obstacles, &s->pressure, &f->u, (View){0}, 0.3);
    const VelocityNorms wanted = divergence_of(t, f),
                        got = flow_survey(&f->domain, &f->obstacles, &f->u, (View){0}, &f->scalars);
    assert_true(projection.converged);
    assert_near(projection.divergence_before / before, 1, 30 * EPSILON);
    assert_between(wanted.divergence / before, 1e-7, 1e-4);
    assert_near(got.divergence / before, wanted.divergence / before, EPSILON);
    assert_near(got.divergence_rate * f->domain.h / size,
                wanted.divergence_rate * f->domain.h / size, 8 * EPSILON);
}

static void the_reported_divergence_is_the_true_one(void **state) {
    Trial *t = *state;
    static const char *const scenes[] = {
        "domain: {size: [17, 31, 13], resolution: 31}",
        "domain: {size: [17, 31, 13], resolution: 31, boundary: open}",
        "domain: {size: [5, 1, 9], resolution: 9, boundary: {left: open}}",
        "domain: {size: [4.5, 2.3], resolution: 45, boundary: periodic}",
        "domain: {size: [45, 23], resolution: 45, boundary: {top: open, right: open}},"
        "obstacles: [{sphere: {center: [20, 11], radius: 5.3}, offset: [t, 0]}]",
        "domain: {size: [17, 31, 13], resolution: 31},"
        "obstacles: [{sphere: {center: [8, 11, 6], radius: 4.3}}]"};
    for (int n = 0; n < COUNT_OF(scenes); n++)
        check_projection(
            t, smoke_on(t->e, scene_from("{%s, solver: {tolerance: 1e-4}}", scenes[n])), 1);
}

/* The squares of these are out of a Real's range. */
static const double EXTREME_SIZES[] = {(double)REAL_MIN * 1e9, (double)REAL_MAX / 1e9};

static void a_velocity_of_any_size_is_projected(void **state) {
    Trial *t = *state;
    const Scene *scene =
        scene_from("{domain: {size: [21, 13], resolution: 21}, solver: {tolerance: 1e-4}}");
    for (int n = 0; n < COUNT_OF(EXTREME_SIZES); n++)
        check_projection(t, smoke_on(t->e, scene), EXTREME_SIZES[n]);
}

/* Two cosines are modes of the insulated box, and backward Euler divides each by 1 + α λ. */
static void a_scalar_of_any_size_diffuses(void **state) {
    Trial *t = *state;
    const Scene *scene =
        scene_from("{domain: {size: [16, 4], resolution: 16}, initial: {density: 1},"
                   "fluid: {diffusivity: {density: 3}}, solver: {tolerance: 1e-5}}");
    for (int n = 0; n < COUNT_OF(EXTREME_SIZES); n++) {
        Smoke *s = smoke_on(t->e, scene);
        Flow *f = &s->flow;
        Real *q = values_of(t, f, &f->scalars.items[WISP_DENSITY].field);
        double wanted[16] = {0}, given[16] = {0};
        for (int i = 0; i < 16; i++)
            for (int mode = 1; mode <= 5; mode += 4) {
                const double k = mode * M_PI / 16;
                given[i] += cos(k * (i + 0.5));
                const double z = -3 * (2 - 2 * cos(k)), gamma = 1 - M_SQRT1_2; /* Rosenbrock's */
                wanted[i] += cos(k * (i + 0.5)) * (1 + (1 - 2 * gamma) * z) / pow(1 - gamma * z, 2);
            }
        FOR_POINTS (at, grid_cells(&f->domain.grid))
            q[grid_index(&f->domain.grid, at)] = (Real)(EXTREME_SIZES[n] * given[at.i]);
        set_values(t, f, &f->scalars.items[WISP_DENSITY].field, q);
        diffuse_scalars(&(Medium){&f->domain, &f->obstacles, &f->scalars, .u = &f->u},
                        &s->diffusion, 0, 1);
        assert_false(f->scalars.items[WISP_DENSITY].has_missed);
        q = values_of(t, f, &f->scalars.items[WISP_DENSITY].field);
        FOR_POINTS (at, grid_cells(&f->domain.grid))
            assert_near((double)q[grid_index(&f->domain.grid, at)] / EXTREME_SIZES[n], wanted[at.i],
                        1e-5);
    }
}

static void no_fluid_crosses_a_slip_side(void **state) {
    Trial *t = *state;
    Smoke *s = smoke_on(t->e, scene_from("{domain: {resolution: 9}, fluid: {force: [1, 2, 3]}}"));
    Flow *f = &s->flow;
    shake(t, f);
    smoke_run(s, 2);
    FOR_AXES (axis, &f->domain.grid) {
        const Real *u = values_of(t, f, &f->u.along[axis]);
        FOR_POINTS (at, grid_cells(&f->domain.grid))
            if (point_along(at, axis) == 0) {
                assert_near(u[grid_index(&f->domain.grid, at)], 0, 0);
                assert_near(u[grid_index(&f->domain.grid, point_moved(at, axis, 9))], 0, 0);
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
    shake(t, &s->flow);
    const double before = divergence_of(t, &s->flow).divergence;
    for (int n = 0; n < 4; n++) {
        const Projection projection =
            project(&s->flow.domain, &s->flow.obstacles, &s->pressure, &s->flow.u, (View){0}, 0.1);
        assert_true(projection.converged);
        assert_between(divergence_of(t, &s->flow).divergence / before, 0, 10 * EPSILON);
        assert_in_range(projection.iterations, 0, n == 0 ? 20 : 2);
    }
}

/* It works in the scratch fields, whose ghost cells hold what other operators left. */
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
            Flow *f = &s->flow;
            const Forces forces = forces_during(&f->domain, &f->scalars, &s->pressure, 0, 1);
            FOR_AXES (axis, &f->domain.grid) {
                const View u = field_write(&f->u.along[axis]);
                apply_forces(&f->domain, &forces, axis, u, u, 1);
            }
            for (int field = 0; field < f->scratch.count; field++)
                array_fill(t->e, field_array(&f->domain.grid, f->scratch.fields[field]),
                           left * 1e20);
            assert_in_range(
                project(&f->domain, &f->obstacles, &s->pressure, &f->u, (View){0}, 1).iterations, 1,
                6);
            p[left] = smoke_field(t, s, WISP_PRESSURE);
        }
        assert_memory_equal(p[0], p[1], field_count(&scene->grid, WISP_PRESSURE) * sizeof(Real));
    }
}

TEST_GROUP(projection, TEST(what_other_phases_left_does_not_matter),
           TEST(the_reported_divergence_is_the_true_one), TEST(a_velocity_of_any_size_is_projected),
           TEST(a_scalar_of_any_size_diffuses), TEST(no_fluid_crosses_a_slip_side),
           TEST(still_fluid_has_hydrostatic_pressure),
           TEST(a_flow_with_no_divergence_stops_at_rounding))

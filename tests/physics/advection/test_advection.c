#include "physics/advection/momentum.h"
#include "physics/advection/transport.h"
#include "tests/support/testing.h"

static const char *const methods[] = {"semi-lagrangian", "maccormack"};

/* An open unit square or cube, in which both scalars are carried. */
static Smoke *stream(Trial *t, const char *size, int resolution, const char *velocity, int method) {
    return smoke_on(t->e, scene_from("{domain: {size: %s, resolution: %d, boundary: open},"
                                     "initial: {velocity: %s, density: 1, temperature: 1},"
                                     "solver: {advection: %s}}",
                                     size, resolution, velocity, methods[method]));
}

static void carry_scalars(Smoke *s, double dt) {
    Flow *f = &s->flow;
    const Velocity u = velocity_read(&f->domain, &f->u, GHOSTS_FOR_ADVECTION);
    transport_scalars(&(Transport){&f->domain, &f->obstacles, &f->emitters, &s->pressure,
                                   &f->scalars, &f->u, u, .to = u},
                      0, dt);
}

static void carry_momentum(Smoke *s, double dt) {
    Flow *f = &s->flow;
    const Forces forces = forces_during(&f->domain, &f->scalars, &s->pressure, 0, dt);
    advance_momentum((MomentumStep){&f->domain, &f->obstacles, NULL, forces, .dt = dt, speeds_of(f),
                                    &(bool){true}},
                     &f->u, &s->previous, 0);
}

static void whole_cells_of_travel_copy_the_field(void **state) {
    Trial *t = *state;
    Smoke *s = stream(t, "[1, 1, 1]", 16, "[3, -3, 3]", 0);
    Flow *f = &s->flow;
    Real *before = values_of(t, f, &f->scalars.items[WISP_TEMPERATURE].field);
    FOR_POINTS (at, grid_cells(&f->domain.grid))
        before[grid_index(&f->domain.grid, at)] = (Real)trial_uniform(t);
    set_values(t, f, &f->scalars.items[WISP_TEMPERATURE].field, before);
    carry_scalars(s, 1.0 / 16);
    const Real *after = values_of(t, f, &f->scalars.items[WISP_TEMPERATURE].field);
    const Box inner = {{3, 0, 3}, {16, 13, 16}};
    FOR_POINTS (at, inner)
        assert_near(after[grid_index(&f->domain.grid, at)],
                    before[grid_index(&f->domain.grid, point_of(at.i - 3, at.j + 3, at.k - 3))],
                    9 * EPSILON);
}

static double front(double x) {
    return 0.5 + 0.5 * tanh((0.35 - x) / 0.07);
}

/* The L1 error of a smooth front after 0.3 s in the stream (1, 0). It is either the density or the
 * velocity across the stream, which the same equation carries. */
static double front_error(Trial *t, int n, int method, bool in_velocity) {
    Smoke *s = stream(t, "[1, 1]", n, "[1, 0]", method);
    Flow *f = &s->flow;
    Field *field = in_velocity ? &f->u.along[1] : &f->scalars.items[WISP_DENSITY].field;
    Real *values = values_of(t, f, field);
    FOR_POINTS (at, domain_points(&f->domain, in_velocity ? 1 : AT_CENTERS))
        values[grid_index(&f->domain.grid, at)] = (Real)front((at.i + 0.5) / n);
    set_values(t, f, field, values);
    for (int step = 0; step < n / 2; step++)
        (in_velocity ? carry_momentum : carry_scalars)(s, 0.6 / n);
    values = values_of(t, f, field);
    double error = 0;
    for (int i = n / 2; i < n; i++) /* ahead of the clean fluid that has come in */
        error +=
            fabs((double)values[i + (n - 4) * f->domain.grid.row] - front((i + 0.5) / n - 0.3)) / n;
    return error;
}

static double order_of(Trial *t, int method, bool in_velocity) {
    const double coarse = front_error(t, 64, method, in_velocity);
    return log2(coarse / front_error(t, 128, method, in_velocity));
}

static void traces_have_first_and_second_order_and_fluxes_third(void **state) {
    assert_near(order_of(*state, 0, true), 1, 0.2);
    assert_near(order_of(*state, 1, true), 2, 0.2);
    assert_near(order_of(*state, 0, false), 3, 0.2);
}

/* In u = (a y, b z, c x) each component is linear, so a trace back samples it exactly. That holds
 * only if every component is interpolated to the right staggered place. */
static void a_linear_flow_carries_itself_exactly(void **state) {
    Trial *t = *state;
    const double rate[3] = {0.7, -0.4, 0.9}, dt = 0.11, h = 1.0 / 12;
    Smoke *s = stream(t, "[1, 1, 1]", 12, "[0, 0, 0]", 0);
    Flow *f = &s->flow;
    FOR_AXES (axis, &f->domain.grid) {
        Real *u = values_of(t, f, &f->u.along[axis]);
        FOR_POINTS (at, domain_points(&f->domain, axis))
            u[grid_index(&f->domain.grid, at)] =
                (Real)(rate[axis] * (point_along(at, (axis + 1) % 3) + 0.5) * h);
        set_values(t, f, &f->u.along[axis], u);
    }
    carry_momentum(s, dt);
    const Box inner = {{3, 3, 3}, {10, 10, 10}};
    FOR_AXES (axis, &f->domain.grid) {
        const Real *u = values_of(t, f, &f->u.along[axis]);
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        FOR_POINTS (at, inner) {
            const double from = (point_along(at, next) + 0.5) * h -
                                dt * rate[next] * (point_along(at, last) + 0.5) * h;
            assert_near(u[grid_index(&f->domain.grid, at)], rate[axis] * from, 4 * EPSILON);
        }
    }
}

static void scalars_stay_within_their_sources_at_any_step(void **state) {
    Trial *t = *state;
    Smoke *s = smoke_on(
        t->e,
        scene_from("{domain: {resolution: 15}, time: {fps: 3}, fluid: {buoyancy: {density: 9}},"
                   "emitters: [{sphere: {center: [.4, .3, .5], radius: .2}, density: 1}]}"));
    smoke_run(s, 8);
    const Real *density = smoke_field(t, s, WISP_DENSITY);
    double sum = 0;
    for (int c = 0; c < 15 * 15 * 15; c++) {
        assert_between(density[c], -1e-6, 1.001);
        sum += (double)density[c];
    }
    assert_true(sum > 100);
}

static void an_open_side_lets_clean_fluid_in_and_smoke_out(void **state) {
    Trial *t = *state;
    for (int method = 0; method < 2; method++) {
        Smoke *s = stream(t, "[1, 1]", 20, "[-1.5, 0]", method);
        smoke_run(s, 20); /* half the box */
        const Real *density = smoke_field(t, s, WISP_DENSITY),
                   *u = smoke_field(t, s, WISP_VELOCITY);
        for (int row = 0; row < 400; row += 20) {
            assert_near(density[row], 1, 1e-3);
            assert_near(density[row + 19], 0, 1e-3);
        }
        for (int64_t c = 0; c < 400; c++)
            assert_near(u[3 * c], -1.5, 0);
    }
}

static void decay_is_exponential(void **state) {
    Trial *t = *state;
    Smoke *s = smoke_on(
        t->e, scene_from("{domain: {resolution: 3}, initial: {density: 2, temperature: -3},"
                         "fluid: {decay: {density: 0.5, temperature: 4}}}"));
    smoke_run(s, 30);
    assert_near(smoke_field(t, s, WISP_DENSITY)[13], 2 * exp(-0.25), 60 * EPSILON);
    assert_near(smoke_field(t, s, WISP_TEMPERATURE)[13], -3 * exp(-2), 60 * EPSILON);
}

TEST_GROUP(advection, TEST(whole_cells_of_travel_copy_the_field),
           TEST(traces_have_first_and_second_order_and_fluxes_third),
           TEST(a_linear_flow_carries_itself_exactly),
           TEST(scalars_stay_within_their_sources_at_any_step),
           TEST(an_open_side_lets_clean_fluid_in_and_smoke_out), TEST(decay_is_exponential))

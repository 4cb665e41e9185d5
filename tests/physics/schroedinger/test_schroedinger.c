/* The closed forms of incompressible Schrödinger flow. */
#include "physics/diagnostics/diagnostics.h"
#include "physics/schroedinger/schroedinger.h"
#include "tests/support/testing.h"

static Schroedinger *flow_of(Trial *t, const char *rest) {
    Schroedinger *s = trial_host(t, 1, sizeof *s);
    const Scene *scene = scene_from("{model: schroedinger, %s}", rest);
    flow_init(&s->flow, t->e, scene, NULL, schroedinger_model.scratch_fields(scene));
    assert_true(schroedinger_model.start(&s->flow).converged);
    return s;
}

static void run(Schroedinger *s, int steps, double dt) {
    for (int n = 0; n < steps; n++)
        assert_true(schroedinger_model.step(&s->flow, n * dt, dt, (SpeedBounds){0}).converged);
}

static Number psi_of(const Complex *psi, int64_t node) {
    return number_of((double)psi[node].re, (double)psi[node].im);
}

static void a_plane_wave_has_its_velocity_and_its_phase(void **state) {
    Trial *t = *state;
    const double k[3] = {3 * M_PI / 2, -M_PI, 2 * M_PI};
    Schroedinger *s = flow_of(t, "domain: {size: [4, 2, 2], resolution: 22},"
                                 "initial: {velocity: [0.3*pi/2, -0.1*pi, 0.2*pi]}");
    const Complex *before = trial_download(t, s->psi[0]);
    run(s, 48, 1.0 / 48);
    const Complex *after = trial_download(t, s->psi[0]);
    const Number factor = cexp(number_of(0, -0.1 * (k[0] * k[0] + k[1] * k[1] + k[2] * k[2]) / 2));
    Real *u = trial_host(t, 3 * s->psi[0].count, sizeof *u);
    flow_read(&s->flow, WISP_VELOCITY, u);
    for (int64_t n = 0; n < s->psi[0].count; n++) {
        assert_near(cabs(psi_of(after, n) - factor * psi_of(before, n)), 0, 500 * EPSILON);
        for (int axis = 0; axis < 3; axis++)
            assert_near(u[3 * n + axis], 0.1 * k[axis], 100 * EPSILON);
    }
    flow_free(&s->flow);
}

/* From ψ itself: the angle across a node's lower face. */
static double angle_at(Complex *const psi[2], const int n[3], Point at, int axis) {
    const Point back = point_moved(at, axis, -1);
    const int to = at.i % n[0] + n[0] * (at.j % n[1] + n[1] * (at.k % n[2]));
    const int from =
        (back.i + n[0]) % n[0] + n[0] * ((back.j + n[1]) % n[1] + n[1] * ((back.k + n[2]) % n[2]));
    return carg(conj(psi_of(psi[0], from)) * psi_of(psi[0], to) +
                conj(psi_of(psi[1], from)) * psi_of(psi[1], to));
}

/* Where a corrected angle passes ±π, ψ's own differs from the velocity's by a whole turn. */
static void check_projected(Trial *t, Schroedinger *s) {
    Flow *f = &s->flow;
    const Grid *g = &f->domain.grid;
    Complex *psi[2] = {trial_download(t, s->psi[0]), trial_download(t, s->psi[1])};
    const Real *u[3];
    for (int axis = 0; axis < 3; axis++)
        u[axis] = values_of(t, f, &f->u.along[axis % grid_dimensions(g)]);
    const double unit = f->domain.scene->fluid.hbar / f->domain.h;
    int64_t node = 0;
    double norm = 0, peak = 0;
    FOR_POINTS (at, grid_cells(g)) {
        const int c = grid_index(g, at);
        double divergence = 0;
        FOR_AXES (axis, g) {
            const double apart = (double)u[axis][c] / unit - angle_at(psi, g->n, at, axis);
            assert_near(remainder(apart, 2 * M_PI), 0, 300 * EPSILON);
            divergence += (double)u[axis][c + grid_step(g, axis)] - (double)u[axis][c];
        }
        assert_near(divergence / unit, 0, 300 * EPSILON);
        norm = hypot(norm, divergence);
        peak = fmax(peak, fabs(divergence));
        assert_near(hypot(cabs(psi_of(psi[0], node)), cabs(psi_of(psi[1], node))), 1, 8 * EPSILON);
        node++;
    }
    const VelocityNorms reported = flow_survey(&f->domain, &f->obstacles, &f->u, (View){0},
                                               &f->scalars); /* these are all rounding */
    assert_between(reported.divergence, norm / 2, 2 * norm);
    assert_between(reported.divergence_rate * f->domain.h, peak / 2, 2 * peak);
}

static void psi_stays_of_length_one_and_free_of_divergence(void **state) {
    static const char *const scenes[] = {
        "domain: {size: [21, 13, 11], resolution: 21}, fluid: {hbar: 1},"
        "emitters: [{sphere: {center: [1, 6, 5], radius: 3}, velocity: [1, 0.2, 0]}],"
        "obstacles: [{box: {min: [12, 4, 7], max: [15, 20, 20]}}]",
        "domain: {size: [31, 18], resolution: 31}, fluid: {hbar: 1},"
        "initial: {rings: [{center: [29, 9], normal: [1, 0.3], radius: 4}]}"};
    for (int n = 0; n < COUNT_OF(scenes); n++) {
        Schroedinger *s = flow_of(*state, scenes[n]);
        check_projected(*state, s);
        run(s, 12, 0.2);
        check_projected(*state, s);
        flow_free(&s->flow);
    }
}

/* Σ u h along the line in x through cell (j, k). */
static double line_sum(Flow *f, const Real *u, int j, int k) {
    double sum = 0;
    for (int i = 0; i < f->domain.grid.n[0]; i++)
        sum += (double)u[grid_index(&f->domain.grid, point_of(i, j, k))] * f->domain.h;
    return sum;
}

/* The middle of the enstrophy. */
static double core_x(Trial *t, Schroedinger *s) {
    Real *omega = trial_host(t, 3 * s->psi[0].count, sizeof *omega);
    flow_read(&s->flow, WISP_VORTICITY, omega);
    double sum = 0, total = 0;
    for (int64_t n = 0; n < 3 * s->psi[0].count; n++) {
        const double weight = pow((double)omega[n], 2);
        sum += weight * ((double)(n / 3 % 40) + 0.5) / 8;
        total += weight;
    }
    return sum / total;
}

static void a_ring_has_its_circulation_and_travels_along_its_normal(void **state) {
    Trial *t = *state;
    for (int sign = -1; sign <= 1; sign += 2) {
        char scene[200];
        text_format(scene, sizeof scene,
                    "domain: {size: [5, 4, 4], resolution: 40},"
                    "initial: {rings: [{center: [2.5, 2, 2], normal: [%d, 0, 0], radius: 1}]}",
                    3 * sign);
        Schroedinger *s = flow_of(t, scene);
        Flow *f = &s->flow;
        double before = 0;
        for (int second = 0; second < 3; second++) { /* it sets off once ψ₂ has filled its core */
            before = core_x(t, s);
            const Real *u = values_of(t, f, &f->u.along[0]);
            assert_near((line_sum(f, u, 16, 16) - line_sum(f, u, 0, 0)) / (0.2 * M_PI), sign, 1e-3);
            run(s, 16, 1.0 / 16);
        }
        /* Kelvin: Γ/4πR (ln(8R/a) − 1/4) is 0.16 to 0.26 m/s for a core of two cells to a quarter.
         */
        assert_between(sign * (core_x(t, s) - before), 0.16, 0.27);
        flow_free(&s->flow);
    }
}

TEST_GROUP(schroedinger, TEST(a_plane_wave_has_its_velocity_and_its_phase),
           TEST(psi_stays_of_length_one_and_free_of_divergence),
           TEST(a_ring_has_its_circulation_and_travels_along_its_normal))

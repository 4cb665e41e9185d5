#include "physics/particles/particles.h"
#include "tests/support/testing.h"

enum { COUNT = 37 };

/* The worst distance from the start after one turn of a rigid rotation, which is linear and so is
 * interpolated exactly. It turns from axis `from` toward the next one. */
static double turn_error(Trial *t, int from, int steps) {
    const int to = (from + 1) % 3;
    Flow *f =
        &smoke_on(
             t->e,
             scene_from(
                 "{domain: {resolution: 11, boundary: open},"
                 "particles: {count: %d, region: {sphere: {center: [.5, .5, .5], radius: .3}}}}",
                 COUNT))
             ->flow;
    const Domain *d = &f->domain;
    Particles p = particles_create(d, &f->obstacles, &f->pool, false);
    Real *u = values_of(t, f, &f->u.along[from]), *v = values_of(t, f, &f->u.along[to]);
    FOR_POINTS (at, domain_nodes(&f->domain)) {
        u[grid_index(&f->domain.grid, at)] = (Real)(0.5 - (point_along(at, to) + 0.5) / 11);
        v[grid_index(&f->domain.grid, at)] = (Real)((point_along(at, from) + 0.5) / 11 - 0.5);
    }
    set_values(t, f, &f->u.along[from], u);
    set_values(t, f, &f->u.along[to], v);
    Real before[COUNT][3], after[COUNT][3];
    particles_read(d, &p, f->staging, before[0]);
    for (int n = 0; n < steps; n++)
        particles_step(d, &f->obstacles, &f->emitters, &p, &f->u, NULL, 0, 2 * M_PI / steps);
    particles_read(d, &p, f->staging, after[0]);
    double worst = 0;
    for (int n = 0; n < COUNT; n++)
        worst = wide_max(worst, hypot((double)(after[n][from] - before[n][from]),
                                      (double)(after[n][to] - before[n][to])));
    return worst;
}

static void tracers_have_fourth_order(void **state) {
    for (int from = 0; from < 3; from++)
        assert_near(log2(turn_error(*state, from, 12) / turn_error(*state, from, 24)), 4, 0.1);
}

TEST_GROUP(tracers, TEST(tracers_have_fourth_order))

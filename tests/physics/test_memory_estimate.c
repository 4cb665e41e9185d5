/* The memory that a scene needs, and the advice when it does not fit. */
#include <stdlib.h>
#include <string.h>

#include "physics/memory_estimate.h"
#include "physics/schroedinger/schroedinger.h"
#include "physics/simulation.h"
#include "tests/support/testing.h"

enum { FREE_BYTES = 1 << 26 };

typedef struct {
    bool fits, blames_particles;
    int resolution, particles; /* that it advises, or else those that were asked for */
} Advice;

static int number_after(const WispError *error, const char *key, int otherwise) {
    const char *found = strstr(error->message, key);
    return found ? (int)strtol(found + strlen(key), NULL, 10) : otherwise;
}

static Advice advice_for(const Model *model, const Scene *base, int resolution, int particles) {
    Scene scene = *base;
    scene.domain.resolution = resolution;
    scene.grid = scene_grid(&scene, resolution);
    scene.particles.count = particles;
    WispError error = {0};
    MemoryEstimate footprint;
    const bool fits = memory_estimate(model, &scene, 1, FREE_BYTES, &footprint, &error);
    return (Advice){fits, footprint.blames_particles,
                    number_after(&error, "--resolution=", resolution),
                    number_after(&error, "particles.count=", particles)};
}

static void the_larger_part_is_blamed_and_the_advice_is_the_most_that_fits(void **state) {
    (void)state;
    static const struct {
        int resolution, particles;
        bool blames_particles, changes_grid;
    } cases[] = {{16, 1000000000, true, false},
                 {16, 5000000, true, false},
                 {500, 0, false, true},
                 {500, 1000, false, true},
                 {500, 1000000000, true, true}};
    for (int wave = 0; wave < 2; wave++) {
        const Model *model = wave ? &schroedinger_model : &smoke_model;
        const Scene *scene = scene_from("{model: %s, domain: {}}", wave ? "schroedinger" : "smoke");
        for (int n = 0; n < COUNT_OF(cases); n++) {
            const Advice a = advice_for(model, scene, cases[n].resolution, cases[n].particles);
            assert_false(a.fits);
            assert_int_equal(a.blames_particles, cases[n].blames_particles);
            assert_int_equal(a.resolution != cases[n].resolution, cases[n].changes_grid);
            assert_true(advice_for(model, scene, a.resolution, a.particles).fits);
            assert_false(advice_for(model, scene, a.resolution + !a.blames_particles,
                                    a.particles + a.blames_particles)
                             .fits);
        }
    }
}

static void obstacles_take_the_memory_that_is_foretold(void **state) {
    Trial *t = *state;
    const Scene *scene = scene_from("{domain: {resolution: 20}, obstacles: "
                                    "[{sphere: {center: [.5, .5, .5], radius: .2}}]}");
    MemoryEstimate foretold;
    assert_true(simulation_fits(t->e, scene, &foretold, &(WispError){0}));
    smoke_field(t, smoke_on(t->e, scene), WISP_PRESSURE);
    assert_near((double)engine_usage(t->e).peak_bytes, foretold.bytes, 16 * SCALAR_BYTES);
}

TEST_GROUP(memory_estimate, TEST(the_larger_part_is_blamed_and_the_advice_is_the_most_that_fits),
           TEST(obstacles_take_the_memory_that_is_foretold))

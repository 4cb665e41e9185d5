/* One rank's engine fails in the middle of a simulation, each time at another of its transfers.
 * Every rank must come back with that error. The communicator and the other engines must still
 * work. */
#include "io/scene/memory.h"
#include "physics/simulation.h"
#include "tests/ranks/checks.h"

enum { TRIALS = 24 };

static const char *const SCENE =
    "{domain: {size: [1, 1], resolution: 24, boundary: {top: open}}, time: {fps: 10},"
    " initial: {velocity: [y, x], density: x}, probes: [{at: [0.5, 0.5]}], particles: {count: 40},"
    " obstacles: [{sphere: {center: [0.4, 0.5], radius: 0.2}, offset: [t, 0]}]}";

static struct {
    Engine *e;
    int waits_left;
    bool (*wait)(Communicator *c);
} fuse;

static bool wait_and_burn(Communicator *c) {
    if (fuse.waits_left-- == 0)
        engine_fail(fuse.e, WISP_FAILED, "the fuse", "it has blown");
    return fuse.wait(c);
}

static WispError simulate(Communicator *c, const Scene *scene, int waits) {
    WispError error = {0};
    Engine *e = fuse.e = engine_create(0, 1, &error);
    fuse.waits_left = waits;
    engine_join(e, c);
    Simulation *s = simulation_create(e, scene, &error);
    WispDiagnostics diagnostics;
    for (int frame = 0; s && frame < 2 && simulation_advance(s, &error); frame++)
        simulation_diagnose(s, &diagnostics, NULL, &error);
    simulation_destroy(s);
    if (waits < 0 && !engine_ok(e))
        error = (WispError){WISP_FAILED, "a sound engine was left failed"};
    engine_leave(e);
    engine_destroy(e);
    return error;
}

bool check_failures(Communicator *c, WispError *error) {
    Scene scene = {0};
    fuse.wait = c->wait;
    c->wait = wait_and_burn;
    const bool is_loaded = load_scene(&scene, SCENE, error);
    for (int trial = 0; is_loaded && trial < TRIALS && c->agree(c, error); trial++) {
        const WispError got = simulate(c, &scene, c->rank == trial % c->size ? 13 * trial : -1);
        if (!strstr(got.message, "the fuse: it has blown"))
            error_set(error, WISP_FAILED, "trial %d ended with '%s'", trial, got.message);
    }
    if (c->agree(c, error))
        *error = simulate(c, &scene, -1);
    scene_free(&scene);
    return c->agree(c, error);
}

/* Counts what the steps of a scene's last frame send. */
#include <stdio.h>

#include "io/scene/memory.h"
#include "physics/simulation.h"
#include "tests/ranks/checks.h"

static int64_t exchanges;
static bool (*plain_wait)(Communicator *c);

static bool count_and_wait(Communicator *c) {
    exchanges++;
    return plain_wait(c);
}

static void count_last_frame(Engine *e, Simulation *s, WispError *error) {
    Communicator *c = engine_communicator(e);
    plain_wait = c->wait;
    c->wait = count_and_wait;
    const Traffic before = c->traffic;
    const WispProgress start = simulation_progress(s);
    if (!simulation_advance(s, error))
        return;
    const WispProgress end = simulation_progress(s);
    const double steps = (double)(end.steps - start.steps);
    double counts[4] = {(double)exchanges / steps,
                        (double)(c->traffic.messages - before.messages) / steps,
                        (double)(c->traffic.bytes - before.bytes) / steps,
                        (double)(c->traffic.collectives - before.collectives) / steps};
    ranks_max(e, counts, 4);
    if (c->rank == 0)
        printf("{\"exchanges\": %g, \"messages\": %g, \"bytes\": %g, \"reductions\": %g, "
               "\"iterations\": %g}\n",
               counts[0], counts[1], counts[2], counts[3],
               (double)(end.pressure_iterations - start.pressure_iterations) / steps);
}

bool print_traffic(Engine *e, const char *yaml, WispError *error) {
    Scene scene = {0};
    Simulation *s = load_scene(&scene, yaml, error) ? simulation_create(e, &scene, error) : NULL;
    for (int frame = 1; s && frame < scene.time.frames; frame++)
        simulation_advance(s, error);
    if (s)
        count_last_frame(e, s, error);
    simulation_destroy(s);
    scene_free(&scene);
    return ranks_agree(e, error);
}

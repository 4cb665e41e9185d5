/* Temporary: particles at rest in a sphere or a box, or else half of them on two rings. */
#include "physics/simulation.h"

typedef struct {
    Engine *e;
    const Scene *scene;
} Head;

static double uniform(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

bool simulation_read_particles(Simulation *s, void *to, WispError *error) {
    (void)error;
    const Scene *scene = ((Head *)s)->scene;
    const Shape *r = &scene->particles.region;
    uint64_t state = 1;
    for (int64_t n = 0; n < scene->particles.count; n++) {
        const double a = 2 * M_PI * uniform(&state), b = 2 * M_PI * uniform(&state);
        const double core = 0.15 * pow(uniform(&state), 2), R = 0.5 + core * cos(b);
        const double ring[3] = {1.3 + (double)(n & 2) * 0.6 + core * sin(b), 1 + R * cos(a),
                                1 + R * sin(a)};
        for (int k = 0; k < 3; k++) {
            const double u = uniform(&state);
            ((Real *)to)[3 * n + k] =
                (Real)(r->kind == SHAPE_BOX      ? r->min[k] + u * (r->max[k] - r->min[k])
                       : r->kind == SHAPE_SPHERE ? r->center[k] + (u - 0.5) * r->radius
                       : n & 1                   ? (double)NAN
                                                 : ring[k]);
        }
    }
    return true;
}

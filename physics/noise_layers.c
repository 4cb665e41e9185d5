#include "physics/noise_layers.h"

#include "engine/random.h"

/* The offset keeps the lattices of two layers from lining up. */
Noise noise_layer(const Domain *d, double cells, int seed, int64_t turn, double weight) {
    const Uint64 bits = random_bits(random_bits(0, (Uint64)seed), (Uint64)turn);
    Noise n = {.seed = (uint32_t)bits, .weight = (Real)weight};
    FOR_AXES (axis, &d->grid) {
        const double length = d->grid.n[axis];
        const double period = domain_is_periodic(d, axis) ? fmax(round(length / cells), 2) : 0;
        n.frequency =
            vec3_with(n.frequency, axis, (Real)(period > 0 ? period / length : 1 / cells));
        n.offset = vec3_with(n.offset, axis, (Real)(bits >> (32 + 8 * axis) & 255) / 256);
        n.period = vec3_with(n.period, axis, (Real)period);
        n.inverse = vec3_with(n.inverse, axis, (Real)(period > 0 ? 1 / period : 0));
    }
    return n;
}

void noise_layers_at(const Domain *d, const NoisePattern *pattern, double t, double weight,
                     Noise layers[2]) {
    const double turns = fmin(t * pattern->speed, 1e15), s = turns - floor(turns),
                 angle = M_PI_2 * s * s * (3 - 2 * s);
    for (int n = 0; n < 2; n++)
        layers[n] = noise_layer(d, fmax(pattern->size / d->h, 1e-3), pattern->seed,
                                (int64_t)turns + n, weight * (n ? sin(angle) : cos(angle)));
}

/* A node's variance is 1/3. A slope has 12/5 of that, and each other axis leaves 26/35. */
double noise_weight_of_curl(const Domain *d, double cells) {
    const double slope = 0.8 * 26 / 35;
    return cells / sqrt(d->grid.is_2d ? 2 * slope : 6 * slope * 26 / 35);
}

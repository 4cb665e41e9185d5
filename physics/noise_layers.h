/* Makes the Noise that kernels read. */
#ifndef WISP_PHYSICS_NOISE_LAYERS_H
#define WISP_PHYSICS_NOISE_LAYERS_H

#include "physics/domain.h"
#include "physics/noise.h"

/* With features of about `cells`, so that a whole number of them fit a periodic axis. Each seed and
 * each turn gives another pattern. */
Noise noise_layer(const Domain *d, double cells, int seed, int64_t turn, double weight);

/* Two layers whose sum is a pattern at time t. One fades into the next with no change of the rms.
 */
void noise_layers_at(const Domain *d, const NoisePattern *pattern, double t, double weight,
                     Noise layers[2]);

/* The weight that gives the curl of a layer an rms of 1. */
double noise_weight_of_curl(const Domain *d, double cells);

#endif

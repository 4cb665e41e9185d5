/* A weighted mean, as a reduction. For kernels and host. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_MEAN_H
#define WISP_PHYSICS_DIAGNOSTICS_MEAN_H

#include "engine/real.h"

typedef struct {
    Wide sum, weight;
} Mean;

INLINE Mean mean_of(Wide sum, Wide weight) {
    const Mean mean = {sum, weight};
    return mean;
}

INLINE Mean mean_term(Real value, Real weight) {
    return mean_of((Wide)(weight * value), (Wide)weight);
}

INLINE Mean mean_add(Mean x, Mean y) {
    return mean_of(x.sum + y.sum, x.weight + y.weight);
}

/* Zero if nothing has any weight. */
INLINE Real mean_value(Mean mean) {
    return wide_ratio(mean.sum, mean.weight + (Wide)(mean.weight == 0));
}

#endif

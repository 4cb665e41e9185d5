/* The sparse factorisations that the host's libraries offer. */
#ifndef WISP_ENGINE_HOST_FACTORS_H
#define WISP_ENGINE_HOST_FACTORS_H

#include "base/factor_plan.h"

typedef void HostFactors;

/* As in engine/sparse_factors.h. Even after a failure, `analyze` may return something to release.
 * The right-hand sides are consecutive columns, complex if the matrix is. */
typedef struct {
    HostFactors *(*analyze)(const WispMatrix *A, FactorKind kind, FactorForecast *forecast,
                            WispError *error);
    bool (*factor)(HostFactors *f, WispError *error);
    void (*solve)(HostFactors *f, double *B, int columns, bool adjoint, WispError *error);
    void (*release)(HostFactors *f);
} HostFactorizer;

extern const HostFactorizer band_factorizer, mumps_factorizer;

#endif

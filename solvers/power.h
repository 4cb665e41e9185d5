/* Power iteration: the eigenvalue of greatest modulus. */
#ifndef WISP_SOLVERS_POWER_H
#define WISP_SOLVERS_POWER_H

#include "engine/matrix.h"

typedef WispPowerResult PowerResult;

PowerResult power_iterate(Engine *e, Matrix A, const WispPowerOptions *options);

/* On a matrix of n × n numbers, uniform in [0, 1). */
bool power_of_random(Engine *e, int64_t n, const WispPowerOptions *options, PowerResult *result,
                     WispError *error);

#endif

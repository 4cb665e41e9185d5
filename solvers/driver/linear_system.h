/* A X = B for matrices on the host, from the choice of a method to the verdict. */
#ifndef WISP_SOLVERS_DRIVER_LINEAR_SYSTEM_H
#define WISP_SOLVERS_DRIVER_LINEAR_SYSTEM_H

#include "engine/engine.h"

/* As wisp_solve. */
bool system_solve(Engine *e, const WispMatrix *A, const WispMatrix *B,
                  const WispSolveOptions *options, WispSolveResult *result, WispError *error);

#endif

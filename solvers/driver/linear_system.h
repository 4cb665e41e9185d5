/* Solves A X = B for host matrices: chooses a method, refines the solution, and gives the
 * verdict. */
#ifndef WISP_SOLVERS_DRIVER_LINEAR_SYSTEM_H
#define WISP_SOLVERS_DRIVER_LINEAR_SYSTEM_H

#include "engine/engine.h"

/* Implements wisp_solve. */
bool linear_system_solve(Engine *e, const WispMatrix *A, const WispMatrix *B,
                         const WispSolveOptions *options, WispSolveResult *result,
                         WispError *error);

#endif

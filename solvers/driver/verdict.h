/* What a solve's end says about the matrix, in words. */
#ifndef WISP_SOLVERS_DRIVER_VERDICT_H
#define WISP_SOLVERS_DRIVER_VERDICT_H

#include "solvers/driver/solver.h"

/* Each sets the result's verdict and cause. */

/* Whether the method can be seen to fail before it starts. */
bool verdict_before_solve(WispSolveResult *result, const Problem *p, MethodChoice choice);

/* From the outcome and the figures already in the result. It also sets the warning. */
void verdict_after_solve(Engine *e, WispSolveResult *result, const Problem *p, const Solver *solver,
                         SolveOutcome outcome, double tolerance);

#endif

/* Turns the outcome of a solve into a verdict and a message for the user. */
#ifndef WISP_SOLVERS_DRIVER_VERDICT_H
#define WISP_SOLVERS_DRIVER_VERDICT_H

#include "solvers/driver/solver.h"

/* These set the result's verdict and cause. */

/* Returns true if the method needs a positive definite matrix, and this one plainly is not. */
bool verdict_before_solve(WispSolveResult *result, const Problem *p, MethodChoice choice);

/* Returns true if A is Hermitian with A·1 = 0, and a column of B is plainly not in its range. */
bool verdict_if_inconsistent(WispSolveResult *result, const Problem *p, const WispMatrix *B,
                             double tolerance);

/* Judges by the outcome and the errors already in the result. It also sets the warning. */
void verdict_after_solve(Engine *e, WispSolveResult *result, const Problem *p, const Solver *solver,
                         SolveOutcome outcome, double tolerance);

/* For a solve that has only its factors to go by. Returns whether they can give any digit. */
bool verdict_of_factors(WispSolveResult *result, const Direct *direct, double condition,
                        bool is_square);

#endif

/* Solves A X = B for host matrices: chooses a method, refines the solution, and gives the
 * verdict. */
#ifndef WISP_SOLVERS_DRIVER_LINEAR_SYSTEM_H
#define WISP_SOLVERS_DRIVER_LINEAR_SYSTEM_H

#include "engine/engine.h"

typedef struct LinearSystem LinearSystem;

/* These implement wisp_solver_create, _solve and _destroy. */
LinearSystem *linear_system_create(Engine *e, const WispMatrix *A, const WispSolveOptions *options,
                                   WispPreconditioner preconditioner, WispError *error);
bool linear_system_solve(LinearSystem *s, const WispMatrix *B, WispSolveResult *result,
                         WispError *error);
void linear_system_destroy(LinearSystem *s);

bool solve_options_check(const WispSolveOptions *o, WispPreconditioner preconditioner,
                         WispError *error);

#endif

/* Linear systems whose matrix, right-hand sides and solution all stay on the engine. */
#ifndef WISP_SOLVERS_RESIDENT_SYSTEM_H
#define WISP_SOLVERS_RESIDENT_SYSTEM_H

#include "base/arrays.h"
#include "engine/engine.h"

/* This implements wisp_operator_solve. */
bool resident_solve(Engine *e, const WispOperator *A, const WispOperator *preconditioner,
                    WispAddress X, const WispArray *B, const WispSolveOptions *options,
                    WispSolveResult *result, WispError *error);

#endif

/* Rough costs of the sparse methods, by which `auto` chooses. The unit is a second of one nominal
 * processor, so the choice is the same on every machine and engine, and in every run. */
#ifndef WISP_SOLVERS_DRIVER_COST_MODEL_H
#define WISP_SOLVERS_DRIVER_COST_MODEL_H

#include "base/factor_plan.h"
#include "engine/engine.h"

double cost_of_product(const WispMatrix *A);

/* Of the factorisation, and of that many right-hand sides. */
double cost_of_factors(const FactorForecast *f, int64_t rows, double solves);

/* Guesses the operations and the entries of a sparse A's factors without ordering it, from the
 * widths of the levels of a breadth-first search. It is right within a few times for a mesh, and
 * too high for a graph like a tree. */
FactorForecast cost_guess_factors(Engine *e, const WispMatrix *A, FactorKind kind);

#endif

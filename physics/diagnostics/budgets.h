/* The budgets of the scalars, and the flow through the sides.
 *
 * Each operator tallies what it adds to a scalar's excess over the ambient value. This adds the
 * ambient value's own part, which goes with the volume of the fluid. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_BUDGETS_H
#define WISP_PHYSICS_DIAGNOSTICS_BUDGETS_H

#include "physics/scalars.h"

/* Each array has a value for each term. All are NULL if no budgets are kept. */
typedef struct {
    double *volumes;    /* of fluid that it has let in; only if some ambient value is not 0 */
    double *heat_rates; /* at which it added to the temperature in the last step */
    double *report;     /* room for the results of the last two calls below */
    double open_volume; /* at t = 0 */
} Budgets;

Budgets budgets_create(const Domain *d, const Obstacles *o, Pool *pool, const ScalarList *scalars);

/* Around each step. `from` is the velocity at its start. */
void budgets_begin_step(const Domain *d, Budgets *b, const ScalarList *scalars);
void budgets_end_step(const Domain *d, const Obstacles *o, Budgets *b, ScalarList *scalars,
                      VectorField *u, Velocity from, double dt);

void budgets_serialize(const Domain *d, Budgets *b, ScalarList *scalars, Serializer *s);

/* ∫ value over the open volume, with the ambient value. */
double scalar_total(const Domain *d, const Obstacles *o, const ScalarList *scalars, int index);

/* What each term has added to that since t = 0. */
const double *budgets_terms(const Domain *d, const Obstacles *o, Budgets *b,
                            const CarriedScalar *q);

/* The volume that each term lets in, in a second. */
const double *budgets_flow_rates(const Domain *d, const Obstacles *o, Budgets *b,
                                 const ScalarList *scalars, VectorField *u);

#endif

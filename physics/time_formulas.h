/* The scene's formulas of time that drive the flow, and the step that resolves them.
 *
 * A step sees a side, an obstacle or a held value only at a few moments. So it is kept short enough
 * for each such formula to be nearly straight within it, and a pulse or a shake is not missed. */
#ifndef WISP_PHYSICS_TIME_FORMULAS_H
#define WISP_PHYSICS_TIME_FORMULAS_H

#include "physics/domain.h"

typedef struct {
    Quantity q;
    bool is_position; /* if so, its rate of change is what drives the flow */
    int side, part;   /* for a formula that may vary along a side */
    double ambient;   /* what it counts from */
    double peak;      /* of its magnitude, in the seconds around this frame */
    double integral;  /* of its magnitude, over this frame and the next */
} TimeFormula;

typedef struct {
    int count;
    TimeFormula *items;
    int64_t frame; /* for which the peaks and integrals were found */
} TimeFormulas;

TimeFormulas time_formulas_create(const Domain *d, Pool *pool);

/* The longest step from t, up to `span`, in which all are nearly straight. */
double time_formulas_resolve(const Domain *d, TimeFormulas *all, double t, double span);

#endif

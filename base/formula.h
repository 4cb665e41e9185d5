/* Values of a scene that may vary in space and time. */
#ifndef WISP_BASE_FORMULA_H
#define WISP_BASE_FORMULA_H

#include <math.h>
#include <stdbool.h>

#include "base/formula_operations.h"

/* One step of a formula in postfix order. It replaces its operands on a stack by its result. */
typedef struct {
    FormulaOperation operation;
    int operands;
    double number; /* of FORMULA_NUMBER */
} FormulaStep;

enum {
    FORMULA_MAX_FIELDS = 7,
    FORMULA_MAX_STACK = 64
}; /* the first are values that vary in space */

typedef struct Formula Formula;
struct Formula {
    /* Returns the value at position x (m) and time t (s), which may be NaN. It is thread-safe. */
    double (*evaluate)(const Formula *self, const double x[3], double t);
    bool uses_space, uses_time;
    const char *text;           /* of keyframes, their YAML map */
    const char *place;          /* "plume.yaml:12:5" */
    const FormulaStep *program; /* only of one that an engine evaluates; it ends with FORMULA_END */
};

/* A formula if `formula` is set, and otherwise the constant `value`. A quantity that the scene
 * omits has no formula and the value NaN. */
typedef struct {
    double value;
    const Formula *formula;
} Quantity;

typedef struct {
    double value[3];
    const Formula *formula[3];
} VectorQuantity;

static inline Quantity quantity_along(const VectorQuantity *v, int axis) {
    return (Quantity){v->value[axis], v->formula[axis]};
}

static inline bool quantity_is_set(Quantity q) {
    return q.formula || !isnan(q.value);
}

static inline bool quantity_depends_on_time(Quantity q) {
    return q.formula && q.formula->uses_time;
}

/* Of one that depends on t alone; 0 if it is not set. */
static inline double quantity_of_time(Quantity q, double t) {
    return q.formula        ? q.formula->evaluate(q.formula, (const double[3]){0}, t)
           : isnan(q.value) ? 0
                            : q.value;
}

/* Whether it may be nonzero at some place or time. */
static inline bool quantity_is_nonzero(Quantity q) {
    return q.formula || fabs(q.value) > 0;
}

static inline bool vector_quantity_is_nonzero(const VectorQuantity *v) {
    return quantity_is_nonzero(quantity_along(v, 0)) || quantity_is_nonzero(quantity_along(v, 1)) ||
           quantity_is_nonzero(quantity_along(v, 2));
}

#endif

/* The functions that a formula may call. */
#ifndef WISP_IO_FORMULA_FUNCTIONS_H
#define WISP_IO_FORMULA_FUNCTIONS_H

#include "base/formula_operations.h"

/* Exactly one of the four function pointers is set. */
typedef struct {
    const char *name;
    FormulaOperation operation;
    double (*unary)(double);
    double (*binary)(double, double);
    double (*ternary)(double, double, double);
    double (*variadic)(const double *arguments, int count); /* count ≥ 1 */
} FormulaFunction;

extern const FormulaFunction formula_functions[]; /* ends in a NULL name */

#endif

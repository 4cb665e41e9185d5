/* The functions that a formula may call. */
#ifndef WISP_IO_FORMULA_FUNCTIONS_H
#define WISP_IO_FORMULA_FUNCTIONS_H

/* Each has one of the four forms. */
typedef struct {
    const char *name;
    double (*unary)(double);
    double (*binary)(double, double);
    double (*ternary)(double, double, double);
    double (*variadic)(const double *arguments, int count); /* at least one */
} FormulaFunction;

extern const FormulaFunction formula_functions[]; /* ends in a NULL name */

#endif

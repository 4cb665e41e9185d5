/* Adaptive quadrature on the host, for formulas that may have jumps and kinks. */
#ifndef WISP_PHYSICS_QUADRATURE_H
#define WISP_PHYSICS_QUADRATURE_H

typedef double ScalarFunction(const void *self, double x);

/* The mean of f from a to b, by Simpson's rule on `pieces` equal pieces. It bisects each piece in
 * which f is far from straight, and so places a jump within 1/512 of a piece. */
double quadrature_mean(ScalarFunction *f, const void *self, double a, double b, int pieces);

#endif

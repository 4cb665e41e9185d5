/* The kernel of heat.c. */
#include "engine/kernel.h"

typedef struct {
    View y, x;
    Real r; /* κ dt / h² */
    int n;
} HeatArgs;

/* y = (I − κ dt ∂²/∂x²) x, with both ends of the rod held at zero. */
KERNEL(heat_implicit, HeatArgs) {
    const Real left = at.i > 0 ? AT(a->x, at.i - 1) : 0;
    const Real right = at.i < a->n - 1 ? AT(a->x, at.i + 1) : 0;
    AT(a->y, at.i) = AT(a->x, at.i) + a->r * (2 * AT(a->x, at.i) - left - right);
}

/* The kernel of derivative.c. */
#include "engine/dual.h"
#include "engine/kernel.h"

typedef struct {
    View times;
    Dual rate; /* the variable */
} DecayArgs;

/* f(k) = Σ e^(−kt) sin(kt) over the times t. */
KERNEL_REDUCE(decay, DecayArgs, Dual, dual_of(0, 0), dual_add, NO_TAG) {
    const Dual kt = dual_scale(AT(a->times, at.i), a->rate);
    return dual_times(dual_exp(dual_scale(-1, kt)), dual_sin(kt));
}

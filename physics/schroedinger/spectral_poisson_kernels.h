#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    View spectrum;
    View eigenvalues[3];
    int waves[2];
    Real cells;
} SpectralArgs;

KERNEL(spectral_divide, SpectralArgs) {
    const Int64 n = at.i + a->waves[0] * (at.j + (Int64)a->waves[1] * at.k);
    const Real lambda =
        AT(a->eigenvalues[0], at.i) + AT(a->eigenvalues[1], at.j) + AT(a->eigenvalues[2], at.k);
    const Real factor = (Real)(lambda < 0) / (a->cells * (lambda < 0 ? lambda : 1));
    AT(a->spectrum, 2 * n) *= factor;
    AT(a->spectrum, 2 * n + 1) *= factor;
}

/* Copies between a whole complex array and the part of it that a real transform takes or gives:
 * real values, or the half of a spectrum. */
#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    int n[3];
    View whole, part;
    int row; /* the length of the part's rows */
    int is_spectrum;
} FourierArgs;

INLINE int fourier_index(const FourierArgs *a, Point at, int row) {
    return at.i + row * (at.j + a->n[1] * at.k);
}

/* The other half of a spectrum follows by Hermitian symmetry. */
KERNEL(fourier_load, FourierArgs) {
    const int mirrors = at.i >= a->row;
    const int k = at.k % a->n[2]; /* within its own transform of the batch */
    const Point opposite =
        point_of(a->n[0] - at.i, at.j ? a->n[1] - at.j : 0, at.k + (k ? a->n[2] - 2 * k : 0));
    Complex z =
        element_at(a->part, fourier_index(a, mirrors ? opposite : at, a->row), a->is_spectrum);
    z.im = mirrors ? -z.im : z.im;
    AT_AS(Complex, a->whole, fourier_index(a, at, a->n[0])) = z;
}

KERNEL(fourier_store, FourierArgs) {
    element_set(a->part, fourier_index(a, at, a->row), a->is_spectrum,
                AT_AS(Complex, a->whole, fourier_index(a, at, a->n[0])));
}

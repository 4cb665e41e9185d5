/* What a square matrix's entries say about the methods that suit it. */
#ifndef WISP_SOLVERS_DRIVER_TRAITS_H
#define WISP_SOLVERS_DRIVER_TRAITS_H

#include "solvers/driver/problem.h"

/* A rectangle has none of them, and a dense matrix only the first two. */
typedef struct {
    int sign;               /* 1 or −1 if the real part of the whole diagonal has that sign */
    bool has_zero_row_sums; /* like a Laplacian with only Neumann conditions */
    bool is_symmetric;      /* complex, with A = Aᵀ */
    bool has_waves;         /* Re 1ᴴA 1 has the other sign, as in Helmholtz's equation */
    bool is_like_diffusion; /* it has a sign, no waves, and the other entries mostly oppose it */
    /* The least of 1 − Σ |the other entries| / |the diagonal one|, in a row and in a column. */
    double row_dominance, column_dominance;
} Traits;

Traits traits_of(Engine *e, const Problem *p);

static inline bool traits_may_be_definite(const Problem *p, Traits t) {
    return p->is_hermitian && t.sign != 0 && !t.has_waves;
}

#endif

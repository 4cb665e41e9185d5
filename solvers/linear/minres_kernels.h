/* The fused vector updates of MINRES. */
#include "engine/kernel.h"

/* older = of_fresh·fresh + of_last·last + of_older·older, which both recurrences have. */
typedef struct {
    View fresh, last, older;
    Real of_fresh, of_last, of_older;
} ThreeTerms;

typedef struct {
    ThreeTerms w;
    View x, r, v;
    Real step, of_r, of_v;
} MinresArgs;

INLINE Real three_terms_advance(const ThreeTerms *t, int i) {
    const Real next =
        t->of_fresh * AT(t->fresh, i) + t->of_last * AT(t->last, i) + t->of_older * AT(t->older, i);
    AT(t->older, i) = next;
    return next;
}

KERNEL(minres_lanczos, ThreeTerms) {
    three_terms_advance(a, at.i);
}

/* The next direction w, x += step·w, and the recurrence for r; sums r·r. */
KERNEL_DOT(minres_update, MinresArgs, NO_TAG) {
    AT(a->x, at.i) += a->step * three_terms_advance(&a->w, at.i);
    const Real r = a->of_r * AT(a->r, at.i) + a->of_v * AT(a->v, at.i);
    AT(a->r, at.i) = r;
    return r * r;
}

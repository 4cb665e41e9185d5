#include "solvers/eigenvalue/balancing.h"

#include <limits.h>

/* Σ |vᵢ| over all the eigenvectors, with a floor of ε², below which the elements are not
 * accurate. */
static double element_size_of(const HostEigenpairs *all, int64_t i) {
    double size = (double)REAL_EPSILON * (double)REAL_EPSILON;
    for (int k = 0; k < all->found.count; k++)
        size += number_modulus(all->pairs[k].v[i]);
    return size;
}

bool balancing_improve(Engine *e, Pool *pool, Balancing *b, const HostEigenpairs *right,
                       const HostEigenpairs *left) {
    const Distribution d = right->d;
    int *own = pool_host(e, pool, (2 * d.count + d.whole) * (int64_t)sizeof(int), NULL);
    if (!own)
        return false;
    int *total = own + d.count, *rows = total + d.count, least = INT_MAX, greatest = INT_MIN;
    for (int64_t i = 0; i < d.count; i++) {
        const double ratio = element_size_of(right, i) / element_size_of(left, i);
        own[i] = isfinite(ratio) && ratio > 0 ? ilogb(sqrt(2 * ratio)) : 0;
        total[i] = own[i] + (b->exponents ? b->exponents[i] : 0);
    }
    const int *cols = pool_gathered(e, pool, d, own, sizeof *own);
    if (!cols)
        return false;
    for (int64_t i = 0; i < d.whole; i++) {
        rows[i] = -cols[i];
        least = int_min(least, cols[i]);
        greatest = int_max(greatest, cols[i]);
    }
    if (greatest - least < 5)
        return false;
    const Problem balanced = problem_scaled(e, pool, &b->balanced, rows, cols);
    if (!engine_ok(e) || !(balanced.norm < 1000 * b->balanced.norm))
        return false;
    *b = (Balancing){balanced, total};
    return true;
}

void balancing_undo(Engine *e, const Balancing *b, HostEigenpairs *all) {
    for (int k = 0; b->exponents && k < all->found.count; k++) {
        HostEigenpair *pair = &all->pairs[k];
        for (int64_t i = 0; i < all->d.count; i++) {
            pair->v[i] = number_scaled(pair->v[i], b->exponents[i]);
            pair->r[i] = number_scaled(pair->r[i], b->exponents[i]);
        }
        const double length = host_norm(e, all->d, pair->v);
        for (int64_t i = 0; i < all->d.count; i++) {
            pair->v[i] /= length;
            pair->r[i] /= length;
        }
        pair->residual_norm = host_norm(e, all->d, pair->r);
    }
}

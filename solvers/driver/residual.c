#include "solvers/driver/residual.h"

static bool is_tall(const HostShare *A) {
    return A->rows.whole > A->cols.whole;
}

Distribution residual_equations(const HostShare *A) {
    return is_tall(A) ? A->cols : A->rows;
}

Residual residual_create(Engine *e, Pool *pool, const HostShare *A) {
    Residual r = {A, pool_accumulator(e, pool, A->rows.count), .equations = residual_equations(A)};
    r.values = r.rounded = pool_numbers(e, pool, A->rows.count);
    if (is_tall(A)) {
        r.normal = pool_accumulator(e, pool, A->cols.count);
        r.values = pool_numbers(e, pool, A->cols.count);
    }
    return r;
}

static void round_values(Engine *e, Residual *r) {
    if (is_tall(r->A)) {
        accumulator_set(r->normal, r->c);
        accumulator_low(r->rounded, r->r);
        host_share_accumulate(e, r->normal, 1, r->A, true, r->rounded);
    }
    accumulator_high(r->rounded, r->r);
    if (is_tall(r->A)) {
        host_share_accumulate(e, r->normal, 1, r->A, true, r->rounded);
        accumulator_high(r->values, r->normal);
    }
    r->norm = host_norm(e, r->equations, r->values);
}

void residual_start(Engine *e, Residual *r, const Number *b, const Number *c) {
    r->c = c;
    accumulator_set(r->r, b);
    round_values(e, r);
}

void residual_advance(Engine *e, Residual *r, const Number *step) {
    host_share_accumulate(e, r->r, -1, r->A, false, step);
    round_values(e, r);
}

BackwardScale backward_scale_create(Engine *e, Pool *pool, const HostShare *A) {
    BackwardScale s = {.A = A};
    s.sizes = pool_doubles(e, pool, residual_equations(A).count);
    s.normwise = pool_doubles(e, pool, residual_equations(A).count);
    s.of_x = pool_doubles(e, pool, A->cols.count);
    s.of_rows = pool_doubles(e, pool, is_tall(A) ? A->rows.count : 0);
    return s;
}

/* to = |A| of_x + |b|, and |Aᴴ| times that if A is tall. */
static void sum_moduli(Engine *e, const BackwardScale *s, double *to, const Number *b) {
    double *rows = is_tall(s->A) ? s->of_rows : to;
    host_share_abs_apply(e, rows, s->A, false, s->of_x);
    for (int64_t i = 0; i < s->A->rows.count; i++)
        rows[i] += number_modulus(b[i]);
    if (is_tall(s->A))
        host_share_abs_apply(e, to, s->A, true, rows);
}

/* Oettli and Prager's denominator vanishes in a row that meets only zeros of x and b, where any
 * rounding would give an error of 1. Arioli, Demmel and Duff (SIAM J. Matrix Anal. Appl. 10, 1989)
 * measure such a row against the norm of x. Here an element counts as zero only if it is negligible
 * both in the user's units and in the equilibrated ones. */
void backward_scale_set(Engine *e, const BackwardScale *s, const Number *x, const Number *b,
                        const double *weights) {
    const Distribution d = s->A->cols;
    for (int64_t j = 0; j < d.count; j++)
        s->of_x[j] = number_modulus(x[j]);
    sum_moduli(e, s, s->sizes, b);
    const double plain = host_max_abs(e, d, x, NULL), weighted = host_max_abs(e, d, x, weights);
    const double negligible = 1000 * (double)d.whole * DBL_EPSILON;
    bool has_zeros = false;
    for (int64_t j = 0; j < d.count; j++) {
        const double norm = plain * weights[j] > weighted ? weighted / weights[j] : plain;
        has_zeros |= s->of_x[j] <= negligible * norm;
        s->of_x[j] = norm;
    }
    if (!distributed_any(e, d, has_zeros))
        return;
    sum_moduli(e, s, s->normwise, b);
    for (int64_t i = 0; i < residual_equations(s->A).count; i++)
        if (s->sizes[i] <= negligible * s->normwise[i])
            s->sizes[i] += s->normwise[i];
}

double backward_error(Engine *e, const BackwardScale *s, const Residual *r) {
    double worst = 0;
    for (int64_t i = 0; i < r->equations.count && !isnan(worst); i++) {
        const double ratio = r->values[i] == 0 ? 0 : number_modulus(r->values[i]) / s->sizes[i];
        worst = ratio <= worst ? worst : ratio;
    }
    return distributed_max(e, r->equations, worst);
}

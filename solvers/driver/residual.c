#include "solvers/driver/residual.h"

static bool is_tall(const WispMatrix *A) {
    return A->rows > A->cols;
}

static int64_t equation_count(const WispMatrix *A) {
    return is_tall(A) ? A->cols : A->rows;
}

Residual residual_create(Engine *e, Pool *pool, const WispMatrix *A) {
    Residual r = {A, pool_accumulator(e, pool, A->rows), .count = equation_count(A)};
    r.values = r.rounded = pool_numbers(e, pool, A->rows);
    if (is_tall(A)) {
        r.normal = pool_accumulator(e, pool, A->cols);
        r.values = pool_numbers(e, pool, A->cols);
    }
    return r;
}

static void round_values(Residual *r) {
    if (is_tall(r->A)) {
        accumulator_set(r->normal, r->c);
        accumulator_low(r->rounded, r->r);
        accumulator_add(r->normal, 1, r->A, true, r->rounded);
    }
    accumulator_high(r->rounded, r->r);
    if (is_tall(r->A)) {
        accumulator_add(r->normal, 1, r->A, true, r->rounded);
        accumulator_high(r->values, r->normal);
    }
    r->norm = numbers_norm(r->values, r->count);
}

void residual_start(Residual *r, const Number *b, const Number *c) {
    r->c = c;
    accumulator_set(r->r, b);
    round_values(r);
}

void residual_advance(Residual *r, const Number *step) {
    accumulator_add(r->r, -1, r->A, false, step);
    round_values(r);
}

BackwardScale backward_scale_create(Engine *e, Pool *pool, const WispMatrix *A) {
    BackwardScale s = {.A = A};
    s.sizes = pool_doubles(e, pool, equation_count(A));
    s.normwise = pool_doubles(e, pool, equation_count(A));
    s.of_x = pool_doubles(e, pool, A->cols);
    s.of_rows = pool_doubles(e, pool, is_tall(A) ? A->rows : 0);
    return s;
}

/* to = |A| of_x + |b|, and |Aᴴ| times that if A is tall. */
static void sum_moduli(const BackwardScale *s, double *to, const Number *b) {
    double *rows = is_tall(s->A) ? s->of_rows : to;
    host_matrix_abs_apply(rows, s->A, false, s->of_x);
    for (int64_t i = 0; i < s->A->rows; i++)
        rows[i] += number_modulus(b[i]);
    if (is_tall(s->A))
        host_matrix_abs_apply(to, s->A, true, rows);
}

/* Oettli and Prager's denominator vanishes in a row that meets only zeros of x and b, where any
 * rounding would give an error of 1. Arioli, Demmel and Duff (SIAM J. Matrix Anal. Appl. 10, 1989)
 * measure such a row against the norm of x. Here an element counts as zero only if it is negligible
 * both in the user's units and in the equilibrated ones. */
void backward_scale_set(const BackwardScale *s, const Number *x, const Number *b,
                        const double *weights) {
    const int64_t n = s->A->cols;
    for (int64_t j = 0; j < n; j++)
        s->of_x[j] = number_modulus(x[j]);
    sum_moduli(s, s->sizes, b);
    const double plain = numbers_max_abs(x, NULL, n), weighted = numbers_max_abs(x, weights, n);
    const double negligible = 1000 * (double)n * DBL_EPSILON;
    bool has_zeros = false;
    for (int64_t j = 0; j < n; j++) {
        const double norm = plain * weights[j] > weighted ? weighted / weights[j] : plain;
        has_zeros |= s->of_x[j] <= negligible * norm;
        s->of_x[j] = norm;
    }
    if (!has_zeros)
        return;
    sum_moduli(s, s->normwise, b);
    for (int64_t i = 0; i < equation_count(s->A); i++)
        if (s->sizes[i] <= negligible * s->normwise[i])
            s->sizes[i] += s->normwise[i];
}

double backward_error(const BackwardScale *s, const Residual *r) {
    double worst = 0;
    for (int64_t i = 0; i < r->count && !isnan(worst); i++) {
        const double ratio = r->values[i] == 0 ? 0 : number_modulus(r->values[i]) / s->sizes[i];
        worst = ratio <= worst ? worst : ratio;
    }
    return worst;
}

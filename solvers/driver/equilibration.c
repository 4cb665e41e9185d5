/* Sinkhorn and Knopp's iteration on |A|, or for a Hermitian A its symmetric form.
 * Knight, Ruiz and Uçar, SIAM J. Matrix Anal. Appl. 35 (2014). */
#include "solvers/driver/equilibration.h"

enum { ROWS, COLUMNS };
enum { SWEEPS = 100, HARMLESS_SPREAD = 16 };

typedef struct {
    const WispMatrix *A;
    int64_t count[2];
    double *factors[2], *sums;
} Scaling;

static Scaling scaling_create(Engine *e, Pool *pool, const WispMatrix *A) {
    Scaling s = {A, .count = {A->rows, A->cols}};
    s.sums = pool_doubles(e, pool, A->rows > A->cols ? A->rows : A->cols);
    for (int side = ROWS; side <= COLUMNS; side++) {
        s.factors[side] = pool_doubles(e, pool, s.count[side]);
        for (int64_t n = 0; s.factors[side] && n < s.count[side]; n++)
            s.factors[side][n] = 1;
    }
    return s;
}

/* Sets `sums` to the 1-norms of the scaled rows or columns, and returns the ratio of the greatest
 * to the least that is not zero. */
static double measure(const Scaling *s, int side) {
    host_matrix_abs_apply(s->sums, s->A, side == COLUMNS, s->factors[1 - side]);
    double least = DBL_MAX, greatest = 0;
    for (int64_t n = 0; n < s->count[side]; n++) {
        s->sums[n] = fmin(s->sums[n], DBL_MAX) * s->factors[side][n];
        least = s->sums[n] > 0 && s->sums[n] < least ? s->sums[n] : least;
        greatest = s->sums[n] > greatest ? s->sums[n] : greatest;
    }
    return greatest / least;
}

static double divided(double factor, double by) {
    return by > 0 ? fmax(fmin(factor / by, 0x1p1000), 0x1p-1000) : factor;
}

/* Gives the rows or the columns a norm of 1, and returns the spread of their norms before. */
static double normalize(const Scaling *s, int side) {
    const double spread = measure(s, side);
    for (int64_t n = 0; n < s->count[side]; n++)
        s->factors[side][n] = divided(s->factors[side][n], s->sums[n]);
    return spread;
}

/* Normalises the rows and the columns in turn. Returns the logarithm of the product of all factors,
 * which is largest at convergence. */
static double alternate(const Scaling *s, int first) {
    normalize(s, first);
    for (int sweep = 1; sweep < SWEEPS && normalize(s, (first + sweep) % 2) > 1.25;)
        sweep++;
    double total = 0;
    for (int side = ROWS; side <= COLUMNS; side++)
        for (int64_t n = 0; n < s->count[side]; n++)
            total += log2(s->factors[side][n]);
    return total;
}

/* Sets the log factors of the rows, or of the columns, so that the mean log magnitude in each is 0.
 * Returns the largest change. For each row or column, `logs` holds the sum of the logarithms of its
 * nonzero entries, and `counts` their number. */
static double center(const Scaling *s, int side, const double *logs, const double *counts) {
    double change = 0;
    for (int64_t n = 0; n < s->count[side]; n++)
        s->sums[n] = logs[n];
    FOR_ENTRIES (n, i, j, s->A)
        if (host_matrix_value(s->A, n) != 0)
            s->sums[side == ROWS ? i : j] += s->factors[1 - side][side == ROWS ? j : i];
    for (int64_t n = 0; n < s->count[side]; n++) {
        const double next = counts[n] > 0 ? -s->sums[n] / counts[n] : 0;
        change = fmax(change, counts[n] > 0 ? fabs(next - s->factors[side][n]) : 0);
        s->factors[side][n] = next;
    }
    return change;
}

/* Finds the factors that bring the logarithms of all entries nearest to 0. The result does not
 * depend on any earlier scaling. Curtis and Reid, IMA J. Appl. Math. 10 (1972). */
static void scale_geometrically(Engine *e, Pool *pool, const Scaling *s) {
    const int64_t size = s->A->rows;
    double *logs = pool_doubles(e, pool, 2 * size), *counts = pool_doubles(e, pool, 2 * size);
    if (!engine_ok(e))
        return;
    FOR_ENTRIES (n, i, j, s->A) {
        const double modulus = fmin(number_modulus(host_matrix_value(s->A, n)), DBL_MAX);
        const int exponent = modulus > 0 ? ilogb(modulus) : 0;
        logs[i] += exponent;
        logs[size + j] += exponent;
        counts[i] += modulus > 0;
        counts[size + j] += modulus > 0;
    }
    for (int sweep = 0; sweep < 2 * SWEEPS; sweep++)
        if (center(s, sweep % 2, logs + sweep % 2 * size, counts + sweep % 2 * size) < 0.1 &&
            sweep > 0)
            break;
    for (int side = ROWS; side <= COLUMNS; side++)
        for (int64_t n = 0; n < size; n++)
            s->factors[side][n] = divided(1, exp2(-s->factors[side][n]));
}

/* The iteration converges slowly on a matrix with zeros, so its start matters. This tries three
 * starts, which suit badly scaled rows, columns, or both, and keeps the best. */
static void scale_general(Engine *e, Pool *pool, Scaling *s) {
    const Scaling by_columns = scaling_create(e, pool, s->A),
                  by_both = scaling_create(e, pool, s->A);
    scale_geometrically(e, pool, &by_both);
    if (!engine_ok(e))
        return;
    const double rows = alternate(s, ROWS), columns = alternate(&by_columns, COLUMNS);
    if (alternate(&by_both, ROWS) > fmax(rows, columns))
        *s = by_both;
    else if (columns > rows)
        *s = by_columns;
}

/* It starts from a unit diagonal, which for a definite matrix is nearly the best scaling. */
static void scale_hermitian(Scaling *s, bool has_one_sign) {
    double *d = s->factors[COLUMNS] = s->factors[ROWS];
    for (int64_t i = 0; has_one_sign && i < s->A->rows; i++)
        d[i] = divided(1, sqrt(fabs(creal(host_matrix_at(s->A, i, i)))));
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        const double spread = measure(s, ROWS);
        for (int64_t i = 0; i < s->A->rows; i++)
            d[i] = divided(d[i], sqrt(s->sums[i]));
        if (spread <= 4)
            break;
    }
}

/* A diagonal that dominates its rows, or its columns, is nearly the best scaling of them. Returns
 * false if it is already even. */
static bool scale_by_diagonal(const Scaling *s, int side) {
    double least = DBL_MAX, greatest = 0;
    for (int64_t i = 0; i < s->A->rows; i++) {
        const double size = number_modulus(host_matrix_at(s->A, i, i));
        s->factors[side][i] = divided(1, size);
        least = size < least ? size : least;
        greatest = size > greatest ? size : greatest;
    }
    return greatest > HARMLESS_SPREAD * least;
}

/* Computes the scale factors. Returns false if the matrix is already well scaled. */
static bool find_factors(Engine *e, Pool *pool, Scaling *s, const Problem *p, Traits traits) {
    const bool is_tall = p->A->rows > p->A->cols, is_wide = p->A->rows < p->A->cols;
    if (!p->is_hermitian && fmax(traits.row_dominance, traits.column_dominance) > -1e-6)
        return scale_by_diagonal(s, traits.row_dominance > -1e-6 ? ROWS : COLUMNS);
    if ((is_tall || measure(s, ROWS) <= HARMLESS_SPREAD) &&
        (is_wide || p->is_hermitian || measure(s, COLUMNS) <= HARMLESS_SPREAD))
        return false;
    if (is_tall || is_wide)
        normalize(s, is_tall ? COLUMNS : ROWS);
    else if (p->is_hermitian)
        scale_hermitian(s, traits.sign != 0);
    else
        scale_general(e, pool, s);
    return true;
}

Equilibration equilibrate(Engine *e, Pool *pool, const Problem *p) {
    const WispMatrix *A = p->A;
    Equilibration q = {*p, pool_host(e, pool, A->rows * (int64_t)sizeof(int), NULL),
                       pool_host(e, pool, A->cols * (int64_t)sizeof(int), NULL), true,
                       traits_of(e, p)};
    Pool scratch = {0};
    Scaling s = scaling_create(e, &scratch, A);
    if (engine_ok(e)) {
        q.is_uniform = !find_factors(e, &scratch, &s, p, q.traits);
        const int exponent = problem_safe_exponent(p);
        for (int64_t i = 0; i < A->rows; i++)
            q.rows[i] = q.is_uniform ? exponent : ilogb(s.factors[ROWS][i]);
        for (int64_t j = 0; j < A->cols; j++)
            q.cols[j] = q.is_uniform ? 0 : ilogb(s.factors[COLUMNS][j]);
        if (!q.is_uniform || exponent != 0)
            q.scaled = problem_scaled(e, pool, p, q.rows, q.cols);
    }
    pool_free(e, &scratch);
    return q;
}

int relative_factors(double *factors, const int *exponents, Distribution d) {
    int greatest = exponents[0];
    for (int64_t n = 1; n < d.whole; n++)
        greatest = int_max(greatest, exponents[n]);
    const int *own = exponents + d.first;
    for (int64_t n = 0; n < d.count; n++)
        factors[n] = own[n] == greatest ? 1 : ldexp(1, own[n] - greatest);
    return greatest;
}

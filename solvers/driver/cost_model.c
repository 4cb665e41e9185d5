#include "solvers/driver/cost_model.h"

#include "solvers/host_sparse.h"
#include "solvers/transfer.h"

double cost_of_product(const WispMatrix *A) {
    return 1e-9 * host_matrix_parts(A) * (0.5 * (double)host_matrix_entries(A) + (double)A->rows) +
           2e-6;
}

/* A right-hand side takes two solves, with its refinement, and the estimates take three more. */
double cost_of_factors(const FactorForecast *f, int64_t rows, double solves) {
    const double n = (double)rows;
    const double factoring =
        f->is_band ? 1.5e-7 * n + f->operations / 10e9 : 2.2e-6 * n + f->operations / 35e9;
    return factoring + (2 * solves + 3) * ((f->is_band ? 4e-8 : 8e-8) * n + 1.3e-9 * f->entries);
}

static int32_t shortest_row(const WispMatrix *A) {
    int32_t best = 0, least = INT32_MAX;
    for (int32_t i = 0; i < A->rows; i++) {
        const int32_t length = A->starts[i + 1] - A->starts[i];
        if (length > 1 && length < least) {
            least = length;
            best = i;
        }
    }
    return best;
}

typedef struct {
    bool *is_seen;
    int32_t *queue;
    double squares; /* the sum of the squares of the levels' widths */
} Levels;

/* Returns how many rows it reaches. */
static int32_t search(const WispMatrix *A, int32_t root, Levels *l) {
    int32_t end = 1;
    l->queue[0] = root;
    l->is_seen[root] = true;
    for (int32_t next = 0; next < end;) {
        l->squares += (double)(end - next) * (end - next);
        for (const int32_t level_end = end; next < level_end; next++)
            for (int32_t n = A->starts[l->queue[next]]; n < A->starts[l->queue[next] + 1]; n++)
                if (!l->is_seen[A->columns[n]]) {
                    l->is_seen[A->columns[n]] = true;
                    l->queue[end++] = A->columns[n];
                }
    }
    return end;
}

/* The width of the level that a row is in, on average. A short row is likely to be in a corner. A
 * dense row is left out, as an ordering puts it last. If the entries do not lead from one row to
 * most, and the matrix is not symmetric, the graph is that of A + Aᴴ, which is what gets factored.
 */
static double mean_width(Engine *e, const WispMatrix *A, bool is_symmetric) {
    Pool pool = {0};
    Levels l = {pool_host(e, &pool, A->rows, NULL), .queue = pool_indices(e, &pool, A->rows)};
    const double dense = fmax((double)A->rows / 4, 100);
    for (int32_t i = 0; l.queue && i < A->rows; i++)
        l.is_seen[i] = A->starts[i + 1] - A->starts[i] > dense;
    const bool has_spread = l.queue && search(A, shortest_row(A), &l) > A->rows / 2;
    const WispMatrix *both =
        has_spread || is_symmetric ? NULL : pool_sum(e, &pool, A, 1, pool_adjoint(e, &pool, A));
    for (int32_t i = 0; l.queue && !both && i < A->rows; i++)
        if (!l.is_seen[i])
            search(A, i, &l);
    const double width = both ? mean_width(e, both, true) : l.squares / (double)A->rows;
    pool_free(e, &pool);
    return width;
}

/* Nested dissection is dominated by its largest separators, which are about as wide as a level. It
 * is never worse than the band that the levels give. */
FactorForecast cost_guess_factors(Engine *e, const WispMatrix *A, FactorKind kind) {
    const bool is_band = factor_suits_band(A, kind);
    const Bandwidths reach = host_matrix_bandwidths(A);
    const double n = (double)A->rows,
                 w = is_band ? (double)reach.below + 1 : mean_width(e, A, kind != FACTOR_GENERAL);
    const double times = (kind == FACTOR_GENERAL ? 2 : 1) * (A->is_complex ? 4 : 1);
    if (is_band)
        return (FactorForecast){times * n * w * w, n * w, .is_band = true};
    return (FactorForecast){times * fmin(n * w * w, 40 * w * w * w + 20 * n * w),
                            .entries = fmin(n * w, 40 * n + 12 * w * w)};
}

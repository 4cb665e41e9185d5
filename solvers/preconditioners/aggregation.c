#include "solvers/preconditioners/aggregation.h"

#include "engine/host_tasks.h"
#include "solvers/host_sparse.h"
#include "solvers/transfer.h"

enum { FREE = 0, UNCOUPLED = -1 }; /* in place of an aggregate, which counts from 1 */

/* A coupling joins an aggregate if it is over STRONG times the greatest at either of its ends, and
 * smooths the prolongation if it is over WEAK times the greatest in its row. */
static const double STRONG = 0.25, WEAK = 0.1;

typedef struct {
    AmgProblem fine;
    double *inverse_roots; /* |aᵢᵢ|^(−1/2), or 0 */
    double *signs;         /* of Re aᵢᵢ */
    double *strongest;     /* the greatest coupling of each row */
    bool *is_strong;       /* for each entry */
    int32_t *aggregates;
    double *tentative; /* the one entry of each row of the tentative prolongation */
    double damping;
} Aggregation;

/* The share of the entries that are stored, in the size × size blocks off the diagonal that have
 * any. It samples some nodes. */
static double block_filling(const WispMatrix *A, int size, int32_t *seen_by) {
    const int64_t nodes = A->rows / size, stride = nodes / 500 | 1;
    double entries = 0, blocks = 1;
    for (int64_t node = 0; node < nodes; node += stride)
        for (int32_t n = A->starts[node * size]; n < A->starts[(node + 1) * size]; n++) {
            const int32_t other = A->columns[n] / size;
            entries += other != node;
            blocks += other != node && seen_by[other] != node + 1;
            seen_by[other] = (int32_t)node + 1;
        }
    return entries / blocks / (size * size);
}

/* The blocks of a scalar stencil are at most half full. Elasticity on a regular grid has exact
 * zeros that may not be stored, and still fills more. */
const uint8_t *pool_unknown_kinds(Engine *e, Pool *pool, const WispMatrix *A) {
    int best = 1;
    double best_filling = 0.6;
    for (int size = 2; size <= 6; size++) {
        Pool scratch = {0};
        int32_t *seen_by = A->rows % size
                               ? NULL
                               : pool_host(e, &scratch, A->rows * (int64_t)sizeof(int32_t), NULL);
        const double filling = seen_by ? block_filling(A, size, seen_by) : 0;
        if (filling > (best > 1 ? 0.99 : 1) * best_filling) {
            best = size;
            best_filling = filling;
        }
        pool_free(e, &scratch);
    }
    uint8_t *kinds = best > 1 ? pool_host(e, pool, A->rows, NULL) : NULL;
    for (int64_t i = 0; kinds && i < A->rows; i++)
        kinds[i] = (uint8_t)(i % best);
    return kinds;
}

static inline double constant_at(const AmgProblem *p, int64_t i) {
    return p->constant ? p->constant[i] : 1;
}

static inline bool are_alike(const AmgProblem *p, int64_t i, int64_t j) {
    return !p->kinds || p->kinds[i] == p->kinds[j];
}

/* How entry n draws unknown i toward its neighbour: −aᵢⱼ for a positive diagonal. It is 0 between
 * unknowns of different kinds, which are coarsened apart. */
static inline double pull(const Aggregation *g, int64_t i, int32_t n) {
    const int32_t j = g->fine.A->columns[n];
    return j != i && are_alike(&g->fine, i, j)
               ? -g->signs[i] * creal(host_matrix_value(g->fine.A, n))
               : 0;
}

static inline double coupling(const Aggregation *g, int64_t i, int32_t n) {
    return pull(g, i, n) * g->inverse_roots[i] * g->inverse_roots[g->fine.A->columns[n]];
}

static void read_diagonal(const void *context, int64_t first, int64_t end, int part) {
    (void)part;
    const Aggregation *g = context;
    for (int64_t i = first; i < end; i++) {
        const Number diagonal = host_matrix_at(g->fine.A, i, i);
        g->inverse_roots[i] = diagonal == 0 ? 0 : 1 / sqrt(number_modulus(diagonal));
        g->signs[i] = creal(diagonal) < 0 ? -1 : 1;
    }
}

/* A row that its diagonal dominates by far is left to the smoother. */
static void measure_rows(const void *context, int64_t first, int64_t end, int part) {
    (void)part;
    const Aggregation *g = context;
    const WispMatrix *A = g->fine.A;
    for (int64_t i = first; i < end; i++) {
        double strongest = 0, total = 0;
        for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++) {
            const double strength = coupling(g, i, n);
            strongest = strength > strongest ? strength : strongest;
            total += strength > 0 ? pull(g, i, n) * constant_at(&g->fine, A->columns[n]) : 0;
        }
        const double share = total * g->inverse_roots[i] * g->inverse_roots[i];
        g->strongest[i] = strongest;
        g->aggregates[i] = share > 0.2 * constant_at(&g->fine, i) ? FREE : UNCOUPLED;
    }
}

static void mark_strong(const void *context, int64_t first, int64_t end, int part) {
    (void)part;
    const Aggregation *g = context;
    const WispMatrix *A = g->fine.A;
    for (int64_t i = first; i < end; i++)
        for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++) {
            const int32_t j = A->columns[n];
            const double most =
                g->strongest[i] > g->strongest[j] ? g->strongest[i] : g->strongest[j];
            g->is_strong[n] = coupling(g, i, n) > STRONG * most && g->aggregates[j] != UNCOUPLED;
        }
}

/* Makes an aggregate of unknown i and its strong neighbours, if it has some and all are free. */
static bool start_aggregate(const Aggregation *g, int64_t i, int32_t number) {
    const WispMatrix *A = g->fine.A;
    bool has_neighbour = false;
    for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++) {
        if (g->is_strong[n] && g->aggregates[A->columns[n]] != FREE)
            return false;
        has_neighbour |= g->is_strong[n];
    }
    for (int32_t n = A->starts[i]; has_neighbour && n < A->starts[i + 1]; n++)
        if (g->is_strong[n])
            g->aggregates[A->columns[n]] = number;
    g->aggregates[i] = has_neighbour ? number : FREE;
    return has_neighbour;
}

/* The aggregate of the neighbour that pulls most at unknown i, of those that have one. */
static int32_t nearest_aggregate(const Aggregation *g, int64_t i) {
    const WispMatrix *A = g->fine.A;
    int32_t nearest = FREE;
    double most = 0;
    for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++) {
        const int32_t j = A->columns[n];
        const double strength = pull(g, i, n) * constant_at(&g->fine, j);
        if (g->aggregates[j] > 0 && strength > most) {
            most = strength;
            nearest = g->aggregates[j];
        }
    }
    return nearest;
}

/* Returns the number of aggregates. `joined` is scratch. */
static int32_t aggregate(const Aggregation *g, int32_t *joined) {
    const int64_t rows = g->fine.A->rows;
    int32_t count = 0;
    for (int64_t i = 0; i < rows; i++)
        count += g->aggregates[i] == FREE && start_aggregate(g, i, count + 1);
    for (int round = 0; round < 2; round++) {
        for (int64_t i = 0; i < rows; i++)
            joined[i] = g->aggregates[i] == FREE ? nearest_aggregate(g, i) : g->aggregates[i];
        for (int64_t i = 0; i < rows; i++)
            g->aggregates[i] = joined[i];
    }
    return count;
}

/* Cuts the constant into a unit vector for each aggregate. Their norms are the coarse constant. */
static AmgProblem set_tentative(Engine *e, Pool *pool, const Aggregation *g, int32_t count) {
    const AmgProblem *fine = &g->fine;
    double *norms = pool_doubles(e, pool, count);
    uint8_t *kinds = fine->kinds ? pool_host(e, pool, count, NULL) : NULL;
    if (!engine_ok(e))
        return *fine;
    for (int64_t i = 0; i < fine->A->rows; i++)
        if (g->aggregates[i] > 0) {
            norms[g->aggregates[i] - 1] += constant_at(fine, i) * constant_at(fine, i);
            if (kinds)
                kinds[g->aggregates[i] - 1] = fine->kinds[i];
        }
    for (int32_t k = 0; k < count; k++)
        norms[k] = sqrt(norms[k]);
    for (int64_t i = 0; i < fine->A->rows; i++)
        if (g->aggregates[i] > 0)
            g->tentative[i] = constant_at(fine, i) / norms[g->aggregates[i] - 1];
    return (AmgProblem){NULL, norms, kinds, fine->is_hermitian, .is_coarse = true};
}

/* A row of (I − ω D⁻¹A) T, for the tentative T. Couplings that are weak in the row are moved to its
 * diagonal, which keeps P sparse and changes nothing for the constant. */
static void prolongation_row(const void *context, int64_t i, SparseRow *row) {
    const Aggregation *g = context;
    const WispMatrix *A = g->fine.A;
    const double inverse = g->inverse_roots[i] * g->inverse_roots[i], step = g->damping * inverse;
    double most = 0, lumped = 0;
    for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++) {
        const double strength = pull(g, i, n) * constant_at(&g->fine, A->columns[n]);
        most = strength > most ? strength : most;
    }
    for (int32_t n = A->starts[i]; g->aggregates[i] > 0 && step > 0 && n < A->starts[i + 1]; n++) {
        const int32_t j = A->columns[n];
        const double strength = pull(g, i, n) * constant_at(&g->fine, j);
        if (j == i)
            lumped -= g->signs[i] * creal(host_matrix_value(A, n)) * constant_at(&g->fine, i);
        else if (strength <= WEAK * most)
            lumped += strength;
        else if (g->aggregates[j] > 0)
            row_add_real(row, g->aggregates[j] - 1, step * pull(g, i, n) * g->tentative[j]);
    }
    if (g->aggregates[i] > 0)
        row_add_real(row, g->aggregates[i] - 1,
                     g->tentative[i] * (1 + step * lumped / constant_at(&g->fine, i)));
}

/* For a matrix that is not Hermitian, its adjoint smooths the restriction. Sala and Tuminaro, SIAM
 * J. Sci. Comput. 31 (2008). */
static const WispMatrix *pool_restriction(Engine *e, Pool *pool, Aggregation g,
                                          const WispMatrix *P) {
    Pool scratch = {0};
    if (!g.fine.is_hermitian && g.damping > 0) {
        g.fine.A = pool_adjoint(e, &scratch, g.fine.A);
        P = P ? pool_rows(e, &scratch, P->rows, P->cols, P->is_complex, prolongation_row, &g)
              : NULL;
    }
    const WispMatrix *R = pool_adjoint(e, pool, P);
    pool_free(e, &scratch);
    return R;
}

enum { SAMPLES = 64 };

static void sampled_row(const void *context, int64_t sample, SparseRow *row) {
    const WispMatrix *R = context;
    const int64_t i = (2 * sample + 1) * R->rows / (2 * SAMPLES);
    for (int32_t n = R->starts[i]; n < R->starts[i + 1]; n++)
        row_add_real(row, R->columns[n], 1);
}

/* Whether R A P would have far more entries than A, as for a graph in which all vertices are near
 * one another. It multiplies out a few of its rows. */
static bool fills_in(Engine *e, const Coarsening *c, const WispMatrix *A) {
    if (!engine_ok(e) || c->R->rows < 1000)
        return false;
    Pool pool = {0};
    const WispMatrix *rows = pool_rows(e, &pool, SAMPLES, A->rows, false, sampled_row, c->R);
    rows = pool_product(e, &pool, pool_product(e, &pool, rows, A), c->P);
    const int64_t entries = rows ? host_matrix_entries(rows) * c->R->rows / SAMPLES : 0;
    pool_free(e, &pool);
    return entries > 2 * host_matrix_entries(A);
}

/* Whether convection outweighs diffusion, in a sample of the rows. */
static bool is_mostly_skew(const Aggregation *g) {
    const WispMatrix *A = g->fine.A;
    double skew = 0, total = 0;
    for (int64_t i = 0; !g->fine.is_hermitian && i < A->rows; i += A->rows / 2000 | 1)
        for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++) {
            const int32_t j = A->columns[n];
            const double own = creal(host_matrix_value(A, n)),
                         mirror = creal(host_matrix_at(A, j, i));
            const double weight = j == i ? 0 : g->inverse_roots[i] * g->inverse_roots[j];
            skew += weight * fabs(own - mirror);
            total += weight * (fabs(own) + fabs(mirror));
        }
    return skew > 0.7 * total;
}

static void set_transfers(Engine *e, Pool *pool, Coarsening *c, const Aggregation *g,
                          int32_t count) {
    const WispMatrix *A = g->fine.A;
    c->P = pool_rows(e, pool, A->rows, count, A->is_complex, prolongation_row, g);
    c->R = pool_restriction(e, pool, *g, c->P);
}

/* Where smoothing would fill the coarse matrix, or make it unstable, the plain aggregates serve. */
Coarsening pool_coarsening(Engine *e, Pool *pool, Pool *of_transfers, const AmgProblem *fine,
                           double radius) {
    const WispMatrix *A = fine->A;
    Pool scratch = {0};
    Aggregation g = {*fine, .damping = 4 / (3 * radius)};
    g.inverse_roots = pool_doubles(e, &scratch, A->rows);
    g.signs = pool_doubles(e, &scratch, A->rows);
    g.strongest = pool_doubles(e, &scratch, A->rows);
    g.tentative = pool_doubles(e, &scratch, A->rows);
    g.is_strong = pool_host(e, &scratch, host_matrix_entries(A), NULL);
    g.aggregates = pool_indices(e, &scratch, A->rows);
    int32_t *joined = pool_indices(e, &scratch, A->rows);
    host_ranges_run(e, A->rows, read_diagonal, &g);
    host_ranges_run(e, A->rows, measure_rows, &g);
    host_ranges_run(e, A->rows, mark_strong, &g);
    const int32_t count = engine_ok(e) ? aggregate(&g, joined) : 0;
    Coarsening c = {0};
    if (count > 0) {
        c.coarse = set_tentative(e, pool, &g, count);
        c.coarse.is_convective = fine->is_coarse ? fine->is_convective : is_mostly_skew(&g);
        g.damping = c.coarse.is_convective ? 0 : g.damping;
        set_transfers(e, of_transfers, &c, &g, count);
        if (g.damping > 0 && fills_in(e, &c, A)) {
            g.damping = 0;
            set_transfers(e, of_transfers, &c, &g, count);
        }
        pool_free(e, &scratch);
        c.coarse.A = pool_product(e, pool, c.R, pool_product(e, &scratch, A, c.P));
    }
    pool_free(e, &scratch);
    return c;
}

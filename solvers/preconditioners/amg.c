#include "solvers/preconditioners/amg.h"

#include "engine/host_tasks.h"
#include "solvers/host_share.h"
#include "solvers/preconditioners/aggregation.h"
#include "solvers/preconditioners/amg_kernels.h"
#include "solvers/preconditioners/small_inverse.h"
#include "solvers/transfer.h"

enum { MAX_LEVELS = 24, COARSEST_ROWS = 100 };
enum { DEGREE = 2 }; /* of the smoother */

/* The last level has an inverse; or, if its unknowns are hardly coupled, only its smoother. */
typedef struct {
    Operator A, P, R, inverse;
    Array inverse_diagonal, ax, step;
    Array coarse_x, coarse_b;
    double radius; /* of D⁻¹A, or a little more */
} Level;

typedef struct {
    Level levels[MAX_LEVELS];
    int count;
    bool is_hermitian;
} Amg;

/* The V-cycle */

static AmgArgs arguments(const Level *l, Array x, Array b) {
    return (AmgArgs){x.view,
                     b.view,
                     l->ax.view,
                     l->step.view,
                     l->inverse_diagonal.view,
                     .is_complex = l->A.is_complex};
}

/* Chebyshev's polynomials of the fourth kind, which need only the spectral radius (Lottes, Numer.
 * Linear Algebra Appl. 30, 2023). A complex spectrum gets the first of them again and again, which
 * is damped Jacobi. */
static void smooth(Engine *e, const Amg *amg, const Level *l, Array x, Array b, bool from_zero) {
    AmgArgs args = arguments(l, x, b);
    for (int n = 0; n < DEGREE; n++) {
        const int k = amg->is_hermitian ? n : 0;
        args.stage = k > 0 ? SMOOTH_LATER : n == 0 && from_zero ? SMOOTH_FROM_ZERO : SMOOTH_FIRST;
        args.of_step = (Real)((2 * k - 1.0) / (2 * k + 3));
        args.of_residual = (Real)((8 * k + 4.0) / (2 * k + 3) / l->radius);
        if (args.stage != SMOOTH_FROM_ZERO)
            operator_apply(e, l->ax, l->A, x);
        LAUNCH(e, amg_smooth, box_of((int)x.count, 1, 1), &args);
    }
}

static void cycle(Engine *e, const Amg *amg, const Level *l, Array x, Array b) {
    if (l->inverse.apply) {
        operator_apply(e, x, l->inverse, b);
        return;
    }
    smooth(e, amg, l, x, b, true);
    if (l->P.apply) {
        const AmgArgs args = arguments(l, x, b);
        operator_apply(e, l->ax, l->A, x);
        LAUNCH(e, amg_residual, box_of((int)x.count, 1, 1), &args);
        operator_apply(e, l->coarse_b, l->R, l->ax);
        cycle(e, amg, l + 1, l->coarse_x, l->coarse_b);
        operator_apply(e, l->ax, l->P, l->coarse_x);
        array_axpy(e, x, 1, l->ax);
    }
    smooth(e, amg, l, x, b, false);
}

static void amg_apply(Engine *e, const void *self, Array y, Array x) {
    const Amg *amg = self;
    cycle(e, amg, amg->levels, y, x);
}

/* The setup */

typedef struct {
    const AmgProblem *p;
    Distribution rows;
    Number *inverses; /* of this rank's diagonal */
    double *bounds;   /* for each range of rows */
} Diagonal;

/* Gershgorin's bound on the radius of D⁻¹A, in the units of the constant. A zero on the diagonal is
 * replaced by the norm of its row. */
static void read_diagonal(const void *context, int64_t first, int64_t end, int part) {
    const Diagonal *d = context;
    const WispMatrix *A = d->p->A;
    const double *constant = d->p->constant;
    double bound = 1;
    for (int64_t i = first; i < end; i++) {
        Number diagonal = 0;
        double norm = 0;
        for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++) {
            norm +=
                number_modulus(host_matrix_value(A, n)) * (constant ? constant[A->columns[n]] : 1);
            diagonal = A->columns[n] == i ? host_matrix_value(A, n) : diagonal;
        }
        norm /= constant ? constant[i] : 1;
        diagonal = diagonal != 0 ? diagonal : norm > 0 ? norm : 1;
        bound = norm > bound * number_modulus(diagonal) ? norm / number_modulus(diagonal) : bound;
        if (i >= d->rows.first && i < d->rows.first + d->rows.count)
            d->inverses[i - d->rows.first] =
                cimag(diagonal) == 0 ? 1 / creal(diagonal) : 1 / diagonal;
    }
    d->bounds[part] = bound;
}

/* Power iteration on D⁻¹A, which falls short by about a tenth. The result is rounded up to a
 * sixteenth, so that the rounding of sums over ranks seldom changes the levels. */
static double estimate_radius(Engine *e, Pool *pool, const Level *l) {
    const Distribution d = operator_distribution(l->A);
    const Scalar norm = pool_scalar(e, pool);
    distributed_random_centred(e, d, l->step, 1);
    for (int n = 0; n < 10; n++) {
        distributed_normalize(e, d, l->step, l->step);
        operator_apply(e, l->ax, l->A, l->step);
        operator_apply(e, l->step, operator_of_diagonal(&l->inverse_diagonal), l->ax);
    }
    distributed_norm(e, d, norm, l->step);
    return ceil(16 * 1.1 * scalar_read(e, norm)) / 16;
}

static void set_smoother(Engine *e, Pool *pool, Level *l, const AmgProblem *p) {
    Pool scratch = {0};
    double bounds[HOST_RANGES] = {0};
    const Distribution rows = operator_distribution(l->A);
    const Diagonal d = {p, rows, pool_numbers(e, &scratch, rows.count), bounds};
    l->inverse_diagonal = operator_columns(e, pool, l->A, 1).values;
    l->ax = operator_columns(e, pool, l->A, 1).values;
    l->step = operator_columns(e, pool, l->A, 1).values;
    host_ranges_run(e, rows.whole, read_diagonal, &d);
    if (d.inverses)
        numbers_upload(e, l->inverse_diagonal, d.inverses);
    for (int part = 0; part < HOST_RANGES; part++)
        l->radius = fmax(l->radius, bounds[part]);
    if (l->radius > 2.05) /* or the bound is about exact, as for a Laplacian */
        l->radius = fmin(l->radius, estimate_radius(e, &scratch, l));
    pool_free(e, &scratch);
}

static Operator upload(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows,
                       Distribution cols) {
    Pool scratch = {0};
    const HostShare share = pool_host_share(e, &scratch, A, rows, cols);
    const Operator result = pool_operator(e, pool, share.own_rows, rows, cols);
    pool_free(e, &scratch);
    return result;
}

/* Completes the last level, and starts the next if there is one. Returns the next level's problem,
 * which belongs to `of_next`. */
static AmgProblem add_level(Engine *e, Pool *pool, Pool *of_next, Amg *amg, const AmgProblem *p) {
    Level *l = &amg->levels[amg->count++];
    const Distribution rows = operator_distribution(l->A);
    Pool scratch = {0};
    Coarsening c = {0};
    if (rows.whole <= COARSEST_ROWS) {
        l->inverse = upload(e, pool, pool_small_inverse(e, &scratch, p->A), rows, rows);
    } else {
        set_smoother(e, pool, l, p);
        if (amg->count < MAX_LEVELS && engine_ok(e))
            c = pool_coarsening(e, of_next, &scratch, p, l->radius);
    }
    if (c.coarse.A) {
        const int64_t count = c.coarse.A->rows;
        const Distribution coarse =
            rows.is_distributed ? distribution_even(e, count) : distribution_local(count);
        l->P = upload(e, pool, c.P, rows, coarse);
        l->R = upload(e, pool, c.R, coarse, rows);
        l[1].A = upload(e, pool, c.coarse.A, coarse, coarse);
        l->coarse_x = operator_columns(e, pool, l[1].A, 1).values;
        l->coarse_b = operator_columns(e, pool, l[1].A, 1).values;
    }
    pool_free(e, &scratch);
    return c.coarse;
}

Operator pool_amg(Engine *e, Pool *pool, Operator A, const WispMatrix *whole, bool is_hermitian,
                  const double *constant, ShortText *details) {
    Amg *amg = pool_host(e, pool, sizeof *amg, NULL);
    if (!amg || !ENGINE_REQUIRE(e,
                                whole->starts && whole->rows == whole->cols &&
                                    whole->rows == operator_distribution(A).whole,
                                "it takes a square sparse matrix, of the operator's size"))
        return (Operator){0};
    amg->is_hermitian = is_hermitian;
    amg->levels[0].A = A;
    Pool of_level = {0};
    double entries = 0;
    AmgProblem p = {whole, constant, pool_unknown_kinds(e, &of_level, whole),
                    .is_hermitian = is_hermitian};
    while (p.A && engine_ok(e)) {
        Pool of_next = {0};
        entries += (double)host_matrix_entries(p.A);
        p = add_level(e, pool, &of_next, amg, &p);
        pool_free(e, &of_level);
        of_level = of_next;
    }
    pool_free(e, &of_level);
    if (details)
        text_format(details->text, sizeof details->text,
                    "%d level%s, with an operator complexity of %.2f", amg->count,
                    amg->count == 1 ? "" : "s",
                    entries / fmax((double)host_matrix_entries(whole), 1));
    return (Operator){
        A.rows, A.cols, A.is_complex, amg, .apply = amg_apply, .distribution = A.distribution};
}

#include "solvers/driver/inverse.h"

#include "base/text.h"

enum { INNER_ITERATIONS = 10000 };

static void release(Engine *e, void *self) {
    pool_free(e, &((Inverse *)self)->method_pool);
}

static Distribution rows_of(const Inverse *s) {
    return s->equilibrated.scaled.share.rows;
}

static void select_method(Engine *e, Inverse *s, int index) {
    pool_free(e, &s->method_pool);
    s->current = index;
    s->solver = NULL;
    if (index >= s->methods.count)
        return;
    char reason[sizeof(WispAttempt){0}.reason];
    MethodChoice choice = s->methods.list[index];
    text_format(reason, sizeof reason, "for %s: %s", s->purpose, choice.reason);
    choice.reason = reason;
    s->solver = pool_solver(e, &s->method_pool, &s->equilibrated, choice);
    if (s->solver && s->solver->direct.fault)
        text_format(s->solver->attempt->failure, sizeof s->solver->attempt->failure,
                    "a pivot is %s",
                    choice.method == WISP_METHOD_CHOLESKY ? "not positive" : "zero");
}

static void select_next(Engine *e, Inverse *s) {
    select_method(e, s, solver_next_method(s->solver, &s->methods, s->current));
}

void inverse_start(Engine *e, Inverse *s, Definiteness definite) {
    const bool must_be_definite = definite == DEFINITE_REQUIRED;
    if (must_be_definite &&
        !traits_may_be_definite(&s->equilibrated.scaled, s->equilibrated.traits))
        return;
    select_method(e, s,
                  definite == DEFINITE_NOT && s->methods.list[0].method == WISP_METHOD_CHOLESKY);
    while (s->solver && (s->solver->declined || (s->solver->direct.fault && !must_be_definite &&
                                                 s->solver->choice.method == WISP_METHOD_CHOLESKY)))
        select_next(e, s);
}

/* Near an eigenvalue, a solve stalls with a huge x that points along the wanted eigenvector. So a
 * stalled solve counts as failed only if it made little progress. */
static bool solve(Engine *e, const Inverse *s, Matrix X) {
    const SolveResult result = solver_apply(e, s->solver, X, s->tolerance, INNER_ITERATIONS);
    const bool is_solved = result.outcome == SOLVE_CONVERGED ||
                           (result.outcome == SOLVE_STALLED && result.residual < 1e-2);
    WispAttempt *attempt = s->solver->attempt;
    if (!is_solved && !*attempt->failure)
        text_format(attempt->failure, sizeof attempt->failure,
                    "a solve stopped at a residual of %.2g", result.residual);
    return is_solved;
}

static void scale_rows(Engine *e, Matrix Y, const Array *factors, Matrix X) {
    operator_apply_block(e, Y, operator_of_diagonal(factors), X);
}

static void apply_block(Engine *e, const void *self, Matrix Y, Matrix X) {
    Inverse *s = (Inverse *)self;
    for (; s->solver; select_next(e, s)) {
        scale_rows(e, Y, &s->rows, X);
        if (solve(e, s, Y)) {
            scale_rows(e, Y, &s->cols, Y);
            return;
        }
    }
    array_fill(e, Y.values, (double)NAN);
}

static void apply(Engine *e, const void *self, Array y, Array x) {
    apply_block(e, self, matrix_of(y), matrix_of(x));
}

static int upload_factors(Engine *e, const Inverse *s, Array to, double *factors,
                          const int *exponents) {
    Pool pool = {0};
    const int greatest = relative_factors(factors, exponents, rows_of(s));
    Number *numbers = pool_numbers(e, &pool, to.count);
    for (int64_t i = 0; numbers && i < to.count; i++)
        numbers[i] = factors[i];
    if (numbers)
        numbers_upload(e, to, numbers);
    pool_free(e, &pool);
    return greatest;
}

Inverse *pool_inverse(Engine *e, Pool *pool, const Problem *p, double solves, double tolerance,
                      const char *purpose) {
    Inverse *s = pool_host(e, pool, sizeof *s, release);
    if (!s)
        return NULL;
    const Distribution d = p->share.rows;
    s->scaled = (Operator){
        d.count,          d.count, p->A->is_complex, s, .apply = apply, .apply_block = apply_block,
        .distribution = d};
    s->tolerance = fmax(tolerance, 8 * (double)REAL_EPSILON);
    text_format(s->purpose, sizeof s->purpose, "%s", purpose);
    s->equilibrated = equilibrate(e, pool, p);
    s->rows = operator_columns(e, pool, s->scaled, 1).values;
    s->cols = operator_columns(e, pool, s->scaled, 1).values;
    s->row_factors = pool_doubles(e, pool, d.count);
    s->col_factors = pool_doubles(e, pool, d.count);
    if (!engine_ok(e))
        return NULL;
    s->unit = ldexp(1, -upload_factors(e, s, s->rows, s->row_factors, s->equilibrated.rows) -
                           upload_factors(e, s, s->cols, s->col_factors, s->equilibrated.cols));
    s->methods = method_list(e, &s->equilibrated,
                             (MethodRequest){.solves = solves, .max_iterations = INNER_ITERATIONS});
    return engine_ok(e) ? s : NULL;
}

/* The host's vectors as the columns of a block: a real solver takes the imaginary parts apart. */
typedef struct {
    Matrix X;
    int parts;
    double *sizes; /* by which each vector is divided, to a maximum of 1 */
    Number *column;
} HostBlock;

static int count_parts(Engine *e, const Inverse *s, Number *const *vectors, int count) {
    bool has_imaginary = false;
    for (int k = 0; k < count && !s->scaled.is_complex; k++)
        has_imaginary |= !numbers_are_real(vectors[k], rows_of(s).count);
    return distributed_any(e, rows_of(s), has_imaginary) ? 2 : 1;
}

static void upload_block(Engine *e, const Inverse *s, const HostBlock *b, Number *const *vectors) {
    for (int64_t j = 0; j < b->X.cols; j++) {
        const Number *x = vectors[j / b->parts];
        const double size = b->sizes[j / b->parts] = host_max_abs(e, rows_of(s), x, s->row_factors);
        for (int64_t i = 0; i < b->X.rows; i++)
            b->column[i] =
                size == 0 ? 0 : (j % b->parts ? cimag(x[i]) : x[i]) * s->row_factors[i] / size;
        numbers_upload(e, multivector_column(e, b->X, j), b->column);
    }
}

static void download_block(Engine *e, const Inverse *s, const HostBlock *b,
                           Number *const *vectors) {
    for (int64_t j = 0; j < b->X.cols; j++) {
        Number *x = vectors[j / b->parts];
        const double size = b->sizes[j / b->parts] / s->unit;
        numbers_download(e, b->column, multivector_column(e, b->X, j));
        for (int64_t i = 0; i < b->X.rows; i++) {
            const Number z = b->column[i] * (s->col_factors[i] * size);
            x[i] = j % b->parts ? number_of(creal(x[i]), creal(z)) : z;
        }
    }
}

bool inverse_solve(Engine *e, Inverse *s, Number *const *vectors, int count) {
    if (!inverse_is_ready(s) || count == 0)
        return count == 0;
    Pool pool = {0};
    const int parts = count_parts(e, s, vectors, count);
    const HostBlock b = {operator_columns(e, &pool, s->scaled, (int64_t)count * parts), parts,
                         pool_doubles(e, &pool, count), pool_numbers(e, &pool, rows_of(s).count)};
    bool is_solved = engine_ok(e);
    if (is_solved) {
        upload_block(e, s, &b, vectors);
        is_solved = solve(e, s, b.X);
        download_block(e, s, &b, vectors);
    }
    pool_free(e, &pool);
    return is_solved;
}

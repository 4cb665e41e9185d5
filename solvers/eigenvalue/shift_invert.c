#include "solvers/eigenvalue/shift_invert.h"

enum { INNER_ITERATIONS = 10000 };

static void release(Engine *e, void *self) {
    pool_free(e, &((ShiftInvert *)self)->method_pool);
    pool_free(e, &((ShiftInvert *)self)->pole_pool);
}

static void select_method(Engine *e, ShiftInvert *s, int index) {
    pool_free(e, &s->method_pool);
    s->current = index;
    s->solver = shift_invert_has_failed(s)
                    ? NULL
                    : pool_solver(e, &s->method_pool, &s->shifted.scaled, s->methods.list[index]);
}

/* Near an eigenvalue, a solve stalls with a huge x that points along the wanted eigenvector. So a
 * stalled solve counts as failed only if it made little progress. */
static bool solve(Engine *e, const ShiftInvert *s) {
    const SolveResult result =
        solver_apply(e, s->solver, s->to, s->from, s->tolerance, INNER_ITERATIONS);
    return result.outcome == SOLVE_CONVERGED ||
           (result.outcome == SOLVE_STALLED && result.residual < 1e-2);
}

static void shift_invert_apply(Engine *e, const void *self, Array y, Array x) {
    ShiftInvert *s = (ShiftInvert *)self;
    operator_apply(e, s->from, operator_of_diagonal(&s->rows), x);
    while (s->solver && !solve(e, s))
        select_method(e, s, s->current + 1);
    if (s->solver)
        operator_apply(e, y, operator_of_diagonal(&s->cols), s->to);
    else
        array_fill(e, y, (double)NAN);
}

/* Solves in place for the right-hand side s->part, which is scaled to a maximum of 1 for the
 * engine. */
static bool solve_part(Engine *e, const ShiftInvert *s) {
    const double size = host_max_abs(e, s->d, s->part, s->row_factors);
    if (size == 0)
        return true;
    for (int64_t i = 0; i < s->from.count; i++)
        s->part[i] = s->part[i] * s->row_factors[i] / size;
    numbers_upload(e, s->from, s->part);
    const bool solved = solve(e, s);
    numbers_download(e, s->part, s->to);
    for (int64_t i = 0; i < s->from.count; i++)
        s->part[i] *= s->col_factors[i] * (size / s->unit);
    return solved;
}

bool shift_invert_solve(Engine *e, const ShiftInvert *inverse, Number *x) {
    const bool is_complex = inverse->problem.A.is_complex;
    bool solved = inverse->solver;
    for (int half = 0; solved && half < (is_complex ? 1 : 2); half++) {
        for (int64_t i = 0; i < inverse->from.count; i++)
            inverse->part[i] = is_complex ? x[i] : half ? cimag(x[i]) : creal(x[i]);
        solved = solve_part(e, inverse);
        for (int64_t i = 0; i < inverse->from.count; i++)
            x[i] = is_complex ? inverse->part[i]
                   : half     ? number_of(creal(x[i]), creal(inverse->part[i]))
                              : number_of(creal(inverse->part[i]), cimag(x[i]));
    }
    /* For a highly non-normal matrix, an inaccurate solve may miss the very component of x that
     * matters. */
    const double allowed = inverse->problem.is_hermitian ? 0.5 : 1e-2;
    return solved && !(inverse->solver->condition * (double)REAL_EPSILON > allowed);
}

static int upload_factors(Engine *e, const ShiftInvert *s, Array to, double *factors,
                          const int *exponents) {
    const int greatest = relative_factors(factors, exponents, s->d);
    for (int64_t i = 0; i < to.count; i++)
        s->part[i] = factors[i];
    numbers_upload(e, to, s->part);
    return greatest;
}

static void set_pole(Engine *e, ShiftInvert *s, const Problem *p, Number pole) {
    release(e, s);
    s->solver = NULL;
    s->pole = pole;
    const Problem shifted = problem_shifted(e, &s->pole_pool, p, 0, pole);
    if (engine_ok(e))
        s->shifted = equilibrate(e, &s->pole_pool, &shifted);
    if (!engine_ok(e))
        return;
    s->unit = ldexp(1, -upload_factors(e, s, s->rows, s->row_factors, s->shifted.rows) -
                           upload_factors(e, s, s->cols, s->col_factors, s->shifted.cols));
    s->methods = method_list_automatic(&s->shifted.scaled, true);
    select_method(e, s, 0);
    if (s->solver && s->solver->direct.fault && s->solver->choice.method == WISP_METHOD_CHOLESKY)
        select_method(e, s, 1);
}

/* Sets the pole to the shift, or slightly off it if the shift is an eigenvalue. The move is tiny,
 * unless several vectors of a non-Hermitian matrix are wanted: those are not orthogonal, and would
 * be lost in the rounding of the dominant one. The move starts at the scale of the smallest row,
 * where a graded matrix has its small eigenvalues. Returns the rounding error of the eigenvalues at
 * the shift, or 0 if there is none. */
static double place_pole(Engine *e, ShiftInvert *s, const Problem *p, Number shift, int count) {
    const double epsilon = (double)REAL_EPSILON;
    const bool crowded = count > 1 && !p->is_hermitian;
    set_pole(e, s, p, shift);
    if (!s->solver || !(s->solver->direct.fault || s->solver->condition * epsilon > 1e-3))
        return 0;
    const double size = fmax(problem_min_row_norm(e, p), cabs(shift));
    const double limit = crowded ? 1e-3 : count > 1 ? 1 : 1e3;
    const double loss = s->solver->direct.fault ? (double)INFINITY : s->solver->condition * epsilon;
    const double rounding = loss > 0.1 ? 30 * epsilon * size : 0;
    if (loss <= limit)
        return rounding;
    double move = (size > 0 ? size : 1) * (crowded ? cbrt(epsilon) : 8 * epsilon);
    do {
        set_pole(e, s, p, shift - move);
        move *= 256;
    } while (s->solver && (s->solver->direct.fault || isinf(s->solver->condition)) &&
             move < 256 * p->norm);
    return rounding;
}

ShiftInvert *pool_shift_invert(Engine *e, Pool *pool, const Problem *p, Number shift, int count,
                               double tolerance) {
    ShiftInvert *s = pool_host(e, pool, sizeof *s, release);
    if (!s)
        return NULL;
    s->d = p->share.rows;
    const int64_t n = s->d.count;
    const Operator inverse = {
        n, n, p->A->is_complex, s, .apply = shift_invert_apply, .distribution = s->d};
    Array *vectors[] = {&s->rows, &s->cols, &s->from, &s->to};
    for (int k = 0; k < 4; k++)
        *vectors[k] = operator_columns(e, pool, inverse, 1).values;
    s->row_factors = pool_doubles(e, pool, n);
    s->col_factors = pool_doubles(e, pool, n);
    s->part = pool_numbers(e, pool, n);
    s->tolerance = fmax(tolerance / 100, 8 * (double)REAL_EPSILON);
    const double resolution = place_pole(e, s, p, shift, count);
    s->problem =
        (Eigenproblem){inverse, p->is_hermitian && cimag(shift) == 0, .is_inverse = true,
                       .transform = {s->pole / s->unit, shift / s->unit, resolution / s->unit}};
    return engine_ok(e) ? s : NULL;
}

#include "solvers/resident/eigenpairs.h"

#include "base/text.h"
#include "solvers/resident/dense.h"
#include "solvers/resident/iteration.h"

/* (A − shift I)⁻¹: by LU for a matrix, and by Krylov solves for a function. */
typedef struct {
    DenseFactors factors;
    Matrix right_side;
    Iteration iteration;
    bool has_failed;
} ShiftedInverse;

static void apply_factors(Engine *e, const void *self, Array y, Array x) {
    const ShiftedInverse *inverse = self;
    array_copy(e, inverse->right_side.values, x);
    dense_solve(e, &inverse->factors, matrix_of(y), inverse->right_side);
}

/* After a failed solve it gives NaN, which ends the search. */
static void apply_iteration(Engine *e, const void *self, Array y, Array x) {
    ShiftedInverse *inverse = (ShiftedInverse *)self;
    if (inverse->has_failed ||
        (inverse->has_failed = !iteration_solve(&inverse->iteration, y, x).is_solved))
        array_fill(e, y, (double)NAN);
}

static void release_inverse(Engine *e, void *object) {
    pool_free(e, &((ShiftedInverse *)object)->iteration.pool);
}

/* The shift is moved a little if it is an eigenvalue. */
static Operator inverse_of(Engine *e, Pool *pool, ShiftedInverse *inverse, const UserOperator *u,
                           Number shift, const WispPowerOptions *options) {
    Operator op = {u->A.rows, u->A.cols, u->A.is_complex, inverse, .apply = apply_iteration};
    if (u->given.apply) {
        const double tolerance = fmax(options->tolerance / 10, 8 * (double)REAL_EPSILON);
        iteration_init(&inverse->iteration, e, u, shift, NULL,
                       &(WispSolveOptions){WISP_METHOD_AUTO, tolerance, options->max_iterations});
        return op;
    }
    inverse->factors = dense_factor(e, pool, u->matrix, WISP_METHOD_LU, shift);
    if (!(inverse->factors.condition * (double)REAL_EPSILON < 0.1))
        inverse->factors =
            dense_factor(e, pool, u->matrix, WISP_METHOD_LU,
                         shift - 1000 * (double)REAL_EPSILON * fmax(u->norm, (double)REAL_MIN));
    inverse->right_side = operator_columns(e, pool, u->A, 1);
    op.apply = apply_factors;
    return op;
}

static Eigenproblem problem_of(Engine *e, Pool *pool, const UserOperator *u, Target target,
                               const WispPowerOptions *options) {
    Eigenproblem problem = {u->A, u->is_hermitian, .which = target.which};
    ShiftedInverse *inverse =
        target.is_shifted ? pool_host(e, pool, sizeof *inverse, release_inverse) : NULL;
    if (inverse) {
        problem.which = WISP_WHICH_LARGEST;
        problem.shift = target.shift;
        problem.inverse = inverse_of(e, pool, inverse, u, target.shift, options);
    }
    return problem;
}

typedef struct {
    const UserOperator *u;
    Target target;
} Transposition;

static Eigenproblem transposed_problem(Engine *e, Pool *pool, const void *self,
                                       const WispPowerOptions *options) {
    const Transposition *t = self;
    UserOperator *u = pool_host(e, pool, sizeof *u, NULL);
    if (!u)
        return (Eigenproblem){0};
    *u = *t->u;
    u->A = user_operator_transpose(t->u);
    u->matrix.op = u->matrix.op == MATRIX_PLAIN ? MATRIX_TRANSPOSED : MATRIX_PLAIN;
    return problem_of(e, pool, u, t->target, options);
}

HostEigenpairs resident_eigenpairs(Engine *e, Pool *pool, const UserOperator *u, Target target,
                                   const WispPowerOptions *options) {
    const Transposition transposition = {u, target};
    OperatorSpectrum s = {problem_of(e, pool, u, target, options),
                          .rounding = user_operator_rounding(u),
                          .structure = {u->norm, .is_hermitian = u->is_hermitian}};
    if (!u->given.apply) {
        s.transpose = transposed_problem;
        s.self = &transposition;
    }
    HostEigenpairs all = eigen_driver_of_operator(e, pool, &s, options);
    const ShiftedInverse *inverse = s.problem.inverse.self;
    if (inverse && inverse->has_failed) {
        all.found.converged = false;
        text_format(all.found.cause, sizeof all.found.cause, "with the shifted operator, %s",
                    inverse->iteration.attempt->failure);
    }
    return all;
}

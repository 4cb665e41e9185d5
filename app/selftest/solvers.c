/* Checks of the solvers, on matrices whose eigenvalues or solutions are known. */
#include "app/selftest/reference_matrix.h"
#include "solvers/direct.h"
#include "solvers/eigen.h"
#include "solvers/krylov.h"

static Eigenpairs eigenpairs_of(Trial *t, ReferenceMatrix A, WispPowerOptions options) {
    const Matrix stored = reference_upload(t, A, 1);
    options.tolerance = 30 * (double)REAL_EPSILON;
    options.max_iterations = 1000;
    return eigen_solve(t->e, &t->pool, &(Eigenproblem){.A = operator_of_matrix(&stored)}, &options);
}

static void compare_values(Trial *t, Eigenpairs got, int count, const Number *want) {
    trial_compare(t, got.count, count, 1);
    trial_compare(t, got.converged, true, 1);
    for (int k = 0; k < int_min(got.count, count); k++)
        number_compare(t, got.estimates[k].value, want[k], cabs(want[0]));
}

/* The matrix with d on the diagonal and −1 elsewhere has the eigenvalue d + 1 − n for the vector of
 * ones. All its other eigenvalues are d + 1. */
static void check_dominant(Trial *t, int n, double d, Number dominant) {
    const ReferenceMatrix A = reference_filled(t, n, n, false, -1);
    for (int i = 0; i < n; i++)
        CELL(A, i, i) = d;
    compare_values(t, eigenpairs_of(t, A, (WispPowerOptions){.iterations = 100, .count = 1}), 1,
                   &dominant);
}

static void check_power(Trial *t) {
    check_dominant(t, 4, 4, 5);
    check_dominant(t, 101, 9, -91);
}

/* A rotation by 3 ± 4i, then the diagonal −3, 2, and ever smaller values. */
static void check_krylov_schur(Trial *t) {
    FOR_KINDS (is_complex) {
        const ReferenceMatrix A = reference_filled(t, 53, 53, is_complex, 0);
        for (int i = 0; i < A.rows; i++)
            CELL(A, i, i) = i < 2 ? 3 : i == 2 ? -3 : 6.0 / i;
        CELL(A, 0, 1) = -(CELL(A, 1, 0) = 4);
        const Number want[] = {number_of(3, 4), number_of(3, -4), -3};
        compare_values(t, eigenpairs_of(t, A, (WispPowerOptions){.count = 1}), 2, want);
        compare_values(t, eigenpairs_of(t, A, (WispPowerOptions){.count = 3}), 3, want);
    }
}

/* A random matrix with a large diagonal, optionally Hermitian. */
static ReferenceMatrix well_posed(Trial *t, int n, bool is_complex, bool is_hermitian) {
    ReferenceMatrix A = reference_random(t, n, n, is_complex);
    if (is_hermitian)
        A = reference_sum(t, 0.5, A, 0.5, reference_op(t, A, MATRIX_ADJOINT));
    for (int i = 0; i < n; i++)
        CELL(A, i, i) += 16;
    return A;
}

static void check_method(Trial *t, WispMethod method, bool is_complex) {
    const ReferenceMatrix A = well_posed(
        t, 37, is_complex,
        method == WISP_METHOD_CG || method == WISP_METHOD_CHOLESKY || method == WISP_METHOD_MINRES);
    const ReferenceMatrix want = reference_random(t, A.rows, 1, is_complex);
    const Matrix stored = reference_upload(t, A, 3),
                 b = reference_upload(t, reference_product(t, A, want), 0);
    const Matrix x = reference_upload(t, reference_filled(t, A.rows, 1, is_complex, 0), 0);
    if (method >= WISP_METHOD_CG) {
        const Krylov k = krylov_create(t->e, &t->pool, method, operator_of_matrix(&stored),
                                       operator_identity(A.rows, is_complex));
        const SolveResult result =
            krylov_solve(t->e, &k, x.values, b.values, 8 * (double)REAL_EPSILON, 60);
        trial_compare(t, result.outcome, SOLVE_CONVERGED, 1);
    } else {
        const Direct d = direct_create(t->e, &t->pool, method, stored);
        direct_solve(t->e, &d, x.values, b.values);
    }
    reference_compare(t, x, want, 1);
}

static void check_solves(Trial *t) {
    FOR_KINDS (is_complex)
        for (WispMethod method = WISP_METHOD_LU; method <= WISP_METHOD_MINRES; method++)
            check_method(t, method, is_complex);
}

/* With 1 on the diagonal and −1 above, the inverse has 2^(j−i−1) there, and a norm of 2^(n−1). */
static void check_condition(Trial *t) {
    enum { N = 36 };
    FOR_KINDS (is_complex) {
        const ReferenceMatrix A = reference_filled(t, N, N, is_complex, 0);
        FOR_CELLS (i, j, A)
            CELL(A, i, j) = i == j ? 1 : -(i < j);
        const Direct d = direct_create(t->e, &t->pool, WISP_METHOD_LU, reference_upload(t, A, 1));
        trial_compare(t, direct_condition(t->e, &d, N), ldexp(N, N - 1), ldexp(N, N - 1));
    }
}

const Check solver_checks[] = {{"power iteration", check_power, 50},
                               {"Krylov-Schur", check_krylov_schur, 50},
                               {"direct and Krylov solves", check_solves, 50},
                               {"the condition estimate", check_condition, 50},
                               {0}};

/* Checks of the sparse factorisations and the preconditioners, against a solution that is known. */
#include "app/selftest/reference_matrix.h"
#include "engine/sparse_factors.h"
#include "solvers/host_sparse.h"
#include "solvers/krylov.h"
#include "solvers/preconditioners/amg.h"
#include "solvers/preconditioners/ilu.h"
#include "solvers/transfer.h"

/* The five-point stencil on a grid of `width` × `height`, whose rows may wrap round from the last
 * to the first. That makes its band wide. */
typedef struct {
    int width, height;
    bool wraps;
    Number diagonal, before, after;
} Stencil;

static void stencil_row(const void *context, int64_t i, SparseRow *row) {
    const Stencil *s = context;
    const int n = s->width * s->height, x = (int)i % s->width;
    row_add(row, (int32_t)i, s->diagonal);
    if (x > 0)
        row_add(row, (int32_t)i - 1, s->before);
    if (x + 1 < s->width)
        row_add(row, (int32_t)i + 1, s->after);
    if (i >= s->width || s->wraps)
        row_add(row, ((int32_t)i + n - s->width) % n, -1);
    if (i + s->width < n || s->wraps)
        row_add(row, ((int32_t)i + s->width) % n, -1);
}

static const WispMatrix *stencil_matrix(Trial *t, Stencil s, bool is_complex) {
    const int n = s.width * s.height;
    return pool_rows(t->e, &t->pool, n, n, is_complex, stencil_row, &s);
}

static ReferenceMatrix dense_copy(Trial *t, const WispMatrix *A) {
    const ReferenceMatrix dense = reference_filled(t, (int)A->rows, (int)A->cols, A->is_complex, 0);
    FOR_ENTRIES (n, i, j, A)
        CELL(dense, i, j) = host_matrix_value(A, n);
    return dense;
}

static Stencil stencil_of(FactorKind kind, bool is_complex, bool wraps) {
    const Number turn = is_complex ? number_of(-0.75, 0.5) : -1;
    const Number afters[] = {-0.5, turn, conj(turn), conj(turn)};
    return (Stencil){9, 21, wraps, kind == FACTOR_HERMITIAN ? -5 : 5, turn, afters[kind]};
}

static void check_kind(Trial *t, FactorKind kind, bool is_complex, bool wraps) {
    const WispMatrix *A = stencil_matrix(t, stencil_of(kind, is_complex, wraps), is_complex);
    if (!A)
        return;
    const SparseFactors f =
        pool_sparse_factors(t->e, &t->pool, distribution_local(A->rows), A, kind);
    trial_compare(t, sparse_factor(t->e, &f), true, 1);
    const ReferenceMatrix dense = dense_copy(t, A),
                          want = reference_random(t, dense.rows, 3, is_complex);
    for (MatrixOp op = MATRIX_PLAIN; op <= MATRIX_ADJOINT; op += MATRIX_ADJOINT) {
        const Matrix B =
            reference_upload(t, reference_product(t, reference_op(t, dense, op), want), 2);
        sparse_solve(t->e, B, &f, op);
        reference_compare(t, B, want, 1);
    }
}

static void check_factors(Trial *t) {
    FOR_KINDS (is_complex)
        for (int wraps = 0; wraps < 2; wraps++) {
            for (FactorKind kind = FACTOR_GENERAL; kind <= FACTOR_DEFINITE; kind++)
                check_kind(t, kind, is_complex, wraps);
            const WispMatrix *A = stencil_matrix(t, (Stencil){9, 21, wraps, 3, -1, -1}, is_complex);
            if (!A)
                return;
            const SparseFactors f = pool_sparse_factors(t->e, &t->pool, distribution_local(A->rows),
                                                        A, FACTOR_DEFINITE);
            trial_compare(t, sparse_factor(t->e, &f), false, 1);
        }
}

/* With no preconditioner, CG needs more than twice the iterations that it is allowed here. */
static void check_preconditioner(Trial *t, WispPreconditioner kind, bool is_complex) {
    const WispMatrix *A = stencil_matrix(t, (Stencil){13, 31, false, 4.25, -1, -1}, is_complex);
    if (!A)
        return;
    const Distribution d = distribution_local(A->rows);
    const Operator op = pool_operator(t->e, &t->pool, A, d, d);
    const bool is_multigrid = kind == WISP_PRECONDITIONER_AMG;
    const Operator M = is_multigrid ? pool_amg(t->e, &t->pool, op, A, true, NULL, NULL)
                                    : pool_ilu(t->e, &t->pool, A, d, true, NULL);
    const ReferenceMatrix want = reference_random(t, (int)A->rows, 1, is_complex);
    const Matrix b = reference_upload(t, reference_product(t, dense_copy(t, A), want), 0);
    const Matrix x = reference_upload(t, reference_filled(t, want.rows, 1, is_complex, 0), 0);
    const Krylov k = krylov_create(t->e, &t->pool, WISP_METHOD_CG, op, M);
    const double tolerance = 8 * (double)REAL_EPSILON, digits = -log10(tolerance);
    const SolveResult result = krylov_solve(t->e, &k, x.values, b.values, tolerance,
                                            (int)(digits * (is_multigrid ? 1.5 : 2.8)));
    trial_compare(t, result.outcome, SOLVE_CONVERGED, 1);
    reference_compare(t, x, want, 1);
}

static void check_preconditioners(Trial *t) {
    FOR_KINDS (is_complex) {
        check_preconditioner(t, WISP_PRECONDITIONER_ILU, is_complex);
        check_preconditioner(t, WISP_PRECONDITIONER_AMG, is_complex);
    }
}

const Check sparse_checks[] = {{"sparse factorisations", check_factors, 50},
                               {"incomplete LU and multigrid", check_preconditioners, 200},
                               {0}};

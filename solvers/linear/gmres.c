#include "solvers/linear/gmres.h"

#include <string.h>

#include "engine/scaling.h"
#include "solvers/transfer.h"

/* The restart length m of GMRES(m), from 30 to 500. A longer cycle stalls less often, so a smaller
 * system gets a longer one. */
static int restart_length(int64_t n) {
    const int length = int_min(int_max((int)((1 << 21) / n), 30), 500);
    return n < length ? (int)n : length;
}

Gmres gmres_create(Engine *e, Pool *pool, Operator A, Array r) {
    const int m = restart_length(operator_distribution(A).whole);
    Gmres s = {.length = m, .r = r};
    s.y = operator_columns(e, pool, A, 1).values;
    s.V = operator_columns(e, pool, A, m + 1);
    s.h = pool_matrix(e, pool, m + 1, 2, r.size).values;
    s.R = pool_numbers(e, pool, m * m);
    s.g = pool_numbers(e, pool, m + 1);
    s.cosines = pool_numbers(e, pool, m);
    s.sines = pool_numbers(e, pool, m);
    s.column = pool_numbers(e, pool, 2 * (m + 1));
    return s;
}

/* Computes basis vector k by orthogonalising A M v(k − 1) against the earlier ones, with classical
 * Gram–Schmidt applied twice. Leaves the k + 1 Hessenberg coefficients in `column`. */
static void arnoldi_step(Engine *e, const Gmres *s, Operator A, Operator M, int k) {
    const Distribution d = operator_distribution(A);
    const Matrix known = multivector_head(e, s->V, k);
    const Array next = multivector_column(e, s->V, k), w = s->r;
    operator_apply(e, s->y, M, multivector_column(e, s->V, k - 1));
    operator_apply(e, w, A, s->y);
    for (int pass = 0; pass < 2; pass++) {
        const Matrix h = matrix_of(array_part(e, s->h, pass * (k + 1), k));
        multivector_inner(e, d, h, known, matrix_of(w));
        multivector_combine(e, matrix_of(w), -1, known, h, 1);
    }
    distributed_normalize(e, d, next, w);
    multivector_inner(e, d, matrix_of(array_part(e, s->h, k, 1)), matrix_of(next), matrix_of(w));
    numbers_download(e, s->column, array_part(e, s->h, 0, 2 * k + 1));
    for (int i = 0; i < k; i++)
        s->column[i] += s->column[k + 1 + i];
}

static void apply_givens(const Gmres *s, int i, Number *x) {
    const Number upper = conj(s->cosines[i]) * x[i] + conj(s->sines[i]) * x[i + 1];
    x[i + 1] = s->cosines[i] * x[i + 1] - s->sines[i] * x[i];
    x[i] = upper;
}

/* Applies Givens rotations to `column`, and stores it as column j of R. Returns false if it is
 * linearly dependent on the earlier columns, to rounding. */
static bool update_givens_qr(const Gmres *s, int j) {
    Number *h = s->column;
    double size = 0;
    for (int i = 0; i < j; i++) {
        apply_givens(s, i, h);
        size = hypot(size, cabs(h[i]));
    }
    const double pivot = hypot(cabs(h[j]), cabs(h[j + 1]));
    if (!(pivot > (double)REAL_EPSILON * size))
        return false;
    s->cosines[j] = h[j] / pivot;
    s->sines[j] = h[j + 1] / pivot;
    apply_givens(s, j, h);
    s->g[j + 1] = 0;
    apply_givens(s, j, s->g);
    memcpy(s->R + j * s->length, h, (size_t)(j + 1) * sizeof *h);
    return true;
}

/* x += M V R⁻¹ g, over the first k basis vectors. The coefficients are multiplied by `scale` to
 * keep them in range, and the final update undoes that. */
static void update_solution(Engine *e, const Gmres *s, Operator M, Array x, int k, double scale) {
    for (int j = 0; j < k; j++)
        s->g[j] *= scale;
    for (int j = k - 1; j >= 0; j--) {
        s->g[j] /= s->R[j + j * s->length];
        for (int i = 0; i < j; i++)
            s->g[i] -= s->R[i + j * s->length] * s->g[j];
    }
    const Array weights = array_part(e, s->h, 0, k);
    numbers_upload(e, weights, s->g);
    multivector_combine(e, matrix_of(s->r), 1, multivector_head(e, s->V, k), matrix_of(weights), 0);
    operator_apply(e, s->y, M, s->r);
    array_axpy(e, x, 1 / scale, s->y);
}

SolveResult gmres_cycle(Engine *e, const Gmres *s, Operator A, Operator M, Array x, double residual,
                        SolveGoal goal) {
    SolveResult result = {.residual = residual};
    goal.max_iterations = int_min(goal.max_iterations, s->length);
    distributed_normalize(e, operator_distribution(A), multivector_column(e, s->V, 0), s->r);
    s->g[0] = residual;
    while (solve_goes_on(&result, goal)) {
        arnoldi_step(e, s, A, M, result.iterations + 1);
        if (!update_givens_qr(s, result.iterations)) {
            result.outcome = SOLVE_STALLED;
            break;
        }
        result.residual = cabs(s->g[++result.iterations]);
    }
    if (result.iterations > 0)
        update_solution(e, s, M, x, result.iterations, scaling_for(residual));
    return result;
}

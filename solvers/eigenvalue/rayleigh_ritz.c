#include "solvers/eigenvalue/rayleigh_ritz.h"

#include "base/host_algebra.h"
#include "solvers/transfer.h"

Ritz ritz_create(Engine *e, Pool *pool, const Eigenproblem *problem, int width) {
    Ritz r = {problem,
              .small = {width, problem->A.is_complex, .is_hermitian = problem->is_hermitian}};
    r.small.values = pool_numbers(e, pool, width);
    r.small.vectors = pool_numbers(e, pool, (int64_t)width * width);
    r.small.scratch = pool_numbers(e, pool, small_eigen_scratch(width));
    r.square = pool_numbers(e, pool, (int64_t)width * width);
    r.pairs = pool_host(e, pool, width * (int64_t)sizeof *r.pairs, NULL);
    return r;
}

/* The residual norm of a Ritz pair: ‖A Q y − λ Q y‖² = ‖H y − λ y‖² + ‖T y‖². The first term is
 * only rounding error. Its component along a much larger eigenvalue Hᵢᵢ comes from an error in y
 * that is smaller by λ / Hᵢᵢ, so it is weighted by that ratio. */
static double ritz_residual(Projection p, Number lambda, const Number *y, Number *r) {
    const int first = p.is_recurrence ? p.n : 0, end = p.n + p.tail;
    for (int i = first; i < end; i++)
        r[i] = i < p.n ? -lambda * y[i] : 0;
    for (int64_t j = 0; j < p.n; j++)
        for (int i = first; i < end; i++)
            r[i] += p.matrix[i + j * p.stride] * y[j];
    for (int64_t i = first; i < p.n; i++)
        if (lambda != 0 && cabs(p.matrix[i + i * p.stride]) > cabs(lambda))
            r[i] *= cabs(lambda) / cabs(p.matrix[i + i * p.stride]);
    return numbers_norm(r + first, end - first);
}

static RitzPair ranked_pair(const Eigenproblem *problem, Estimate x, const Number *y) {
    const Number offset = problem->transform.pole - problem->transform.shift;
    const double size = cabs(x.value) / fmax(cabs(1 + offset * x.value), DBL_EPSILON);
    const double priorities[WISP_WHICH_COUNT] = {size, -size, creal(x.value), -creal(x.value)};
    return (RitzPair){x, y, priorities[problem->which], size};
}

/* A priority is the key by which eigenvalues are sorted. It is only as accurate as they are, so a
 * tie is judged by the tolerance. */
bool ritz_are_tied(const RitzPair *a, const RitzPair *b, ConvergenceTest s) {
    return fabs(a->priority - b->priority) <=
           fmin(10 * s.tolerance, 1e-3) * fmax(a->scale, b->scale);
}

static bool are_distinct(const RitzPair *a, const RitzPair *b) {
    return cabs(a->estimate.value - b->estimate.value) > 1e-2 * cabs(a->estimate.value);
}

/* Orders by priority. A tie goes to the greater real part, and then the greater imaginary part. */
static bool comes_before(const Ritz *r, const RitzPair *a, const RitzPair *b, ConvergenceTest s) {
    const Number x = a->estimate.value, y = b->estimate.value;
    if (!ritz_are_tied(a, b, s) || !are_distinct(a, b))
        return a->priority > b->priority;
    const Number apart = r->problem->is_inverse ? 1 / x - 1 / y : x - y;
    return fabs(creal(apart)) > 1e-3 * cabs(apart) ? creal(apart) > 0 : cimag(apart) > 0;
}

static void move_up(RitzPair *pairs, int from, int to) {
    const RitzPair moved = pairs[from];
    for (; from > to; from--)
        pairs[from] = pairs[from - 1];
    pairs[to] = moved;
}

/* A stable insertion sort, so that conjugates stay adjacent. If `s` is not NULL, it also orders
 * ties. */
static void sort(const Ritz *r, int count, const ConvergenceTest *s) {
    RitzPair *pairs = r->pairs;
    for (int n = 1; n < count; n++) {
        int to = n;
        while (to > 0 && (s ? comes_before(r, &pairs[n], &pairs[to - 1], *s)
                            : pairs[n].priority > pairs[to - 1].priority))
            to--;
        move_up(pairs, n, to);
    }
}

static bool is_new(const Ritz *r, const RitzPair *pair) {
    for (int n = r->chosen - 1; n >= 0; n--)
        if (!are_distinct(&r->pairs[n], pair) &&
            fabs(r->pairs[n].priority - r->pairs[r->chosen - 1].priority) <= 1e-2 * pair->scale)
            return false;
    return true;
}

/* Chooses the first `count` pairs and those that tie with the last, but no further copy of a
 * repeated eigenvalue. Eigenvalues of equal priority converge at the same rate, so convergence
 * waits for any nearly converged pair that might tie; and if many do tie, for any at all. */
static void choose(Ritz *r, int count, ConvergenceTest s) {
    const Estimate edge = r->pairs[count - 1].estimate;
    const bool splits_pair =
        !r->small.is_complex && cimag(edge.value) > 0 && !estimate_is_noise(edge, s);
    r->chosen = int_min(count + splits_pair, r->small.n);
    r->converged = true;
    const RitzPair last = r->pairs[r->chosen - 1];
    for (int n = r->chosen; n < r->small.n; n++) {
        const RitzPair *rival = &r->pairs[n];
        const double residual_norm = rival->estimate.residual_norm;
        const bool is_far = residual_norm > sqrt(s.tolerance) * cabs(rival->estimate.value);
        if (!is_new(r, rival) || (is_far && r->chosen < count + 4))
            continue;
        if (!is_far && ritz_are_tied(rival, &last, s))
            move_up(r->pairs, n, r->chosen++);
        else if (rival->priority + residual_norm >= last.priority &&
                 !estimate_has_converged(rival->estimate, s))
            r->converged = false;
    }
    bool has_noise = false, has_other = false;
    for (int n = 0; n < r->chosen; n++) {
        const Estimate x = r->pairs[n].estimate;
        r->converged &= estimate_has_converged(x, s);
        has_noise |= estimate_is_noise(x, s);
        has_other |= !estimate_has_converged(x, s) && !estimate_is_noise(x, s);
    }
    r->is_at_rounding = has_noise && !has_other;
}

void ritz_choose(Ritz *r, int count, ConvergenceTest convergence) {
    choose(r, count, convergence);
    sort(r, r->chosen, &convergence);
}

/* Solves again on the span of `count` of the vectors, whose indices are listed. It reads the lower
 * triangle of H, as LAPACK does. */
static void solve_on_span(Engine *e, const Ritz *r, const int32_t *indices, int count) {
    Pool pool = {0};
    const int64_t n = r->small.n;
    const SmallEigen part = {count,
                             r->small.is_complex,
                             true,
                             pool_numbers(e, &pool, count),
                             pool_numbers(e, &pool, (int64_t)count * count),
                             r->small.scratch};
    Number *Y = pool_numbers(e, &pool, n * count),
           *B = pool_numbers(e, &pool, (int64_t)count * count);
    Number *product = pool_numbers(e, &pool, n);
    for (int64_t k = 0; product && k < count; k++) {
        const Number *y =
            memcpy(Y + k * n, r->small.vectors + indices[k] * n, (size_t)n * sizeof *y);
        memset(product, 0, (size_t)n * sizeof *product);
        for (int64_t j = 0; j < n; j++) {
            const Number *below = r->square + j * n + j + 1;
            product[j] += creal(below[-1]) * y[j] + numbers_dot(below, y + j + 1, n - j - 1);
            numbers_add(product + j + 1, y[j], below, n - j - 1);
        }
        for (int64_t i = 0; i <= k; i++)
            B[k + i * count] = numbers_dot(product, Y + i * n, n);
    }
    for (int64_t k = product && small_eigen_solve(&part, B) ? 0 : count; k < count; k++) {
        Number *y = memset(r->small.vectors + indices[k] * n, 0, (size_t)n * sizeof *y);
        r->small.values[indices[k]] = part.values[k];
        for (int64_t i = 0; i < count; i++)
            numbers_add(y, part.vectors[i + k * count], Y + i * n, n);
    }
    pool_free(e, &pool);
}

/* LAPACK's errors are relative to the greatest eigenvalue. A graded Hermitian H determines the
 * small ones far better, so they are found again, level by level. */
static void refine_small_values(Engine *e, const Ritz *r) {
    Pool pool = {0};
    int32_t *indices = pool_indices(e, &pool, r->small.n);
    double level = numbers_max_abs(r->small.values, NULL, r->small.n);
    while (indices && level > 0) {
        int count = 0;
        for (int j = 0; j < r->small.n; j++)
            if (cabs(r->small.values[j]) < 1e-4 * level)
                indices[count++] = j;
        if (count < 2)
            break;
        solve_on_span(e, r, indices, count);
        double next = 0;
        for (int k = 0; k < count; k++)
            next = fmax(next, cabs(r->small.values[indices[k]]));
        level = fmin(next, 1e-4 * level);
    }
    pool_free(e, &pool);
}

/* The host's LAPACK may round differently on each rank, so all take rank 0's pairs. */
static bool solve_small(Engine *e, const Ritz *r, bool may_be_graded) {
    const Distribution d = operator_distribution(r->problem->A);
    const int64_t width = r->small.n;
    if (distributed_any(e, d, !small_eigen_solve(&r->small, r->square)))
        return false;
    if (may_be_graded && r->small.is_hermitian)
        refine_small_values(e, r);
    distributed_broadcast(e, d, r->small.values, width * (int64_t)sizeof(Number));
    distributed_broadcast(e, d, r->small.vectors, width * width * (int64_t)sizeof(Number));
    return engine_ok(e);
}

bool ritz_solve(Engine *e, Ritz *r, Projection p, ConvergenceTest *convergence) {
    const int64_t n = r->small.n = p.n;
    r->chosen = 0;
    r->converged = r->is_at_rounding = false;
    for (int64_t j = 0; j < n && engine_ok(e); j++)
        memcpy(r->square + j * n, p.matrix + j * p.stride, (size_t)n * sizeof *r->square);
    if (!engine_ok(e) || !solve_small(e, r, !p.is_recurrence))
        return false;
    for (int64_t j = 0; j < n; j++) {
        const Number lambda = r->small.values[j], *y = r->small.vectors + j * n;
        convergence->norm_estimate =
            fmax(convergence->norm_estimate, numbers_norm(r->square + j * n, n));
        r->pairs[j] = ranked_pair(
            r->problem, (Estimate){lambda, ritz_residual(p, lambda, y, r->small.scratch)}, y);
    }
    sort(r, p.n, NULL);
    return true;
}

#include "solvers/eigenvalue/krylov_schur.h"

#include "base/host_algebra.h"
#include "solvers/eigenvalue/basis.h"
#include "solvers/eigenvalue/rayleigh_ritz.h"
#include "solvers/transfer.h"

/* What the searches so far have found. */
typedef struct {
    Matrix vectors;
    RitzPair *pairs; /* one for each vector, by priority, with no `y` */
    int count;
    double suspect; /* the least priority of a value that may have more copies; NaN if none has */
    int iterations; /* of the last search */
    double norm_estimate;
} Locked;

/* One search. The basis has the locked vectors, then `active` more for which A V = V H + next·T is
 * known, and then the block `next`. H's indices are those of the basis. */
typedef struct {
    const Eigenproblem *problem;
    const Locked *locked;
    int count, block, length, active;
    int recent; /* the first column to which the next product is coupled */
    int iterations;
    Basis basis;
    Number *H, *Y, *scratch;
    int stride;
    Ritz ritz;
    ConvergenceTest convergence;
} Search;

/* Factors solve for four vectors in little more than the time for one. */
int krylov_schur_block(const Eigenproblem *problem, int count) {
    return count == 1 ? 1 : problem->A.apply_block && count > 2 ? 4 : 2;
}

int krylov_schur_length(int count, int block) {
    return 2 * count + 16 + 6 * block;
}

static Number *entry(const Search *s, int i, int j) {
    return s->H + s->locked->count + i + (int64_t)(s->locked->count + j) * s->stride;
}

static void start_search(Engine *e, Pool *pool, Search *s, Matrix start, uint64_t seed) {
    const int first = s->locked->count;
    s->stride = first + s->length + s->block;
    s->basis = basis_create(e, pool, s->problem, s->stride, s->block, seed);
    s->H = pool_numbers(e, pool, (int64_t)s->stride * s->stride);
    s->Y = pool_numbers(e, pool, (int64_t)s->length * s->length);
    s->scratch = pool_numbers(e, pool, (int64_t)s->stride * s->length);
    s->ritz = ritz_create(e, pool, s->problem, s->length);
    if (first > 0)
        array_copy(e, multivector_head(e, s->basis.V, first).values, s->locked->vectors.values);
    basis_randomize(e, &s->basis, first, s->block);
    if (start.cols > 0)
        array_copy(e, multivector_column(e, s->basis.V, first), start.values);
    basis_extend(e, &s->basis, first, s->block, 0, (Coefficients){0});
}

/* One step of Arnoldi's process. For a Hermitian operator the first pass of Gram–Schmidt is
 * Lanczos's recurrence. */
static void expand(Engine *e, Search *s) {
    const int next = s->locked->count + s->active, after = next + s->block;
    operator_apply_block(e, multivector_part(e, s->basis.V, after, s->block), s->problem->A,
                         multivector_part(e, s->basis.V, next, s->block));
    basis_extend(e, &s->basis, after, s->block, s->problem->is_hermitian ? s->recent : 0,
                 (Coefficients){s->H + (int64_t)next * s->stride, s->stride});
    s->recent = next;
    s->active += s->block;
    s->iterations++;
}

/* Sets Y to an orthonormal basis for the first `count` Ritz pairs, and returns its width. */
static int span_of_pairs(Engine *e, const Search *s, int count) {
    const int64_t n = s->active;
    for (int k = 0; k < count; k++) {
        s->scratch[k] = s->ritz.pairs[k].estimate.value;
        memcpy(s->Y + k * n, s->ritz.pairs[k].y, (size_t)n * sizeof *s->Y);
    }
    if (s->problem->is_hermitian)
        return count;
    int width = small_schur_vectors(&s->ritz.small, s->ritz.square, s->scratch, count, s->Y);
    distributed_broadcast(e, s->basis.d, &width, sizeof width);
    distributed_broadcast(e, s->basis.d, s->Y, n * width * (int64_t)sizeof *s->Y);
    return width;
}

/* H becomes YᴴH Y, with T Y below it. */
static void compress(const Search *s, int kept) {
    const int64_t n = s->active, rows = n + s->block;
    Number *product = s->scratch;
    memset(product, 0, (size_t)(rows * kept) * sizeof *product);
    for (int k = 0; k < kept; k++)
        for (int j = 0; j < n; j++)
            for (int i = s->problem->is_hermitian ? (int)n : 0; i < rows; i++)
                product[i + k * rows] += *entry(s, i, j) * s->Y[j + k * n];
    memset(s->H, 0, (size_t)s->stride * (size_t)s->stride * sizeof *s->H);
    for (int k = 0; k < kept; k++) {
        for (int i = 0; i < kept; i++)
            *entry(s, i, k) = !s->problem->is_hermitian
                                  ? numbers_dot(s->Y + i * n, product + k * rows, n)
                              : i == k ? s->ritz.pairs[k].estimate.value
                                       : 0;
        for (int i = 0; i < s->block; i++)
            *entry(s, kept + i, k) = product[n + i + k * rows];
    }
}

/* Keeps the wanted pairs and the best of the others. Returns false if their vectors were not found.
 */
static bool restart(Engine *e, Search *s) {
    const int first = s->locked->count, wanted = int_max(s->ritz.chosen, 1);
    const int most = s->length - 2 * s->block - 1;
    const int kept = span_of_pairs(e, s, int_min(wanted + (s->active - wanted) * 2 / 5, most));
    if (kept == 0 || kept + s->block > s->length)
        return false;
    compress(s, kept);
    basis_rotate(e, &s->basis, first, s->active, s->Y, kept);
    for (int j = 0; j < s->block; j++)
        array_copy(e, multivector_column(e, s->basis.V, first + kept + j),
                   multivector_column(e, s->basis.V, first + s->active + j));
    s->active = kept;
    s->recent = first;
    return true;
}

/* How many of the active pairs are among the best `count` of all. A tie goes to a locked one. */
static int count_wanted(const Search *s) {
    const Locked *locked = s->locked;
    int active = 0;
    for (int old = 0; old + active < s->count;) {
        const RitzPair *pair = &s->ritz.pairs[active];
        if (old < locked->count && (locked->pairs[old].priority >= pair->priority ||
                                    ritz_are_tied(&locked->pairs[old], pair, s->convergence)))
            old++;
        else
            active++;
    }
    return active;
}

/* How many of the chosen pairs stand far enough above the rounding of the first to converge. */
static int count_resolved(const Search *s) {
    const double ratio = fmin(8 * (double)REAL_EPSILON / s->convergence.tolerance, 0.1);
    const double least =
        s->problem->which == WISP_WHICH_LARGEST ? ratio * cabs(s->ritz.pairs[0].estimate.value) : 0;
    int count = 0;
    while (count < s->ritz.chosen && cabs(s->ritz.pairs[count].estimate.value) >= least)
        count++;
    return count;
}

/* With no pair to add, a search only looks for missing copies. A copy would grow at least as fast
 * as the best pair has, and would spoil that pair's residual; or it would converge as the others
 * did. */
static double residual_of_absence(const Search *s) {
    const RitzPair *best = &s->ritz.pairs[0];
    const double gap = s->locked->suspect - best->priority;
    return s->iterations >= s->locked->iterations ? 0
           : gap > 0 ? s->convergence.tolerance * best->estimate.residual_norm / (1e-4 * gap)
                     : 1;
}

/* A spectrum that is long beside its width along the real axis can hide its outermost eigenvalue
 * behind Ritz values that average their neighbours. Their residuals then reach far past the edge.
 */
static bool may_hide_a_better(const Search *s) {
    if (s->problem->is_hermitian || s->problem->which <= WISP_WHICH_SMALLEST)
        return false;
    const RitzPair *edge = &s->ritz.pairs[s->ritz.chosen - 1];
    for (const RitzPair *rival = edge + 1; rival < s->ritz.pairs + s->active; rival++) {
        const double residual = rival->estimate.residual_norm;
        const double apart =
            fabs(fabs(cimag(rival->estimate.value)) - fabs(cimag(edge->estimate.value)));
        if (residual > 4 * (edge->priority - rival->priority) && apart > residual &&
            !estimate_has_converged(rival->estimate, s->convergence))
            return true;
    }
    return false;
}

/* Chooses the pairs to lock. Returns 0 if the search is over, and else a residual above the
 * tolerance. */
static double assess(Search *s) {
    const int wanted = count_wanted(s);
    if (wanted == 0)
        return residual_of_absence(s) > s->convergence.tolerance ? residual_of_absence(s) : 0;
    const double norm =
        fmax(s->convergence.norm_estimate, s->problem->is_inverse ? 0 : s->locked->norm_estimate);
    s->convergence.floor = (double)REAL_EPSILON * norm / 4;
    ritz_choose(&s->ritz, wanted, s->convergence);
    const int resolved = count_resolved(s);
    const bool has_rival =
        resolved == s->ritz.chosen && (!s->ritz.converged || may_hide_a_better(s));
    double worst = has_rival ? 2 * s->convergence.tolerance : 0;
    for (int k = 0; k < resolved; k++) {
        const Estimate x = s->ritz.pairs[k].estimate;
        if (!estimate_has_converged(x, s->convergence))
            worst = fmax(fmax(worst, estimate_residual(x)), 2 * s->convergence.tolerance);
    }
    if (worst == 0)
        s->ritz.chosen = resolved;
    return worst;
}

/* The small eigenproblem is solved at each step only where that costs little beside the step. */
static bool is_check_due(const Search *s) {
    const double step = (s->problem->is_inverse ? 20 : 1) * (double)s->basis.d.whole * s->block;
    return s->active >= s->count + s->block &&
           step > (s->problem->is_hermitian ? 30 : 100) * (double)s->active * s->active;
}

static SolveOutcome run_search(Engine *e, Search *s, int most, Watch *watch) {
    SolveResult state = {.residual = 1};
    const SolveGoal goal = {s->convergence.tolerance, most, watch};
    while (engine_ok(e)) {
        expand(e, s);
        const bool is_full = s->active + s->block > s->length;
        if (!is_full && !is_check_due(s) && (s->iterations < most || s->active < s->count))
            continue;
        const Projection p = {entry(s, 0, 0), s->active, s->block, s->stride, true};
        if (!ritz_solve(e, &s->ritz, p, &s->convergence))
            break;
        state = (SolveResult){.iterations = s->iterations, .residual = assess(s)};
        if (!solve_goes_on(&state, goal))
            return state.outcome;
        if (is_full && !restart(e, s))
            break;
    }
    s->ritz.chosen = 0;
    return SOLVE_NOT_FINITE;
}

/* Values that the tolerance cannot tell apart converge as one. */
static bool are_copies(const Search *s, Number x, Number y) {
    const SpectralTransform t = s->convergence.transform;
    const double size = cabs(x),
                 tolerance = s->convergence.tolerance * fmax(cabs(1 + t.pole * x), 1);
    const double relative = s->problem->is_hermitian ? 100 * tolerance : sqrt(tolerance);
    return cabs(x - y) <=
           (relative + t.resolution * size) * size + convergence_rounding(s->convergence);
}

/* More copies of the last wanted value would change nothing. */
static double find_suspect(const Search *s, const Locked *now) {
    double suspect = (double)NAN;
    for (const RitzPair *pair = s->ritz.pairs; pair < s->ritz.pairs + s->ritz.chosen; pair++) {
        int copies = 0;
        for (int k = 0; k < s->ritz.chosen; k++)
            copies += are_copies(s, pair->estimate.value, s->ritz.pairs[k].estimate.value);
        const RitzPair *edge = &now->pairs[int_min(s->count, now->count) - 1];
        if (copies >= s->block && pair->priority > edge->priority &&
            !ritz_are_tied(pair, edge, s->convergence))
            suspect = fmin(suspect, pair->priority);
    }
    return suspect;
}

static void insert_by_priority(Locked *locked, RitzPair pair) {
    int to = locked->count++;
    for (; to > 0 && locked->pairs[to - 1].priority < pair.priority; to--)
        locked->pairs[to] = locked->pairs[to - 1];
    locked->pairs[to] = (RitzPair){pair.estimate, NULL, pair.priority, pair.scale};
}

/* A solve near an eigenvalue errs along that one's vectors, and the recurrence turns such errors
 * into others. Before a further search relies on them, one step of inverse iteration takes those
 * out. */
static void purify(Engine *e, Search *s, Matrix spare, int first, int count) {
    const Matrix X = multivector_part(e, s->basis.V, first, count);
    operator_apply_block(e, multivector_head(e, spare, count), s->problem->A, X);
    array_copy(e, X.values, multivector_head(e, spare, count).values);
    for (int j = first; j < first + count; j++)
        basis_extend(e, &s->basis, j, 1, 0, (Coefficients){0});
}

static bool is_complete(const Locked *locked, int count) {
    return locked->count >= count && isnan(locked->suspect);
}

/* Returns the earlier vectors with the chosen ones, in the pool. */
static Locked lock(Engine *e, Pool *pool, Search *s) {
    const Locked *before = s->locked;
    const int added = s->ritz.chosen > 0 ? span_of_pairs(e, s, s->ritz.chosen) : 0,
              total = before->count + added;
    Locked now = {.suspect = (double)NAN,
                  .iterations = s->iterations,
                  .norm_estimate = fmax(before->norm_estimate, s->convergence.norm_estimate)};
    now.pairs = pool_host(e, pool, total * (int64_t)sizeof *now.pairs, NULL);
    if (!now.pairs || total == 0)
        return now;
    if (added > 0)
        basis_rotate(e, &s->basis, before->count, s->active, s->Y, added);
    now.vectors = operator_columns(e, pool, s->problem->A, total);
    for (int k = 0; k < total; k++)
        insert_by_priority(&now,
                           k < before->count ? before->pairs[k] : s->ritz.pairs[k - before->count]);
    now.suspect = find_suspect(s, &now);
    if (s->problem->is_inverse && !is_complete(&now, s->count) && added > 0)
        purify(e, s, now.vectors, before->count, added);
    array_copy(e, now.vectors.values, multivector_head(e, s->basis.V, total).values);
    return now;
}

static void release_pool(Engine *e, void *pool) {
    pool_free(e, pool);
}

KrylovSchurResult krylov_schur(Engine *e, Pool *pool, const Eigenproblem *problem,
                               const WispPowerOptions *options, Matrix start,
                               WispAttempt *attempt) {
    const int block = krylov_schur_block(problem, options->count),
              length = krylov_schur_length(options->count, block);
    KrylovSchurResult result = {.outcome = SOLVE_NOT_FINITE};
    Pool *of_locked = pool_host(e, pool, sizeof *of_locked, release_pool);
    Locked locked = {.suspect = (double)NAN};
    for (uint64_t seed = ~options->seed; engine_ok(e); seed += 1 << 20, start.cols = 0) {
        if (locked.count + length + block > operator_distribution(problem->A).whole)
            return (KrylovSchurResult){SOLVE_STALLED, .iterations = result.iterations};
        Pool of_search = {0}, of_now = {0};
        Search s = {problem,
                    &locked,
                    options->count,
                    block,
                    length,
                    .recent = locked.count,
                    .convergence = {options->tolerance / 2, .transform = problem->transform}};
        start_search(e, &of_search, &s, start, seed);
        result.watch = watch_start(engine_log(e), attempt,
                                   problem->allowance > 0 ? problem->allowance : (double)INFINITY,
                                   options->max_iterations - result.iterations);
        result.outcome =
            run_search(e, &s, options->max_iterations - result.iterations, &result.watch);
        result.iterations += s.iterations;
        locked = lock(e, &of_now, &s);
        pool_free(e, &of_search);
        pool_free(e, of_locked);
        *of_locked = of_now;
        if (result.outcome != SOLVE_CONVERGED || is_complete(&locked, options->count))
            break;
    }
    result.vectors = locked.vectors;
    result.norm_estimate = locked.norm_estimate;
    return result;
}

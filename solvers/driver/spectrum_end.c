#include "solvers/driver/spectrum_end.h"

#include "base/text.h"
#include "solvers/driver/cost_model.h"

/* The iterations of Krylov–Schur that would cost as much as a shift. */
static double iterations_for_a_shift(Engine *e, const Problem *p, WispWhich which, int count) {
    const WispMatrix *A = p->A;
    const double n = (double)A->rows, solves = 20 + 4.0 * count;
    const double product = A->starts ? cost_of_product(A) : 4e-10 * n * n;
    const double step = (count > 1 ? 2 : 1) * ((p->mass ? 100 : 1) * product + 2e-8 * n) + 3e-5;
    if (!A->starts)
        return n * n * (n / 1e11 + solves / 1e9) / step;
    const FactorForecast guess = cost_guess_factors(e, A, FACTOR_DEFINITE);
    const Traits traits = traits_of(e, p);
    const bool is_low_end =
        which == (traits.sign > 0 ? WISP_WHICH_SMALLEST_REAL : WISP_WHICH_LARGEST_REAL);
    const double by_multigrid =
        is_low_end && traits.is_like_diffusion ? 400 * solves * product : (double)INFINITY;
    return fmin(cost_of_factors(&guess, A->rows, solves / 2), by_multigrid) / step;
}

/* Gershgorin's bound on side·λ. */
static double spectrum_bound(Engine *e, const Problem *p, int side) {
    Pool pool = {0};
    double *sums = p->mass ? NULL : pool_doubles(e, &pool, p->A->rows);
    double bound = sums ? -(double)INFINITY : (double)INFINITY;
    if (sums)
        FOR_ENTRIES (n, i, j, p->A) {
            const Number z = host_matrix_value(p->A, n);
            sums[i] += i == j ? side * creal(z) : number_modulus(z);
        }
    for (int64_t i = 0; sums && i < p->A->rows; i++)
        bound = fmax(bound, sums[i]);
    pool_free(e, &pool);
    return bound;
}

static const HostEigenpair *outermost(const HostEigenpairs *all, int side) {
    const HostEigenpair *best = all->pairs;
    for (const HostEigenpair *pair = all->pairs; pair < all->pairs + all->found.count; pair++)
        best = side * creal(pair->value - best->value) > 0 ? pair : best;
    return best;
}

enum { BRIEF = 100 }; /* the allowance of a search whose shift may yet be bettered */

/* Where the end is thought to be, as side·λ. */
typedef struct {
    double inside; /* an eigenvalue is at least this far out */
    double margin; /* and likely none further than this beyond it */
    double bound;  /* none is beyond this */
    double beyond; /* how far beyond the bound a shift must be, for rounding */
} Bracket;

/* One margin out, or zero if that is nearer, as for a stiffness matrix. */
static double next_shift(const Bracket *b) {
    const double margin = fmax(b->margin, 1000 * (double)REAL_EPSILON * fabs(b->inside));
    const double wanted = fmin(b->inside + margin, b->bound + b->beyond);
    return b->inside < 0 && wanted > 0 ? 0 : wanted;
}

static void widen(Engine *e, const Problem *p, Bracket *b, double shift, double reached) {
    const double size = fmax(fabs(shift), problem_min_row_norm(e, p));
    if (shift >= b->bound)
        b->beyond = fmax(256 * b->beyond, 1000 * (double)REAL_EPSILON * size);
    b->margin = fmax(b->margin, 1000 * (double)REAL_EPSILON * fabs(shift)) * (shift == 0 ? 1 : 8);
    b->inside = fmax(shift, reached);
}

/* Whether the shift is as near the outermost value as the others are, so that no nearer one helps.
 */
static bool is_near_enough(const HostEigenpairs *found, int side, double shift) {
    const double edge = side * creal(outermost(found, side)->value);
    return shift - edge <= edge - side * creal(outermost(found, -side)->value);
}

/* Places the shift one error bound beyond the best estimate. Cholesky's factorisation proves that
 * it is outside. If it is not, it goes further out; if it is so far out that the search is still
 * slow, the new estimate brings it nearer. Returns `best` if no shift was outside. */
static HostEigenpairs search_from_outside(Engine *e, Pool *pool, const Problem *p, Target target,
                                          const WispPowerOptions *options, HostEigenpairs best) {
    enum { SHIFTS = 12 };
    const int side = target.side;
    const HostEigenpair *edge = outermost(&best, side);
    Bracket b = {side * creal(edge->value), edge->error_bound, .bound = spectrum_bound(e, p, side)};
    int iterations = best.found.iterations;
    bool is_last = false;
    for (int n = 0; n < SHIFTS && iterations < options->max_iterations && isfinite(next_shift(&b));
         n++) {
        const double shift = next_shift(&b);
        WispPowerOptions rest = *options;
        rest.max_iterations -= iterations;
        target.shift = side * shift;
        target.allowance = is_last ? options->max_iterations : BRIEF;
        const HostEigenpairs found = eigen_driver_of_problem(e, pool, p, target, &rest);
        iterations += found.found.iterations;
        edge = found.found.count > 0 ? outermost(&found, side) : NULL;
        if (!engine_ok(e))
            return found;
        if (!edge || side * creal(edge->value) - edge->error_bound > shift) {
            widen(e, p, &b, shift, edge ? side * creal(edge->value) : shift);
            continue;
        }
        best = found;
        if (found.found.is_complete || is_last)
            break;
        is_last = n >= SHIFTS / 2 || is_near_enough(&found, side, shift);
        b.inside = side * creal(edge->value);
        b.margin = is_last ? shift - b.inside : fmin(edge->error_bound, (shift - b.inside) / 2);
    }
    best.found.iterations = iterations;
    return best;
}

HostEigenpairs spectrum_near(Engine *e, Pool *pool, const Problem *p, Target target,
                             const WispPowerOptions *options) {
    Target first = target;
    first.allowance_outside = 4 * BRIEF;
    const HostEigenpairs found = eigen_driver_of_problem(e, pool, p, first, options);
    target.side = found.side;
    return found.side == 0 || found.found.count == 0 || found.found.is_complete
               ? found
               : search_from_outside(e, pool, p, target, options, found);
}

/* The greatest in modulus of two lists that are in that order, with one that ties with the last. */
static HostEigenpairs merge_ends(Engine *e, Pool *pool, HostEigenpairs high, HostEigenpairs low,
                                 const WispPowerOptions *options) {
    HostEigenpairs all = high.found.converged ? low : high;
    all.found.iterations = high.found.iterations + low.found.iterations;
    HostEigenpair *pairs = pool_host(e, pool, (options->count + 1) * (int64_t)sizeof *pairs, NULL);
    if (!all.found.converged || !pairs)
        return all;
    const double tie = 1 - fmin(10 * options->tolerance, 1e-3);
    int from_high = 0, from_low = 0;
    for (int k = 0; k <= options->count; k++) {
        const double above =
            from_high < high.found.count ? creal(high.pairs[from_high].value) : -(double)INFINITY;
        const double below =
            from_low < low.found.count ? -creal(low.pairs[from_low].value) : -(double)INFINITY;
        const bool takes_high = k < options->count && above >= tie * below;
        if (k == options->count &&
            !(creal(pairs[k - 1].value) > 0 && below >= tie * creal(pairs[k - 1].value)))
            break;
        pairs[k] = takes_high ? high.pairs[from_high++] : low.pairs[from_low++];
    }
    all.pairs = pairs;
    all.found.count = from_high + from_low;
    return all;
}

/* The other end matters only if a short search does not show it to be well inside the moduli found.
 */
static HostEigenpairs add_other_end(Engine *e, Pool *pool, const Problem *p, Target target,
                                    const WispPowerOptions *options, HostEigenpairs found,
                                    int side) {
    const double last = side * creal(found.pairs[found.found.count - 1].value);
    if (spectrum_bound(e, p, -side) < 0.999 * last)
        return found;
    target.which = side > 0 ? WISP_WHICH_SMALLEST_REAL : WISP_WHICH_LARGEST_REAL;
    WispPowerOptions brief = *options;
    brief.count = 1;
    brief.max_iterations = 40;
    const HostEigenpairs glimpse = eigen_driver_of_problem(e, pool, p, target, &brief);
    WispAttempt *look = &engine_log(e)->attempts[engine_log(e)->count - 1];
    text_format(look->reason, sizeof look->reason,
                "a brief search shows whether the other end of the spectrum matters");
    look->failure[0] = '\0';
    found.found.iterations += glimpse.found.iterations;
    if (glimpse.found.count > 0 &&
        -side * creal(glimpse.pairs[0].value) + glimpse.pairs[0].error_bound < 0.8 * last)
        return found;
    const HostEigenpairs other = spectrum_end(e, pool, p, target, options);
    return side > 0 ? merge_ends(e, pool, found, other, options)
                    : merge_ends(e, pool, other, found, options);
}

HostEigenpairs spectrum_end(Engine *e, Pool *pool, const Problem *p, Target target,
                            const WispPowerOptions *options) {
    const double limit = 3.0 * options->max_iterations;
    const double speedup =
        4; /* Lanczos converges ever faster, so a forecast of its iterations is high */
    const double allowance =
        p->is_hermitian && options->iterations == 0
            ? speedup * iterations_for_a_shift(e, p, target.which, options->count)
            : (double)INFINITY;
    Target plain = target;
    plain.allowance = allowance < 100 * limit ? fmin(fmax(allowance, 30), limit / 6) : limit;
    const HostEigenpairs first = eigen_driver_of_problem(e, pool, p, plain, options);
    if (first.found.converged || first.found.count == 0 || !(allowance < 100 * limit))
        return first;
    Target shifted = target;
    shifted.is_shifted = true;
    shifted.side = target.which == WISP_WHICH_LARGEST ? (creal(first.pairs[0].value) < 0 ? -1 : 1)
                   : target.which == WISP_WHICH_LARGEST_REAL ? 1
                                                             : -1;
    const HostEigenpairs found = search_from_outside(e, pool, p, shifted, options, first);
    if (found.pairs == first.pairs && !first.found.is_complete &&
        found.found.iterations < options->max_iterations && engine_ok(e))
        return eigen_driver_of_problem(e, pool, p, target, options); /* no shift has served */
    return target.which == WISP_WHICH_LARGEST && found.found.converged
               ? add_other_end(e, pool, p, target, options, found, shifted.side)
               : found;
}

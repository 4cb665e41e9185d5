#include "solvers/eigenvalue/transform.h"

#include "base/text.h"

enum { BLOCK = 16 }; /* columns that are solved for at once */

typedef struct {
    const Problem *p;
    Target target;
    const WispPowerOptions *options;
    Definiteness definite; /* of A − pole M */
} Request;

static void release(Engine *e, void *self) {
    pool_free(e, &((Transform *)self)->pole_pool);
}

static void apply_block(Engine *e, const void *self, Matrix Y, Matrix X) {
    const Transform *t = self;
    for (int64_t first = 0; first < X.cols; first += BLOCK) {
        const int64_t count = X.cols - first < BLOCK ? X.cols - first : BLOCK;
        const Matrix between = multivector_head(e, t->between, count);
        operator_apply_block(e, between, t->before, multivector_part(e, X, first, count));
        operator_apply_block(e, multivector_part(e, Y, first, count), t->inverse->scaled, between);
    }
}

static void apply(Engine *e, const void *self, Array y, Array x) {
    apply_block(e, self, matrix_of(y), matrix_of(x));
}

/* An iterative solver gains nothing from a block. */
static Operator composition(Engine *e, Pool *pool, Transform *t) {
    Operator A = t->inverse->scaled;
    if (t->before.apply) {
        t->between = operator_columns(e, pool, A, BLOCK);
        A = (Operator){A.rows,
                       A.cols,
                       A.is_complex,
                       t,
                       apply,
                       .apply_block = apply_block,
                       .distribution = A.distribution};
    }
    if (t->inverse->solver && !method_is_direct(t->inverse->solver->choice.method))
        A.apply_block = NULL;
    return A;
}

static double expected_solves(const Request *r) {
    return r->options->iterations > 0 ? r->options->iterations : 20 + 4.0 * r->options->count;
}

static void plan_pole(Engine *e, Transform *t, const Request *r, Number pole) {
    release(e, t);
    t->pole = pole;
    const Number shown = number_scaled(pole, -r->target.exponent);
    char purpose[sizeof t->inverse->purpose];
    text_format(purpose, sizeof purpose, "the shift %.10g", creal(shown) + 0.0);
    if (cimag(shown) != 0)
        text_append(purpose, sizeof purpose, "%+.10gi", cimag(shown));
    const Problem shifted = problem_shifted(e, &t->pole_pool, r->p, pole);
    t->inverse = pool_inverse(e, &t->pole_pool, &shifted, expected_solves(r),
                              r->options->tolerance / 100, purpose);
}

static void start_pole(Engine *e, Transform *t, const Request *r) {
    if (t->inverse &&
        (r->target.side == 0 || t->inverse->equilibrated.traits.sign == -r->target.side))
        inverse_start(e, t->inverse, r->definite);
}

/* The share of a solve's digits that the condition number takes; NaN for an iterative solver. */
static double loss_of(const Solver *solver) {
    return solver->direct.fault ? (double)INFINITY
                                : solver->condition * direct_epsilon(&solver->direct);
}

/* The least |Aᵢᵢ| / Mᵢᵢ that is not zero, or 0 if there is none. */
static double least_quotient(const Problem *p) {
    double least = (double)INFINITY;
    for (int64_t i = 0; i < p->A->rows; i++) {
        const double quotient =
            number_modulus(host_matrix_at(p->A, i, i)) / creal(host_matrix_at(p->mass->A, i, i));
        least = quotient > 0 && quotient < least ? quotient : least;
    }
    return isfinite(least) ? least : 0;
}

/* The pole moves by a multiple of this: the scale of the smallest row, where a graded matrix has
 * its small eigenvalues. It moves out of the spectrum, if the matrix may be semidefinite. */
static double unit_of_move(Engine *e, const Transform *t, const Request *r) {
    const double least = r->p->mass ? least_quotient(r->p) : 0;
    const double size =
        fmax(least > 0 ? least : problem_min_row_norm(e, r->p), cabs(r->target.shift));
    return (size > 0 ? size : 1) * (t->inverse->equilibrated.traits.sign < 0 ? 1 : -1);
}

/* Moves the pole off a shift that is an eigenvalue. The move is tiny, unless several vectors of a
 * non-Hermitian matrix are wanted: those are not orthogonal, and would be lost in the rounding of
 * the dominant one. Returns the rounding error of the eigenvalues at the shift, or 0 if there is
 * none. */
static double avoid_eigenvalue(Engine *e, Transform *t, const Request *r) {
    const Solver *solver = t->inverse->solver;
    const bool is_several = r->options->count > 1 || r->p->mass,
               is_crowded = r->options->count > 1 && !r->p->is_hermitian;
    const double epsilon = direct_epsilon(&solver->direct), loss = loss_of(solver);
    if (!(loss > 1e-3))
        return 0;
    const double unit = unit_of_move(e, t, r),
                 rounding = loss > 0.1 ? 30 * epsilon * fabs(unit) : 0;
    if (loss <= (is_crowded ? 1e-3 : is_several ? 0.1 : 1e3))
        return rounding;
    double move = is_crowded   ? cbrt((double)REAL_EPSILON)
                  : is_several ? fmax(4096 * epsilon, (double)REAL_EPSILON / 16)
                               : 8 * epsilon;
    for (int faults = 0;; move *= 256) {
        plan_pole(e, t, r, r->target.shift + move * unit);
        start_pole(e, t, r);
        solver = t->inverse ? t->inverse->solver : NULL;
        faults += solver && solver->direct.fault;
        if (!solver || !(loss_of(solver) > (is_several ? 0.1 : DBL_MAX)) || move >= 1 ||
            (r->definite == DEFINITE_REQUIRED && faults > (r->target.side != 0)))
            return rounding;
    }
}

/* An iterative solver cannot tell whether a semidefinite matrix is singular, so it never gets one.
 */
static double settle_pole(Engine *e, Transform *t, const Request *r) {
    if (t->inverse && r->target.shift == 0 && t->inverse->methods.list[0].method == WISP_METHOD_CG)
        plan_pole(e, t, r, sqrt((double)REAL_EPSILON) * unit_of_move(e, t, r));
    start_pole(e, t, r);
    return t->inverse && t->inverse->solver ? avoid_eigenvalue(e, t, r) : 0;
}

/* At a shift of 0, a matrix that fails Cholesky's factorisation is more likely singular, as for a
 * free body, than indefinite. So a small move is tried before pivoting is. */
static double place_pole(Engine *e, Transform *t, const Request *r) {
    Request next = *r;
    plan_pole(e, t, r, r->target.shift);
    const Equilibration *q = t->inverse ? &t->inverse->equilibrated : NULL;
    if (q && r->definite == DEFINITE_PERHAPS && r->target.shift == 0 &&
        traits_may_be_definite(&q->scaled, q->traits)) {
        next.definite = DEFINITE_REQUIRED;
        const double resolution = settle_pole(e, t, &next);
        if (!t->inverse || inverse_is_ready(t->inverse))
            return resolution;
        next.definite = DEFINITE_NOT;
        plan_pole(e, t, r, 0);
    }
    return settle_pole(e, t, &next);
}

static void set_shifted(Engine *e, Pool *pool, Transform *t, const Request *r) {
    const double resolution = place_pole(e, t, r);
    if (!t->inverse)
        return;
    const double unit = t->inverse->unit;
    t->before = t->problem.inner_product;
    t->problem.A = composition(e, pool, t);
    t->problem.which = WISP_WHICH_LARGEST;
    t->problem.is_hermitian &= cimag(r->target.shift) == 0;
    t->problem.is_inverse = true;
    t->problem.transform =
        (SpectralTransform){t->pole / unit, r->target.shift / unit, resolution / unit};
    if (r->target.allowance_outside > 0 && transform_side(t))
        t->problem.allowance = r->target.allowance_outside;
}

static void set_divided_by_mass(Engine *e, Pool *pool, Transform *t, const Request *r) {
    t->inverse = pool_inverse(e, pool, r->p->mass, 10 * expected_solves(r),
                              r->options->tolerance / 100, "the mass matrix");
    if (!t->inverse)
        return;
    inverse_start(e, t->inverse, DEFINITE_REQUIRED);
    if (!inverse_is_ready(t->inverse))
        engine_fail(e, WISP_BAD_INPUT, "the mass matrix",
                    "it is not positive definite; if it is only singular, give a --shift or "
                    "--which smallest");
    t->before = problem_operator(e, pool, r->p);
    t->problem.A = composition(e, pool, t);
}

Transform *pool_transform(Engine *e, Pool *pool, const Problem *p, Target target,
                          const WispPowerOptions *options) {
    Transform *t = pool_host(e, pool, sizeof *t, release);
    if (!t)
        return NULL;
    const Request r = {p, target, options, target.side ? DEFINITE_REQUIRED : DEFINITE_PERHAPS};
    t->problem = (Eigenproblem){.is_hermitian = p->is_hermitian,
                                .which = target.which,
                                .allowance = target.allowance,
                                .is_rotated = target.is_rotated};
    if (p->mass)
        t->problem.inner_product = problem_operator(e, pool, p->mass);
    if (target.is_shifted)
        set_shifted(e, pool, t, &r);
    else if (p->mass)
        set_divided_by_mass(e, pool, t, &r);
    else
        t->problem.A = problem_operator(e, pool, p);
    return engine_ok(e) && (target.side == 0 || inverse_is_ready(t->inverse)) ? t : NULL;
}

int transform_side(const Transform *t) {
    if (!t->problem.is_inverse || !t->problem.is_hermitian || !inverse_is_ready(t->inverse))
        return 0;
    const MethodChoice choice = t->inverse->solver->choice;
    const bool is_definite = !choice.normal && (choice.method == WISP_METHOD_CHOLESKY ||
                                                choice.method == WISP_METHOD_CG);
    return is_definite ? -t->inverse->equilibrated.traits.sign : 0;
}

Number transform_eigenvalue(const Transform *t, Number theta) {
    return !t->inverse             ? theta
           : t->problem.is_inverse ? t->pole + t->inverse->unit / theta
                                   : theta / t->inverse->unit;
}

#include "solvers/driver/method_choice.h"

#include "solvers/driver/cost_model.h"

/* Limits on rows × cols for the dense QR of a sparse matrix. Up to SMALL it is tried early, and
 * above LARGE never. */
enum { SMALL = 1 << 22, LARGE = 1 << 25 };

/* Below this many rows, Jacobi's preconditioner is done before a better one is built. */
enum { FEW_ROWS = 1000 };

#define UNLIMITED ((double)INFINITY)

static const char ASKED[] = "it was asked for";
static const char FALLBACK[] = "the methods before it failed";
static const char STABLE[] = "it does not suffer from the growth of pivots";

typedef struct {
    const Problem *p;
    Traits traits;
    MethodRequest request;
    bool is_square, may_be_definite;
    MethodList methods;
} Plan;

/* Whether a factorisation should be the dense one. */
static bool is_full(const Problem *p) {
    return !p->share.rows.is_distributed && !problem_is_sparse_and_large(p, 0) &&
           (!p->A->starts || p->A->rows * p->A->cols <= LARGE);
}

static bool allows_qr(const Problem *p, int64_t limit) {
    return !p->share.rows.is_distributed && !problem_is_sparse_and_large(p, limit);
}

/* Whether AᴴA, or A Aᴴ for a wide A, has few enough entries to be formed. A long row fills it. */
static bool has_sparse_normal_matrix(Engine *e, const WispMatrix *A) {
    Pool pool = {0};
    const bool is_wide = A->rows < A->cols;
    double *lengths = pool_doubles(e, &pool, is_wide ? A->cols : A->rows), terms = 0;
    if (lengths)
        FOR_ENTRIES (n, i, j, A)
            terms += 2 * lengths[is_wide ? j : i]++ + 1;
    pool_free(e, &pool);
    return terms <= fmin(1e7 + 200 * (double)host_matrix_entries(A), INT32_MAX);
}

FactorKind method_factor_kind(const Problem *p, WispMethod method) {
    return method == WISP_METHOD_LU         ? FACTOR_GENERAL
           : method == WISP_METHOD_CHOLESKY ? FACTOR_DEFINITE
           : p->is_hermitian                ? FACTOR_HERMITIAN
                                            : FACTOR_SYMMETRIC;
}

static MethodChoice *add(Plan *plan, WispMethod method, WispPreconditioner preconditioner,
                         double allowance, const char *reason) {
    const bool is_direct = method_is_direct(method);
    const bool needs_definite = method == WISP_METHOD_CG || method == WISP_METHOD_CHOLESKY;
    const bool is_sparse =
        is_direct && method != WISP_METHOD_QR && (method == WISP_METHOD_LDL || !is_full(plan->p));
    MethodChoice *choice = &plan->methods.list[plan->methods.count++];
    *choice =
        (MethodChoice){method,
                       preconditioner,
                       is_sparse,
                       .normal = !plan->is_square && method != WISP_METHOD_QR,
                       .is_negated = plan->traits.sign < 0 && plan->p->is_hermitian &&
                                     (needs_definite ? plan->request.method == WISP_METHOD_AUTO
                                                     : method == WISP_METHOD_MINRES),
                       .is_pinned = is_sparse && plan->request.takes_any_solution,
                       .allowance = allowance,
                       .reason = reason};
    return choice;
}

static void add_direct(Plan *plan, WispMethod method, double allowance, const char *reason) {
    add(plan, method, WISP_PRECONDITIONER_NONE, allowance, reason);
}

/* In a band, LU is the factorisation that can pivot. */
static WispMethod pivoting_method(const Plan *plan) {
    const bool is_symmetric = plan->p->is_hermitian || plan->traits.is_symmetric;
    return is_symmetric && !is_full(plan->p) && !factor_suits_band(plan->p->A, FACTOR_GENERAL)
               ? WISP_METHOD_LDL
               : WISP_METHOD_LU;
}

static void add_factorizations(Plan *plan, double allowance, const char *reason) {
    if (plan->may_be_definite)
        add_direct(plan, WISP_METHOD_CHOLESKY, allowance, reason);
    add_direct(plan, pivoting_method(plan), allowance,
               plan->may_be_definite ? "the matrix is not definite" : reason);
    if (allows_qr(plan->p, SMALL) && allowance == UNLIMITED)
        add_direct(plan, WISP_METHOD_QR, allowance, STABLE);
}

/* A preconditioner that is likely to suit the matrix, and the products with A that a solve to full
 * accuracy is likely to cost with it. */
typedef struct {
    WispPreconditioner preconditioner;
    double products;
    const char *reason;
} Prospect;

static Prospect prospect_of(const Plan *plan) {
    const Traits *t = &plan->traits;
    const double dominance = fmax(t->row_dominance, t->column_dominance);
    const double unaided = 20 * sqrt((double)plan->p->A->rows) + 2000;
    if (!plan->p->A->starts || plan->p->A->rows < FEW_ROWS)
        return (Prospect){WISP_PRECONDITIONER_JACOBI, unaided, "the matrix is small or dense"};
    if (dominance > 0.02)
        return (Prospect){WISP_PRECONDITIONER_JACOBI, 50 / sqrt(dominance),
                          "the diagonal dominates"};
    if (plan->may_be_definite)
        return t->is_like_diffusion
                   ? (Prospect){WISP_PRECONDITIONER_AMG, 400,
                                "the matrix is like a Laplacian, which suits multigrid"}
                   : (Prospect){WISP_PRECONDITIONER_AMG, 700,
                                "the matrix may be definite, and its factors would be large"};
    if (t->is_like_diffusion)
        return (Prospect){WISP_PRECONDITIONER_AMG, 600,
                          "the matrix is like convection and diffusion"};
    if (plan->p->is_hermitian)
        return (Prospect){WISP_PRECONDITIONER_JACOBI, 5 * unaided,
                          "the matrix is indefinite, and its factors would be large"};
    return (Prospect){WISP_PRECONDITIONER_ILU, 5 * unaided, "the factors would be large"};
}

/* In products with A, with the work on vectors. */
static double iteration_cost(WispMethod method, WispPreconditioner preconditioner) {
    const double applying = preconditioner == WISP_PRECONDITIONER_AMG   ? 9
                            : preconditioner == WISP_PRECONDITIONER_ILU ? 2
                                                                        : 0.5;
    return (method == WISP_METHOD_BICGSTAB ? 2 : 1) *
           (applying + (method == WISP_METHOD_GMRES ? 10 : 2));
}

/* `products` is the cost of the next choice, for one right-hand side. Even with no better choice
 * left, a method that would need far more than the user's limit is not run to it. */
static MethodChoice *add_iterative(Plan *plan, WispMethod method, WispPreconditioner preconditioner,
                                   double products, const char *reason) {
    const double allowance = fmax(products / iteration_cost(method, preconditioner), 30);
    return add(plan, method, preconditioner, fmin(allowance, 3.0 * plan->request.max_iterations),
               reason);
}

static WispMethod krylov_method(const Plan *plan) {
    return plan->may_be_definite || !plan->is_square ? WISP_METHOD_CG
           : plan->p->is_hermitian                   ? WISP_METHOD_MINRES
                                                     : WISP_METHOD_BICGSTAB;
}

/* The likeliest iterative method; and for one that often fails, the next likeliest, if factors are
 * dear. */
static void add_first_iterative(Plan *plan, Prospect first, double products) {
    const WispMethod method = krylov_method(plan);
    const bool is_doubtful =
        first.preconditioner == WISP_PRECONDITIONER_AMG && method != WISP_METHOD_CG;
    add_iterative(plan, method, first.preconditioner,
                  is_doubtful ? fmin(products, 3 * first.products) : products, first.reason);
    if (is_doubtful && products > 4 * first.products)
        add_iterative(plan, method, WISP_PRECONDITIONER_ILU, products, FALLBACK);
}

/* For a matrix that cannot be factored. */
static void add_last_resorts(Plan *plan) {
    if (plan->may_be_definite) {
        add_iterative(plan, WISP_METHOD_CG, WISP_PRECONDITIONER_ILU, UNLIMITED, FALLBACK);
        add_iterative(plan, WISP_METHOD_MINRES, WISP_PRECONDITIONER_JACOBI, UNLIMITED, FALLBACK);
    } else if (!plan->p->is_hermitian) {
        add_iterative(plan, WISP_METHOD_GMRES, WISP_PRECONDITIONER_ILU, UNLIMITED, FALLBACK);
        add_iterative(plan, WISP_METHOD_CG, WISP_PRECONDITIONER_JACOBI, UNLIMITED,
                      "the normal equations suit any spectrum")
            ->normal = true;
    }
}

/* The factors are not guessed where even empty ones would cost more than a plain iteration.
 * A graph whose vertices are all near one another has huge factors, and is often well conditioned.
 */
static void plan_sparse(Engine *e, Plan *plan) {
    const WispMatrix *A = plan->p->A;
    const Prospect first = prospect_of(plan);
    const double solves = plan->request.solves + 0.5, product = cost_of_product(A),
                 n = (double)A->rows;
    const WispMethod method = plan->may_be_definite ? WISP_METHOD_CHOLESKY : pivoting_method(plan);
    const FactorKind kind = method_factor_kind(plan->p, method);
    const double iterative = solves * first.products * product;
    const bool is_plain = first.preconditioner == WISP_PRECONDITIONER_JACOBI && iterative > 0.01 &&
                          iterative < cost_of_factors(&(FactorForecast){0}, A->rows, 1) &&
                          !factor_suits_band(A, kind);
    const FactorForecast guess = is_plain ? (FactorForecast){0} : cost_guess_factors(e, A, kind);
    const double direct =
        is_plain ? 10 * iterative : cost_of_factors(&guess, A->rows, plan->request.solves);
    const bool prefers_direct = direct <= iterative + 0.01; /* for so little, it is the surer */
    if (prefers_direct)
        add_factorizations(plan, fmax(4 * iterative, 1),
                           guess.is_band ? "the matrix has a narrow band"
                                         : "the factors are likely to be small");
    if (prefers_direct && allows_qr(plan->p, SMALL)) {
        add_direct(plan, WISP_METHOD_QR, UNLIMITED, STABLE);
        return;
    }
    if (guess.entries > n * n / 20 && first.preconditioner == WISP_PRECONDITIONER_AMG)
        add_iterative(plan, krylov_method(plan), WISP_PRECONDITIONER_JACOBI, 2 * first.products,
                      "the matrix's graph has a small diameter");
    add_first_iterative(plan, first, fmax(direct, iterative) / product / solves);
    add_factorizations(plan, UNLIMITED, FALLBACK);
    add_last_resorts(plan);
}

static void plan_rectangle(Engine *e, Plan *plan) {
    const Problem *p = plan->p;
    if (allows_qr(p, SMALL)) {
        add_direct(plan, WISP_METHOD_QR, UNLIMITED, "the matrix is not square");
        return;
    }
    const bool can_factor = has_sparse_normal_matrix(e, p->A);
    add_iterative(plan, WISP_METHOD_CG, WISP_PRECONDITIONER_JACOBI, can_factor ? 2000 : UNLIMITED,
                  "the matrix is sparse and not square");
    if (can_factor)
        add_direct(plan, WISP_METHOD_CHOLESKY, UNLIMITED, FALLBACK);
    if (allows_qr(p, LARGE))
        add_direct(plan, WISP_METHOD_QR, UNLIMITED, FALLBACK);
    else if (can_factor)
        add_iterative(plan, WISP_METHOD_CG, WISP_PRECONDITIONER_JACOBI, UNLIMITED, FALLBACK);
}

/* A method that the user named runs to the limit on iterations, with its last preconditioner. */
static void plan_named_method(Plan *plan) {
    const MethodRequest r = plan->request;
    const Prospect first = prospect_of(plan);
    const bool suits = plan->is_square && (r.method != WISP_METHOD_MINRES || plan->may_be_definite);
    if (method_is_direct(r.method)) {
        add_direct(plan, r.method, UNLIMITED, ASKED);
        return;
    }
    if (r.preconditioner != WISP_PRECONDITIONER_AUTO) {
        add(plan, r.method, r.preconditioner, UNLIMITED, ASKED);
        return;
    }
    const bool has_better = suits && first.preconditioner != WISP_PRECONDITIONER_JACOBI;
    if (has_better)
        add_iterative(plan, r.method, first.preconditioner, 20 * first.products, first.reason);
    add(plan, r.method, WISP_PRECONDITIONER_JACOBI, UNLIMITED, has_better ? FALLBACK : ASKED);
}

static void plan_named_preconditioner(Plan *plan) {
    const WispPreconditioner preconditioner = plan->request.preconditioner;
    const WispMethod method = krylov_method(plan);
    add_iterative(plan, method, preconditioner, UNLIMITED, "a preconditioner was asked for");
    if (plan->is_square && method == WISP_METHOD_CG)
        add_iterative(plan, WISP_METHOD_MINRES, preconditioner, UNLIMITED, FALLBACK);
    if (plan->is_square)
        add_iterative(plan, WISP_METHOD_GMRES, preconditioner, UNLIMITED, FALLBACK);
}

MethodList method_list(Engine *e, const Equilibration *q, MethodRequest request) {
    const Problem *p = &q->scaled;
    Plan plan = {p, q->traits, request, p->A->rows == p->A->cols,
                 .may_be_definite = traits_may_be_definite(p, q->traits)};
    if (request.method != WISP_METHOD_AUTO)
        plan_named_method(&plan);
    else if (request.preconditioner != WISP_PRECONDITIONER_AUTO)
        plan_named_preconditioner(&plan);
    else if (!plan.is_square)
        plan_rectangle(e, &plan);
    else if (!is_full(p))
        plan_sparse(e, &plan);
    else
        add_factorizations(&plan, UNLIMITED, "the matrix is dense");
    return plan.methods;
}

bool method_request_check(const Problem *p, MethodRequest request, WispError *error) {
    const long long rows = p->A->rows, cols = p->A->cols;
    const WispMethod method = request.method;
    const char *name = method_names[method];
    if (rows != cols && method != WISP_METHOD_AUTO && method != WISP_METHOD_QR &&
        method != WISP_METHOD_CG)
        return error_set(
            error, WISP_BAD_INPUT,
            "%s needs a square matrix, and this is %lld×%lld; qr, cg or auto takes any", name, rows,
            cols);
    if (method_is_direct(method) && request.preconditioner > WISP_PRECONDITIONER_NONE)
        return error_set(
            error, WISP_BAD_INPUT,
            "%s is a factorisation, which takes no preconditioner; cg, minres, bicgstab "
            "and gmres do",
            name);
    if (!p->is_hermitian && (method == WISP_METHOD_MINRES ||
                             (method == WISP_METHOD_LDL && !host_matrix_is_symmetric(p->A))))
        return error_set(
            error, WISP_BAD_INPUT,
            "%s needs a %s matrix, and this one differs from its %s at row %lld, column "
            "%lld; %s or auto takes any",
            name, p->A->is_complex ? "Hermitian" : "symmetric",
            p->A->is_complex ? "adjoint" : "transpose", (long long)p->asymmetry[0] + 1,
            (long long)p->asymmetry[1] + 1, method == WISP_METHOD_LDL ? "lu" : "gmres");
    if (method == WISP_METHOD_QR && p->share.rows.is_distributed)
        return error_set(
            error, WISP_BAD_INPUT,
            "qr is a dense factorisation, which runs on one rank only; use another method");
    return method != WISP_METHOD_QR || allows_qr(p, LARGE) ||
           error_set(error, WISP_BAD_INPUT,
                     "qr would make this sparse %lld×%lld matrix dense; use another method", rows,
                     cols);
}

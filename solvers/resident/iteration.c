#include "solvers/resident/iteration.h"

#include "base/methods.h"
#include "base/text.h"

static void apply_shifted(Engine *e, const void *self, Array y, Array x) {
    const Iteration *s = self;
    operator_apply(e, y, s->u->A, x);
    array_axpy(e, y, -s->shift, x);
}

static void list_methods(Iteration *s) {
    const bool is_hermitian = s->u->is_hermitian && cimag(s->shift) == 0;
    if (s->options.method != WISP_METHOD_AUTO) {
        s->methods[s->count++] = s->options.method;
        s->reason = "it was asked for";
        return;
    }
    if (is_hermitian && !s->u->is_negative && creal(s->shift) <= 0)
        s->methods[s->count++] = WISP_METHOD_CG;
    s->methods[s->count++] = is_hermitian ? WISP_METHOD_MINRES : WISP_METHOD_BICGSTAB;
    s->methods[s->count++] = WISP_METHOD_GMRES;
    s->reason = is_hermitian ? "the operator is Hermitian on random vectors"
                             : "the operator is not Hermitian";
}

void iteration_init(Iteration *s, Engine *e, const UserOperator *u, Number shift,
                    const Operator *preconditioner, const WispSolveOptions *options) {
    const Operator A = u->A, shifted = {A.rows, A.cols, A.is_complex, s, .apply = apply_shifted};
    *s = (Iteration){e,
                     u,
                     shift == 0 ? A : shifted,
                     preconditioner ? *preconditioner : operator_identity(A.rows, A.is_complex),
                     shift,
                     .options = *options};
    list_methods(s);
}

static void set_up(Iteration *s) {
    const WispMethod method = s->methods[s->current];
    pool_free(s->e, &s->pool);
    s->attempt =
        solver_log_begin(engine_log(s->e), method_names[method], s->M.self ? "given" : "none",
                         s->current == 0 ? s->reason : "the method before it failed");
    s->krylov = krylov_create(s->e, &s->pool, method, s->A, s->M);
    s->krylov.watch = &s->watch;
}

static double norm_of(const Iteration *s, Array x) {
    array_norm(s->e, s->krylov.norm, x);
    return scalar_read(s->e, s->krylov.norm);
}

static void explain(const Iteration *s, IterationResult r) {
    char *text = s->attempt->failure;
    const size_t size = sizeof s->attempt->failure;
    text_format(text, size, "%s did not converge: ", s->attempt->method);
    if (r.outcome == SOLVE_INDEFINITE)
        text_append(text, size, "the operator or its preconditioner is not positive definite");
    else if (r.outcome == SOLVE_UNFINISHED && r.residual < 1)
        text_append(
            text, size,
            "the residual is %.2g after %d iterations; allow more, or give a preconditioner",
            r.residual, r.iterations);
    else
        text_append(text, size,
                    "the residual stopped falling at %.2g after %d iterations; the operator may be "
                    "singular, or need a preconditioner%s",
                    r.residual, r.iterations, REAL_PRECISION == WISP_F32 ? " or f64" : "");
}

/* Rounding x alone leaves a residual of about ε ‖A‖ ‖x‖, which may be above the tolerance. A solve
 * that stalls there is done. A singular system stalls with a huge x, but also a large residual. */
static IterationResult attempt(Iteration *s, Array x, Array b) {
    const WispSolveOptions *o = &s->options;
    s->watch = watch_start(engine_log(s->e), s->attempt, (double)INFINITY, o->max_iterations);
    array_clear(s->e, x);
    const SolveResult found = krylov_solve(s->e, &s->krylov, x, b, o->tolerance, o->max_iterations);
    const double size = norm_of(s, b), norm = s->u->norm + cabs(s->shift);
    IterationResult r = {found.outcome == SOLVE_CONVERGED, found.outcome, found.iterations,
                         found.residual,
                         size == 0 ? 0 : found.residual / (norm * (norm_of(s, x) / size) + 1)};
    r.is_solved |= found.outcome == SOLVE_STALLED && r.residual <= 10 * sqrt(o->tolerance) &&
                   r.backward_error <= fmin(o->tolerance, 8 * user_operator_rounding(s->u));
    if (!r.is_solved)
        explain(s, r);
    return r;
}

/* A method that has only run out of iterations is not followed by a slower one. */
IterationResult iteration_solve(Iteration *s, Array x, Array b) {
    for (;; s->current++, s->attempt = NULL) {
        if (!s->attempt)
            set_up(s);
        const IterationResult r = attempt(s, x, b);
        const bool is_final =
            s->current == s->count - 1 ||
            (r.outcome == SOLVE_UNFINISHED && s->methods[s->current] != WISP_METHOD_BICGSTAB);
        if (r.is_solved || is_final || !engine_ok(s->e))
            return r;
    }
}

#include "solvers/linear/minres.h"

#include "engine/scaling.h"
#include "solvers/linear/minres_kernels.h"

/* The scalars of the iteration, in the notation of Elman, Silvester and Wathen, "Finite Elements
 * and Fast Iterative Solvers". Index 0 is the last of each, and 1 the one before. */
typedef struct {
    double gamma[2];   /* the M-norms of the Lanczos vectors */
    double c[2], s[2]; /* the Givens rotations */
    double eta;        /* the M-norm of the residual, with a sign */
    double scale;      /* of r */
    int last;          /* which of each pair of vectors is the last */
} Recurrence;

Minres minres_create(Engine *e, Pool *pool, Operator A, Array r) {
    const Matrix V = operator_columns(e, pool, A, 6);
    Minres s = {r, .sum = pool_scalar(e, pool)};
    Array *vectors[] = {&s.v[0], &s.v[1], &s.z[0], &s.z[1], &s.w[0], &s.w[1]};
    for (int j = 0; j < 6; j++)
        *vectors[j] = multivector_column(e, V, j);
    return s;
}

static Box reals_box(Array x) {
    return box_of((int)(x.count * x.size / (int64_t)sizeof(Real)), 1, 1);
}

static double apply_and_dot(Engine *e, const Minres *s, Array y, Operator A, Array x) {
    operator_apply_dot(e, y.view, A, x.view, s->sum);
    return scalar_read(e, s->sum);
}

/* Puts the next Lanczos vector in place of the older one. Returns the diagonal entry δ. */
static double lanczos_step(Engine *e, const Minres *s, Operator A, const Recurrence *k) {
    const int last = k->last, older = 1 - last;
    const double gamma = k->gamma[0];
    const double delta = apply_and_dot(e, s, s->z[older], A, s->z[last]) / gamma / gamma;
    const ThreeTerms v = {s->z[older].view,  s->v[last].view,        s->v[older].view,
                          (Real)(1 / gamma), (Real)(-delta / gamma), (Real)(-gamma / k->gamma[1])};
    LAUNCH(e, minres_lanczos, reals_box(s->r), &v);
    return delta;
}

/* Rotates the new column (γ, δ, next) of the tridiagonal matrix into its QR factors, and updates x.
 * Returns false if the column depends on those before. */
static bool update(Engine *e, const Minres *s, Distribution d, Array x, Recurrence *k, double delta,
                   double next) {
    const int last = k->last, older = 1 - last;
    const double gamma = k->gamma[0], diagonal = k->c[0] * delta - k->c[1] * k->s[0] * gamma;
    const double pivot = hypot(diagonal, next), cosine = diagonal / pivot, sine = next / pivot;
    if (pivot == 0)
        return false;
    const double above = k->s[0] * delta + k->c[1] * k->c[0] * gamma, step = cosine * k->eta;
    const MinresArgs args = {{s->z[last].view, s->w[last].view, s->w[older].view,
                              (Real)(1 / gamma / pivot), (Real)(-above / pivot),
                              (Real)(-k->s[1] * gamma / pivot)},
                             x.view,
                             s->r.view,
                             s->v[older].view,
                             (Real)(step / k->scale),
                             (Real)(sine * sine),
                             (Real)(-step / pivot)};
    DISTRIBUTED_REDUCE(e, d, s->sum, minres_update, reals_box(x), &args);
    *k = (Recurrence){{next, gamma},  {cosine, k->c[0]}, {sine, k->s[0]},
                      -sine * k->eta, k->scale,          older};
    return true;
}

SolveResult minres_iterate(Engine *e, const Minres *s, Operator A, Operator M, Array x,
                           double residual, SolveGoal goal) {
    const double scale = scaling_for(residual);
    array_scale(e, s->r, scale);
    array_copy(e, s->v[0], s->r);
    array_clear(e, s->v[1]);
    array_clear(e, s->w[0]);
    array_clear(e, s->w[1]);
    double square = apply_and_dot(e, s, s->z[0], M, s->v[0]);
    Recurrence k = {{sqrt(square), 1}, {1, 1}, {0, 0}, sqrt(square), .scale = scale};
    SolveResult result = {.residual = residual};
    while (solve_goes_on(&result, goal) && square > 0) {
        const double delta = lanczos_step(e, s, A, &k);
        square = apply_and_dot(e, s, s->z[1 - k.last], M, s->v[1 - k.last]);
        if (square < 0 || !update(e, s, operator_distribution(A), x, &k, delta, sqrt(square)))
            break;
        result.iterations++;
        result.residual = sqrt(scalar_read(e, s->sum)) / scale;
    }
    if (result.outcome == SOLVE_UNFINISHED && result.iterations < goal.max_iterations)
        result.outcome = square < 0 ? SOLVE_INDEFINITE : SOLVE_STALLED;
    return result;
}

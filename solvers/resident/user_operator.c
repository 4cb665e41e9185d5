#include "solvers/resident/user_operator.h"

#include <limits.h>

static void call_function(Engine *e, const void *self, Array y, Array x) {
    const UserOperator *u = self;
    if (!u->given.apply(u->given.context, (WispAddress)y.view.address, (WispAddress)x.view.address))
        engine_fail(e, WISP_BAD_INPUT, u->name, "its function has failed");
}

static Operator operator_of_stored(const Oriented *A, bool is_transposed) {
    return (A->op == MATRIX_PLAIN) == is_transposed ? operator_of_transpose(&A->stored)
                                                    : operator_of_matrix(&A->stored);
}

bool user_operator_init(UserOperator *u, const WispOperator *given, const char *name,
                        WispError *error) {
    const WispArray *A = &given->matrix;
    *u = (UserOperator){*given, name,
                        .A = {A->rows, A->cols, A->is_complex, u, .apply = call_function}};
    if (given->apply)
        return (A->rows == A->cols && A->rows >= 1 && A->rows <= INT_MAX / 4) ||
               error_set(error, WISP_BAD_INPUT,
                         "%s is a function, so it must be square, with 1 to %d rows; not %lld×%lld",
                         name, INT_MAX / 4, (long long)A->rows, (long long)A->cols);
    if (!oriented_of_array(&u->matrix, A, name, error))
        return false;
    u->A = operator_of_stored(&u->matrix, false);
    return true;
}

Operator user_operator_transpose(const UserOperator *u) {
    return operator_of_stored(&u->matrix, true);
}

typedef struct {
    Engine *e;
    UserOperator *u;
    Scalar result;
} Probe;

static double norm_of(const Probe *p, Array x) {
    array_norm(p->e, p->result, x);
    return scalar_read(p->e, p->result);
}

static Number dot_of(const Probe *p, Array x, Array y) {
    array_dot(p->e, p->result, x, y);
    return scalar_read_number(p->e, p->result);
}

/* Normalises x, and sets ax = A x. */
static void apply_to_unit(const Probe *p, Array ax, Array x) {
    array_normalize(p->e, x, x);
    operator_apply(p->e, ax, p->u->A, x);
    const double size = norm_of(p, ax);
    p->u->norm = size <= p->u->norm ? p->u->norm : isfinite(size) ? size : (double)INFINITY;
}

static double asymmetry(const Probe *p, Array x, Array ax, Array y, Array ay) {
    return cabs(dot_of(p, y, ax) - dot_of(p, ay, x));
}

bool user_operator_probe(Engine *e, UserOperator *u, WispError *error) {
    Pool pool = {0};
    const Probe p = {e, u, pool_scalar(e, &pool)};
    Array x[3], ax[3];
    for (int n = 0; n < 3; n++) {
        x[n] = operator_columns(e, &pool, u->A, 1).values;
        ax[n] = operator_columns(e, &pool, u->A, 1).values;
        distributed_random_centred(e, operator_distribution(u->A), x[n], (uint64_t)n + 1);
        apply_to_unit(&p, ax[n], x[n]);
    }
    /* A product of two random unit vectors is about 1/√n, and so is its rounding over ε. */
    const double level = 32 * user_operator_rounding(u) * u->norm / sqrt((double)u->A.rows);
    u->is_hermitian = asymmetry(&p, x[0], ax[0], x[1], ax[1]) <= level &&
                      asymmetry(&p, x[0], ax[0], x[2], ax[2]) <= level;
    u->is_negative = creal(dot_of(&p, x[0], ax[0])) < 0;

    const Number factor = u->A.is_complex ? number_of(-2, 1) : -2;
    array_axpy(e, x[0], factor, x[1]);
    operator_apply(e, ax[2], u->A, x[0]);
    array_axpy(e, ax[2], -1, ax[0]);
    array_axpy(e, ax[2], -factor, ax[1]);
    const double defect = norm_of(&p, ax[2]);
    apply_to_unit(&p, ax[0], ax[1]); /* a step of power iteration, for the norm */
    pool_free(e, &pool);

    if (!error_pass(error, engine_error(e)))
        return false;
    if (!isfinite(u->norm))
        return error_set(error, WISP_BAD_INPUT, "%s gives values that are not finite", u->name);
    return defect <= fmax(sqrt((double)REAL_EPSILON), 1e-5) * u->norm ||
           error_set(error, WISP_BAD_INPUT,
                     "%s is not linear: A(x + αy) differs from A(x) + αA(y) by %.2g of its norm; "
                     "move any constant term, such as a boundary value, to the right-hand side",
                     u->name, defect / u->norm);
}

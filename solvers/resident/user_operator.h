/* A user's matrix or function that is already on the engine, and what a few products show of it. */
#ifndef WISP_SOLVERS_RESIDENT_USER_OPERATOR_H
#define WISP_SOLVERS_RESIDENT_USER_OPERATOR_H

#include "engine/runtime/algebra.h"
#include "solvers/operator.h"

/* It may not move. */
typedef struct {
    WispOperator given;
    const char *name; /* in messages */
    Oriented matrix;  /* unless it is a function */
    Operator A;

    /* Set by user_operator_probe. */
    double norm;       /* an estimate of ‖A‖₂ from below */
    bool is_hermitian; /* to rounding, on random vectors */
    bool is_negative;  /* whether Re xᴴA x < 0 for one of them */
} UserOperator;

bool user_operator_init(UserOperator *u, const WispOperator *given, const char *name,
                        WispError *error);

/* Takes five products of a square operator. Fails if they are not finite, or not linear. */
bool user_operator_probe(Engine *e, UserOperator *u, WispError *error);

/* Aᵀ, of a matrix. */
Operator user_operator_transpose(const UserOperator *u);

/* The error that rounding leaves in A x, over ‖A‖ ‖x‖. That of n terms adds like a random walk. */
static inline double dense_rounding(int64_t n) {
    return (double)REAL_EPSILON * (1 + sqrt((double)n) / 16);
}

static inline double user_operator_rounding(const UserOperator *u) {
    return u->given.apply ? (double)REAL_EPSILON : dense_rounding(u->A.cols);
}

#endif

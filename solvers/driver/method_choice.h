/* Which methods to try on a matrix, and in what order. */
#ifndef WISP_SOLVERS_DRIVER_METHOD_CHOICE_H
#define WISP_SOLVERS_DRIVER_METHOD_CHOICE_H

#include "base/factor_plan.h"
#include "base/methods.h"
#include "solvers/driver/equilibration.h"

typedef struct {
    WispMethod method;
    WispPreconditioner preconditioner; /* of an iterative method */
    bool is_sparse;                    /* whether a factorisation is */
    bool normal;     /* on AᴴA x = Aᴴb, or for a wide A on A Aᴴy = b with x = Aᴴy */
    bool is_negated; /* on −A, which may be positive definite */
    bool is_pinned;  /* on A made regular, for a singular system of which any solution will do */
    /* Beyond this the next choice is better: the further iterations of a solve, or the cost of a
     * factorisation. */
    double allowance;
    const char *reason;
} MethodChoice;

typedef struct {
    MethodChoice list[12];
    int count;
} MethodList;

typedef struct {
    WispMethod method;
    WispPreconditioner preconditioner;
    double solves; /* the right-hand sides to expect */
    int max_iterations;
    bool takes_any_solution;
} MethodRequest;

/* Says why a request cannot be met for this matrix. */
bool method_request_check(const Problem *p, MethodRequest request, WispError *error);

/* What the request leaves to `auto` is chosen from the matrix. */
MethodList method_list(Engine *e, const Equilibration *q, MethodRequest request);

FactorKind method_factor_kind(const Problem *p, WispMethod method);

#endif

/* Which methods to try on a matrix, and in what order. */
#ifndef WISP_SOLVERS_DRIVER_METHOD_CHOICE_H
#define WISP_SOLVERS_DRIVER_METHOD_CHOICE_H

#include "solvers/driver/problem.h"

typedef struct {
    WispMethod method;
    bool normal; /* CG on AᴴA x = Aᴴb, or for a wide A on A Aᴴy = b with x = Aᴴy */
} MethodChoice;

typedef struct {
    MethodChoice list[8];
    int count;
    bool omits_direct; /* whether one rank would have tried a factorisation too */
} MethodList;

static inline bool method_is_direct(WispMethod method) {
    return method >= WISP_METHOD_LU && method <= WISP_METHOD_QR;
}

/* The methods that `auto` tries, in order. `many_solves` favours a factorisation, whose cost is
 * then amortised. */
MethodList method_list_automatic(const Problem *p, bool many_solves);

/* A list of just the method that the user named. If it cannot be used, the list is empty and
 * `error` says why. */
MethodList method_list_named(const Problem *p, WispMethod method, WispError *error);

#endif

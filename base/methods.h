/* The names of the solvers' options. */
#ifndef WISP_BASE_METHODS_H
#define WISP_BASE_METHODS_H

#include "base/types.h"

static const char *const method_names[WISP_METHOD_COUNT] __attribute__((unused)) = {
    "auto", "lu", "cholesky", "qr", "cg", "bicgstab", "gmres", "minres", "ldl"};

static const char *const preconditioner_names[WISP_PRECONDITIONER_COUNT]
    __attribute__((unused)) = {"auto", "none", "jacobi", "ilu", "amg"};

static const char *const which_names[WISP_WHICH_COUNT]
    __attribute__((unused)) = {"largest", "smallest", "largest-real", "smallest-real"};

static inline bool method_is_direct(WispMethod method) {
    return (method >= WISP_METHOD_LU && method <= WISP_METHOD_QR) || method == WISP_METHOD_LDL;
}

#endif

/* The names of the linear solvers. */
#ifndef WISP_BASE_METHODS_H
#define WISP_BASE_METHODS_H

#include "base/types.h"

static const char *const method_names[WISP_METHOD_COUNT]
    __attribute__((unused)) = {"auto", "lu", "cholesky", "qr", "cg", "bicgstab", "gmres"};

#endif

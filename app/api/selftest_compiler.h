/* The self-test's check of kernels that are compiled at run time. */
#ifndef WISP_APP_API_SELFTEST_COMPILER_H
#define WISP_APP_API_SELFTEST_COMPILER_H

#include "app/api/wisp.h"

/* How many of the integer sums over a box, and along two of its axes, are wrong. */
double compiled_kernels_error(WispEngine *engine, WispError *error);

#endif

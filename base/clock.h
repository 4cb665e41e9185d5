/* The monotonic clock. */
#ifndef WISP_BASE_CLOCK_H
#define WISP_BASE_CLOCK_H

#include <time.h>

/* Seconds since an arbitrary moment; never runs backwards. */
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif

/* The 7-point stencil of bench/python_arrays.py, as a C user writes it. It prints the median
 * seconds of a launch on two threads, and the norm of the result. */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "bench/arrays/stencil_kernels.h"
#include "engine/vector.h"

enum { NX = 256, NY = 256, NZ = 128, REPEATS = 41 };

static int rising(const void *x, const void *y) {
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

int main(void) {
    Engine *e = engine_create(0, 2, &(WispError){0});
    if (!e)
        return WISP_UNAVAILABLE;
    Pool pool = {0};
    const int64_t count = (int64_t)NX * NY * NZ;
    const Array x = pool_zeros(e, &pool, count), y = pool_zeros(e, &pool, count);
    const Scalar norm = pool_scalar(e, &pool);
    array_random(e, x, 1);

    const Box inside = {{1, 1, 1}, {NX - 1, NY - 1, NZ - 1}};
    double seconds[REPEATS];
    for (int n = 0; n < REPEATS; n++) {
        const double start = clock_seconds();
        LAUNCH(e, seven_points, inside, &(StencilArgs){y.view, x.view, NX, NX * NY});
        seconds[n] = clock_seconds() - start;
    }
    qsort(seconds, REPEATS, sizeof *seconds, rising);
    array_norm(e, norm, y);
    printf("%g %.9g\n", seconds[REPEATS / 2], scalar_read(e, norm));

    const WispStatus status = engine_error(e)->status;
    pool_free(e, &pool);
    engine_destroy(e);
    return (int)status;
}

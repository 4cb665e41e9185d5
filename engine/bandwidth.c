#include "engine/bandwidth.h"

#include "base/clock.h"
#include "engine/vector.h"

enum { TRIES = 6, PASSES = 4 /* per try, to amortise the wait */ };

double engine_bandwidth(Engine *e, int64_t bytes, WispError *error) {
    Pool pool = {0};
    const int64_t count = bytes / (int64_t)sizeof(Real);
    const Array x = pool_zeros(e, &pool, count), y = pool_zeros(e, &pool, count);
    const Scalar sum = pool_scalar(e, &pool);
    array_random(e, x, 1); /* memory may compress zeros */
    double least = (double)INFINITY;
    for (int n = 0; n < TRIES; n++) {
        engine_synchronize(e);
        const double started = clock_seconds();
        for (int pass = 0; pass < PASSES; pass++)
            if (n % 2 == 0)
                array_copy(e, y, x);
            else
                array_dot(e, sum, x, y);
        engine_synchronize(e);
        least = fmin(least, clock_seconds() - started);
    }
    pool_free(e, &pool);
    return error_pass(error, engine_error(e)) ? 2.0 * PASSES * (double)bytes / least : (double)NAN;
}

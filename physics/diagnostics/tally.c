#include "physics/diagnostics/tally.h"

Tally *tally_create(Engine *e, Pool *pool) {
    Tally *tally = pool_host(e, pool, sizeof *tally, NULL);
    if (tally)
        *tally = (Tally){e, .slots = pool_scalars(e, pool, TALLY_SLOTS)};
    return tally;
}

Scalar tally_slot(Tally *tally, double *to, double factor) {
    if (tally->count == TALLY_SLOTS)
        tally_collect(tally);
    tally->pending[tally->count].to = to;
    tally->pending[tally->count].factor = factor;
    return scalar_after(tally->slots, tally->count++);
}

void tally_collect(Tally *tally) {
    ScalarValue sums[TALLY_SLOTS];
    if (tally->count > 0)
        scalar_download_many(tally->e, sums, tally->slots, tally->count);
    for (int n = 0; n < tally->count; n++)
        *tally->pending[n].to += tally->pending[n].factor * (double)sums[n].wide;
    tally->count = 0;
}

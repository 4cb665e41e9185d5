/* Prints its engine, the size of a Real, its arguments, and 41 + 1. */
#include <stdio.h>

#include "engine/vector.h"
#include "mine_kernels.h"

int main(int count, char **words) {
    Engine *e = engine_create(0, 1, &(WispError){0});
    Pool pool = {0};
    WispEngineInfo info;
    Real value;
    const Array x = pool_zeros(e, &pool, 1);
    array_fill(e, x, 41);
    LAUNCH(e, vector_fill, box_of(1, 1, 1), &(FillArgs){x.view});
    array_download(e, &value, x);
    engine_describe(e, &info);
    printf("%s %zu %d %s %g\n", info.name, sizeof value, count, words[count - 1], (double)value);
    pool_free(e, &pool);
    engine_destroy(e);
}

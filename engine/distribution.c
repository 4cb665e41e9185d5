#include "engine/distribution.h"

#include "engine/exchange.h"

Distribution distribution_even(const Engine *e, int64_t whole) {
    const int ranks = engine_ranks(e), rank = engine_rank(e);
    const int64_t first = partition_cut(whole, ranks, rank);
    return (Distribution){whole, first, partition_cut(whole, ranks, rank + 1) - first, ranks > 1};
}

Distribution distribution_of_counts(Engine *e, int64_t count) {
    const int64_t *counts = ranks_gather(e, &count, sizeof count);
    if (!engine_ok(e))
        return distribution_local(count);
    Distribution d = {.count = count, .is_distributed = engine_ranks(e) > 1};
    for (int rank = 0; rank < engine_ranks(e); rank++) {
        d.first += rank < engine_rank(e) ? counts[rank] : 0;
        d.whole += counts[rank];
    }
    return d;
}

Grid distribution_grid(const Engine *e, Distribution d, int points) {
    Grid g = grid_line((int)d.whole * points);
    if (d.is_distributed) {
        g.parts[0] = (short)engine_ranks(e);
        g.parts[1] = g.parts[2] = 1;
        g.before[0] = (int)d.first * points;
        g.after[0] = (int)(d.whole - d.first - d.count) * points;
    }
    return g;
}

const int64_t *pool_rank_starts(Engine *e, Pool *pool, Distribution d) {
    const int ranks = d.is_distributed ? engine_ranks(e) : 1;
    int64_t *starts = pool_host(e, pool, (ranks + 1) * (int64_t)sizeof *starts, NULL);
    const int64_t *firsts = d.is_distributed ? ranks_gather(e, &d.first, sizeof d.first) : &d.first;
    if (!engine_ok(e))
        return NULL;
    memcpy(starts, firsts, (size_t)ranks * sizeof *starts);
    starts[ranks] = d.whole;
    return starts;
}

double distributed_sum(Engine *e, Distribution d, double own) {
    if (d.is_distributed)
        ranks_sum(e, &own, 1);
    return own;
}

double distributed_max(Engine *e, Distribution d, double own) {
    if (d.is_distributed)
        ranks_max(e, &own, 1);
    return own;
}

double distributed_hypot(Engine *e, Distribution d, double own) {
    if (!d.is_distributed)
        return own;
    const double *norms = ranks_gather(e, &own, sizeof own);
    double norm = 0;
    for (int rank = 0; rank < engine_ranks(e); rank++)
        norm = hypot(norm, norms[rank]);
    return norm;
}

bool distributed_any(Engine *e, Distribution d, bool own) {
    return d.is_distributed ? ranks_any(e, own) : own;
}

void distributed_broadcast(Engine *e, Distribution d, void *data, int64_t bytes) {
    if (d.is_distributed)
        ranks_broadcast(e, data, bytes);
}

bool distributed_are_equal(Engine *e, Distribution d, const void *own, int64_t bytes) {
    if (!d.is_distributed)
        return true;
    const char *all = ranks_gather(e, own, bytes);
    bool are_equal = engine_ok(e);
    for (int rank = 0; rank < engine_ranks(e) && are_equal; rank++)
        are_equal = memcmp(all + rank * bytes, own, (size_t)bytes) == 0;
    return are_equal;
}

/* The shares differ in size and may be large, so each goes straight to its place. */
const void *pool_gathered(Engine *e, Pool *pool, Distribution d, const void *own, int64_t size) {
    if (!d.is_distributed)
        return engine_ok(e) ? own : NULL;
    char *whole = pool_host(e, pool, d.whole * size, NULL);
    const int64_t *starts = pool_rank_starts(e, pool, d);
    if (!starts)
        return NULL;
    for (int rank = 0; rank < engine_ranks(e); rank++) {
        if (rank == engine_rank(e))
            continue;
        ranks_receive(e, rank, whole + starts[rank] * size,
                      (starts[rank + 1] - starts[rank]) * size);
        ranks_send(e, rank, own, d.count * size);
    }
    memcpy(whole + d.first * size, own, (size_t)(d.count * size));
    return ranks_wait(e) ? whole : NULL;
}

void distributed_add_array(Engine *e, Distribution d, Array partial) {
    if (!d.is_distributed)
        return;
    engine_finish_exchange(e);
    const int64_t bytes = partial.count * partial.size, count = bytes / (int64_t)sizeof(Real);
    Real *sums = host_buffer_reserve(e, &engine_exchange(e)->outgoing.host, bytes);
    array_download(e, sums, partial);
    const Real *all = ranks_gather(e, sums, bytes);
    if (!engine_ok(e))
        return;
    for (int64_t n = 0; n < count; n++) {
        double sum = 0;
        for (int rank = 0; rank < engine_ranks(e); rank++)
            sum += (double)all[rank * count + n];
        sums[n] = (Real)sum;
    }
    array_upload(e, partial, sums);
}

void distributed_add_scalar(Engine *e, Distribution d, Scalar partial) {
    if (!d.is_distributed)
        return;
    const Wide sum = (Wide)distributed_sum(e, d, scalar_read(e, partial));
    scalar_upload(e, partial, &sum, sizeof sum);
}

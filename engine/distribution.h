/* Distribution: how the elements of a vector, or the rows of a matrix, are shared among the ranks.
 * Each rank owns a consecutive range, which may be empty, and its Array holds only that.
 *
 * Every call that takes the engine and a distribution is collective if that is distributed. On a
 * local one it involves no other rank, even if the engine has joined some. */
#ifndef WISP_ENGINE_DISTRIBUTION_H
#define WISP_ENGINE_DISTRIBUTION_H

#include "engine/grid.h"
#include "engine/ranks.h"

typedef struct {
    int64_t whole;        /* the elements of all ranks */
    int64_t first, count; /* those of this rank */
    bool is_distributed;
} Distribution;

static inline Distribution distribution_local(int64_t count) {
    return (Distribution){count, 0, count, false};
}

/* Even shares, or the `count` that each rank asks for. The second is collective. On one rank both
 * are local. */
Distribution distribution_even(const Engine *e, int64_t whole);
Distribution distribution_of_counts(Engine *e, int64_t count);

/* A line of points, `points` of them for each element. */
Grid distribution_grid(const Engine *e, Distribution d, int points);

/* The first element of each rank, and then `whole`. NULL after a failure. */
const int64_t *pool_rank_starts(Engine *e, Pool *pool, Distribution d);

/* From a value on the host of each rank to the same result on all. A NaN spreads. */
double distributed_sum(Engine *e, Distribution d, double own);
double distributed_max(Engine *e, Distribution d, double own);
double distributed_hypot(Engine *e, Distribution d, double own); /* the norm of their norms */
bool distributed_any(Engine *e, Distribution d, bool own);

/* Every rank gets the bytes of rank 0. */
void distributed_broadcast(Engine *e, Distribution d, void *data, int64_t bytes);
/* Whether all ranks have the same bytes. */
bool distributed_are_equal(Engine *e, Distribution d, const void *own, int64_t bytes);

/* The whole of a vector on the host, from each rank's elements of `size` bytes. For a local vector
 * it is `own` itself. NULL after a failure. */
const void *pool_gathered(Engine *e, Pool *pool, Distribution d, const void *own, int64_t size);

/* Each Real or Complex of a small array, or the Wide in a scalar, becomes its sum over the ranks.
 */
void distributed_add_array(Engine *e, Distribution d, Array partial);
void distributed_add_scalar(Engine *e, Distribution d, Scalar partial);

/* As REDUCE, over a box of this rank's elements. The result is that of all ranks. */
#define DISTRIBUTED_REDUCE(e, d, result, name, box, ...) \
    do {                                                 \
        REDUCE(e, result, name, box, __VA_ARGS__);       \
        if ((d).is_distributed)                          \
            COMBINE_RANKS(e, result, name);              \
    } while (0)

#endif

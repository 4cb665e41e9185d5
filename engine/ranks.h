/* An engine that has joined a communicator is one of several ranks, which all run the same
 * algorithm on their own blocks of the data.
 *
 * All calls here but the first three are collective, and on one rank they cost nothing. If another
 * rank fails, the engine fails too, and ranks_agree then gives the cause. */
#ifndef WISP_ENGINE_RANKS_H
#define WISP_ENGINE_RANKS_H

#include <string.h>

#include "base/communicator.h"
#include "engine/array.h"

/* NULL on one rank. */
Communicator *engine_communicator(const Engine *e);
int engine_rank(const Engine *e);
int engine_ranks(const Engine *e);

/* The communicator must outlive the engine, or engine_leave, which is due before engine_destroy. */
void engine_join(Engine *e, Communicator *communicator);
void engine_leave(Engine *e);

/* Ends a piece of collective work. `error` takes the engine's, and then becomes on every rank that
 * of the first rank that has one. Returns whether there is none. */
bool ranks_agree(Engine *e, WispError *error);
/* Gives every rank the first rank's error, in the middle of such work. */
void ranks_share_error(Engine *e, WispError *error);

/* Returns the `bytes` of each rank in order, which stay valid until the next call here. After a
 * failure they are all ones, which is NaN; or NULL, if they are larger than a scalar. */
const void *ranks_gather(Engine *e, const void *own, int64_t bytes);
/* Every rank gets the bytes of rank 0. */
void ranks_broadcast(Engine *e, void *data, int64_t bytes);

/* Each value on the host becomes its sum or its maximum, with the same bits on every rank. */
void ranks_sum(Engine *e, double *values, int64_t count);
void ranks_max(Engine *e, double *values, int64_t count);
bool ranks_any(Engine *e, bool condition);

/* The least free memory of any rank, where the ranks that share a device share its memory. */
int64_t ranks_free_bytes(Engine *e);

/* Each RowSpan of the array becomes its join over the ranks. */
void ranks_join_spans(Engine *e, Array spans);

/* Transfers between hosts; see Communicator. The data must stay until ranks_wait. */
void ranks_send(Engine *e, int to, const void *data, int64_t bytes);
void ranks_receive(Engine *e, int from, void *data, int64_t bytes);
bool ranks_wait(Engine *e);

/* After each rank's REDUCE of the kernel `name`, this makes `result` that of all their points. */
#define COMBINE_RANKS(e, result, name)                 \
    do {                                               \
        if (engine_ranks(e) > 1)                       \
            COMBINE_PARTS(e, result, name, result, 1); \
    } while (0)

/* The same from `count` consecutive partial results on each rank, at most RANK_PARTS. They are
 * combined on the host, in an order that is the same on every rank. */
enum { RANK_PARTS = 7 };
#define COMBINE_PARTS(e, result, name, first, count)                                \
    do {                                                                            \
        ScalarValue parts_[RANK_PARTS];                                             \
        __typeof__(name##_identity()) own_ = name##_identity(), all_ = own_, each_; \
        scalar_download_many(e, parts_, first, count);                              \
        for (int n_ = 0; n_ < (count); n_++) {                                      \
            memcpy(&each_, &parts_[n_], sizeof each_);                              \
            own_ = name##_combine(own_, each_);                                     \
        }                                                                           \
        const __typeof__(own_) *ranks_ = ranks_gather(e, &own_, sizeof own_);       \
        for (int n_ = 0; n_ < engine_ranks(e); n_++)                                \
            all_ = name##_combine(all_, ranks_[n_]);                                \
        scalar_upload(e, result, &all_, sizeof all_);                               \
    } while (0)

#endif

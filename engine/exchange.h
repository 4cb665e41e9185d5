/* What an engine keeps for its traffic with other ranks. Only the files of engine/ include this. */
#ifndef WISP_ENGINE_EXCHANGE_H
#define WISP_ENGINE_EXCHANGE_H

#include "engine/binding.h"
#include "engine/halo.h"

/* Storage that grows, and never shrinks. Growing loses what it held. */
typedef struct {
    char *data;
    int64_t bytes;
} HostBuffer;
void *host_buffer_reserve(Engine *e, HostBuffer *buffer, int64_t bytes); /* NULL after a failure */
Array array_reserve(Engine *e, Array *array, int64_t bytes);             /* returns that many */

/* A box of a field, and its place in a message buffer. */
typedef struct {
    Box box;
    int rank;       /* that it goes to or comes from */
    int64_t offset; /* in elements */
} Piece;

/* One direction of an exchange. The pieces of each rank are consecutive, and make one message. */
typedef struct {
    Piece *pieces;
    int count, capacity;
    int64_t elements; /* of all pieces and fields */
    Array buffer;
    HostBuffer host; /* its copy, where MPI cannot use the engine's memory */
} Messages;

/* These take the size of an element. The first returns the part of the buffer that is in use, and
 * the second its address for MPI. Both make room for it. */
Array messages_buffer(Engine *e, Messages *m, int size);
char *messages_reserve(Engine *e, Messages *m, int size);
/* Starts to send or to receive each message, at its offset from `address`. */
void messages_post(Engine *e, const Messages *m, char *address, int size, bool sends);
/* A whole transfer, from after the kernels that pack to before those that unpack. */
void messages_start(Engine *e, Messages *outgoing, Messages *incoming, int size);
bool messages_finish(Engine *e, Messages *incoming, int size);

enum { EXCHANGE_COPIES = 16 };

typedef struct Exchange {
    bool has_failed_for_another; /* whether the engine's error is only another rank's notice */
    HostBuffer gathered;
    Scalar parts; /* RANK_PARTS partial results */
    Pool pool;

    /* The exchange that is in flight. */
    Grid grid;
    View fields[HALO_FIELDS];
    int field_count, size, depth;
    Messages outgoing, incoming;

    Array copies[EXCHANGE_COPIES]; /* for a DeepHalo; the last is for Visitors */
} Exchange;

static inline Exchange *engine_exchange(const Engine *e) {
    return ((const EngineState *)e)->exchange;
}

#endif

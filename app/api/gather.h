/* Assembles boxes of a field, or of the particles' positions, from the ranks' blocks. */
#ifndef WISP_APP_API_GATHER_H
#define WISP_APP_API_GATHER_H

#include "base/communicator.h"
#include "base/partition.h"

/* An array of items, with x fastest, of which each rank holds one dense block. */
typedef struct {
    Communicator *communicator;
    int64_t cells[3];
    Partition partition;
    int64_t item_bytes;
    const void *own;
} DistributedArray;

/* A box that one rank wants. `to` counts only on that rank, and gets the box's items, dense. */
typedef struct {
    int rank;
    Block box;
    void *to;
} BoxRequest;

/* Collective, with the same requests on every rank, and with no `agree` of its own. */
bool gather_boxes(const DistributedArray *array, const BoxRequest *requests, int count,
                  WispError *error);

static inline int64_t block_items(Block b) {
    return b.count[0] * b.count[1] * b.count[2];
}

#endif

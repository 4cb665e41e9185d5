/* Assembles boxes of a field, or of the particles' positions, from the ranks' blocks. */
#ifndef WISP_APP_API_GATHER_H
#define WISP_APP_API_GATHER_H

#include "app/api/objects.h"
#include "base/partition.h"

/* An array of items, with x fastest, of which each rank holds one dense block. */
typedef struct {
    Communicator *communicator;
    int part; /* a WispField, or WISP_FIELD_COUNT for the particles */
    int64_t cells[3];
    Partition partition;
    int64_t item_bytes;
    void *own; /* the caller frees it */
} DistributedArray;

/* A field lies on `grid`, which is the scene's own or its output_grid. */
bool distributed_array_new(DistributedArray *a, const WispSimulation *simulation, int part,
                           const WispGrid *grid, WispError *error);
/* Collective. Fills this rank's block from the simulation's output. */
bool distributed_array_read(DistributedArray *a, WispSimulation *simulation, WispError *error);

/* A box that one rank wants. `to` counts only on that rank, and gets the box's items, dense. */
typedef struct {
    int rank;
    Block box;
    void *to;
} BoxRequest;

/* Collective, with the same requests on every rank, and with no `agree` of its own. */
bool gather_boxes(const DistributedArray *array, const BoxRequest *requests, int count,
                  WispError *error);

#endif

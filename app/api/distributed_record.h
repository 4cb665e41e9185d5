/* A record of a frame file, of which each rank holds its blocks. Rank 0 writes it chunk by chunk.
 * In each round that it calls, every rank assembles a few chunks, compresses them and sends them to
 * it, so that no rank ever holds a whole field. */
#ifndef WISP_APP_API_DISTRIBUTED_RECORD_H
#define WISP_APP_API_DISTRIBUTED_RECORD_H

#include "app/api/objects.h"
#include "io/frames/writer.h"

typedef struct DistributedRecord DistributedRecord;

/* The simulation and the header must outlive it. */
DistributedRecord *distributed_record_new(WispSimulation *simulation, const FramesHeader *header,
                                          WispError *error);
void distributed_record_free(DistributedRecord *r);

/* Collective. Appends the simulation's present state to rank 0's writer. */
bool distributed_record_write(DistributedRecord *r, FrameWriter *writer, int64_t frame,
                              WispError *error);

#endif

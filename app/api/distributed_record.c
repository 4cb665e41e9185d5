#include "app/api/distributed_record.h"

#include <stdlib.h>

#include "app/api/collective.h"
#include "app/api/gather.h"

/* What rank 0 asks of all. Rank n takes `lanes` chunks of the part, from first + n·lanes on. */
typedef struct {
    int64_t part; /* or NO_PART, after the last round */
    int64_t level, lanes, first;
} Round;

enum { NO_PART = -1 };

struct DistributedRecord {
    ChunkSource source; /* on rank 0 */
    WispSimulation *simulation;
    Communicator *communicator;
    FramesHeader header;
    DistributedArray arrays[FRAMES_PARTS];
    ChunkCompressor compressor;
    BoxRequest *requests;
    char *assembled; /* room for a chunk in each lane */
    char *received;  /* room for the stored bytes of one */
    int64_t chunk_bytes;

    Round round;
    int64_t next, end;                   /* the chunks of the round that rank 0 has yet to take */
    ChunkBytes packed[COMPRESSOR_LANES]; /* this rank's */
};

/* Assembles and compresses this rank's chunks of the round. Returns their number, or −1. */
static int pack_round(DistributedRecord *r, WispError *error) {
    const int part = (int)r->round.part, lanes = (int)r->round.lanes;
    const DistributedArray *array = &r->arrays[part];
    r->header.level = (int)r->round.level;
    const H5Series series = layout_series(&r->header, part);
    const int64_t chunks = h5_chunk_count(&series);
    int count = 0, own = 0;
    for (; count < lanes * r->communicator->size && r->round.first + count < chunks; count++) {
        BoxRequest *request = &r->requests[count];
        *request =
            (BoxRequest){count / lanes, layout_chunk_box(&series, part, r->round.first + count),
                         r->assembled + count % lanes * r->chunk_bytes};
        if (request->rank == r->communicator->rank)
            r->packed[own++] =
                (ChunkBytes){request->to, (size_t)(block_items(request->box) * array->item_bytes)};
    }
    r->next = r->round.first;
    r->end = r->round.first + count;
    return gather_boxes(array, r->requests, count, error) &&
                   compressor_pack(&r->compressor, h5_chunk_format(&series), r->packed, own, error)
               ? own
               : -1;
}

/* The other ranks */

static bool send_chunks(DistributedRecord *r, int count) {
    Communicator *c = r->communicator;
    for (int n = 0; n < count; n++) {
        c->send(c, 0, &r->packed[n].size, sizeof r->packed[n].size);
        c->send(c, 0, r->packed[n].data, (int64_t)r->packed[n].size);
    }
    return c->wait(c);
}

static bool serve_rounds(DistributedRecord *r, WispError *error) {
    while (communicator_broadcast(r->communicator, &r->round, sizeof r->round)) {
        if (r->round.part == NO_PART)
            return true;
        const int count = pack_round(r, error);
        if (count < 0 || !send_chunks(r, count))
            return false;
    }
    return false;
}

/* Rank 0 */

static bool receive(Communicator *c, int from, void *data, size_t bytes) {
    c->receive(c, from, data, (int64_t)bytes);
    return c->wait(c);
}

static bool take_next_chunk(DistributedRecord *r, ChunkBytes *stored) {
    const int64_t place = r->next++ - r->round.first;
    const int from = (int)(place / r->round.lanes);
    *stored = from == 0 ? r->packed[place] : (ChunkBytes){.data = r->received};
    return from == 0 || (receive(r->communicator, from, &stored->size, sizeof stored->size) &&
                         receive(r->communicator, from, r->received, stored->size));
}

/* A resumed run may leave a round unfinished, when a chunk differs from the stored one. */
static bool call_round(DistributedRecord *r, int part, int level, int64_t first) {
    while (r->next < r->end)
        if (!take_next_chunk(r, &(ChunkBytes){0}))
            return false;
    r->round = (Round){part, level, r->round.lanes, first};
    return communicator_broadcast(r->communicator, &r->round, sizeof r->round);
}

static bool get_chunk(ChunkSource *source, H5Record record, int64_t number, ChunkBytes *stored) {
    DistributedRecord *r = (DistributedRecord *)source;
    WispError *error = &record.file->error;
    const bool is_next = record.part == r->round.part && number == r->next && number < r->end;
    return ((is_next || (call_round(r, record.part, record.series->level, number) &&
                         pack_round(r, error) >= 0)) &&
            take_next_chunk(r, stored)) ||
           error_set(error, WISP_FAILED, "another rank has failed");
}

/* All ranks */

/* Every rank takes as many chunks in a round as the one with the fewest threads can. */
static bool choose_lanes(DistributedRecord *r) {
    int negated = -compressor_lanes(&r->compressor);
    const bool ok = r->communicator->maximize(r->communicator, &negated, 1);
    r->round = (Round){NO_PART, .lanes = -negated};
    r->next = r->end = 0;
    return ok;
}

bool distributed_record_write(DistributedRecord *r, FrameWriter *writer, int64_t frame,
                              WispError *error) {
    FOR_PARTS (part, r->header.scene)
        if (!distributed_array_read(&r->arrays[part], r->simulation, error))
            return false;
    const bool ok =
        choose_lanes(r) &&
        (r->communicator->rank > 0 ? serve_rounds(r, error)
                                   : frames_write_chunks(writer, &r->source, frame, error) &&
                                         call_round(r, NO_PART, 0, 0));
    return all_ranks_ok(r->communicator, ok, error);
}

static bool allocate(DistributedRecord *r, WispError *error) {
    FOR_PARTS (part, r->header.scene) {
        const H5Series series = layout_series(&r->header, part);
        const ChunkFormat format = h5_chunk_format(&series);
        if ((int64_t)(format.values * format.value_size) > r->chunk_bytes)
            r->chunk_bytes = (int64_t)(format.values * format.value_size);
        if (!distributed_array_new(&r->arrays[part], r->simulation, part,
                                   &r->simulation->scene->info.output_grid, error))
            return false;
    }
    const int64_t lanes = compressor_lanes(&r->compressor);
    return (r->requests = error_calloc(error, lanes * r->communicator->size, sizeof(BoxRequest))) &&
           (r->assembled = error_calloc(error, lanes * r->chunk_bytes, 1)) &&
           (r->received = error_calloc(error, H5_MAX_STORED_CHUNK_BYTES, 1));
}

DistributedRecord *distributed_record_new(WispSimulation *simulation, const FramesHeader *header,
                                          WispError *error) {
    DistributedRecord *r = error_calloc(error, 1, sizeof *r);
    if (!r)
        return NULL;
    *r = (DistributedRecord){{get_chunk},
                             simulation,
                             simulation->engine->communicator,
                             *header,
                             .compressor.threads = header->threads};
    if (allocate(r, error))
        return r;
    distributed_record_free(r);
    return NULL;
}

void distributed_record_free(DistributedRecord *r) {
    if (!r)
        return;
    for (int part = 0; part < FRAMES_PARTS; part++)
        free(r->arrays[part].own);
    compressor_free(&r->compressor);
    free(r->requests);
    free(r->assembled);
    free(r->received);
    free(r);
}

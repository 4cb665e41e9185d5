#include "app/api/gather.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/fields.h"

static size_t own_bytes(const DistributedArray *a) {
    const Block own = partition_block(a->partition, a->cells, communicator_rank(a->communicator));
    return (size_t)(block_items(own) * a->item_bytes);
}

bool distributed_array_new(DistributedArray *a, const WispSimulation *simulation, int part,
                           const WispGrid *grid, WispError *error) {
    Communicator *c = simulation->engine->communicator;
    const WispSceneInfo *scene = &simulation->scene->info;
    *a = (DistributedArray){
        c, part, {scene->particles, 1, 1}, {{communicator_size(c), 1, 1}}, .item_bytes = 3};
    if (part != WISP_FIELD_COUNT) {
        memcpy(a->cells, grid->cells, sizeof a->cells);
        a->partition = partition_choose(scene->grid.cells, communicator_size(c));
        a->item_bytes = field_components(part);
    }
    a->item_bytes *= precision_bytes(simulation->engine->info.precision);
    a->own = error_calloc(error, (int64_t)own_bytes(a), 1);
    return a->own != NULL;
}

bool distributed_array_read(DistributedArray *a, WispSimulation *simulation, WispError *error) {
    return a->part != WISP_FIELD_COUNT
               ? wisp_output_read(simulation, a->part, a->own, own_bytes(a), error)
               : wisp_particles_read(simulation, a->own, own_bytes(a), error);
}

/* Copies the items that two dense blocks have in common. */
static void copy_overlap(Block to_box, char *to, Block from_box, const char *from,
                         int64_t item_bytes) {
    const Block b = block_overlap(to_box, from_box);
    for (int64_t z = b.first[2]; b.count[0] > 0 && z < b.first[2] + b.count[2]; z++)
        for (int64_t y = b.first[1]; y < b.first[1] + b.count[1]; y++)
            memcpy(to + block_index(to_box, b.first[0], y, z) * item_bytes,
                   from + block_index(from_box, b.first[0], y, z) * item_bytes,
                   (size_t)(b.count[0] * item_bytes));
}

typedef enum { COUNT_BYTES, START_MESSAGES, UNPACK_MESSAGES } Pass;

/* Does one pass's work on the part of a request that `holder` has. Returns the bytes that it takes
 * in this rank's buffer, from `message` on. */
static int64_t visit_overlap(const DistributedArray *a, const BoxRequest *r, int holder, Pass pass,
                             char *message) {
    Communicator *c = a->communicator;
    const Block held = partition_block(a->partition, a->cells, holder);
    const Block part = block_overlap(held, r->box);
    const int64_t bytes = block_items(part) * a->item_bytes;
    if (bytes == 0)
        return 0;
    if (holder == r->rank) {
        if (pass == START_MESSAGES)
            copy_overlap(r->box, r->to, held, a->own, a->item_bytes);
        return 0;
    }
    if (pass == START_MESSAGES && holder == c->rank) {
        copy_overlap(part, message, held, a->own, a->item_bytes);
        c->send(c, r->rank, message, bytes);
    } else if (pass == START_MESSAGES) {
        c->receive(c, holder, message, bytes);
    } else if (pass == UNPACK_MESSAGES && holder != c->rank) {
        copy_overlap(r->box, r->to, part, message, a->item_bytes);
    }
    return bytes;
}

/* Visits all that this rank sends or receives. */
static int64_t visit_requests(const DistributedArray *a, const BoxRequest *requests, int count,
                              Pass pass, char *buffer) {
    const Communicator *c = a->communicator;
    int64_t bytes = 0;
    for (const BoxRequest *r = requests; r < requests + count; r++) {
        const bool is_own = r->rank == c->rank;
        for (int holder = is_own ? 0 : c->rank; holder < (is_own ? c->size : c->rank + 1); holder++)
            bytes += visit_overlap(a, r, holder, pass, buffer ? buffer + bytes : NULL);
    }
    return bytes;
}

bool gather_boxes(const DistributedArray *array, const BoxRequest *requests, int count,
                  WispError *error) {
    for (int n = 0; !array->communicator && n < count; n++)
        copy_overlap(requests[n].box, requests[n].to, block_of_grid(array->cells), array->own,
                     array->item_bytes);
    if (!array->communicator)
        return true;
    const int64_t bytes = visit_requests(array, requests, count, COUNT_BYTES, NULL);
    char *buffer = error_calloc(error, bytes, 1);
    if (!buffer)
        return false;
    visit_requests(array, requests, count, START_MESSAGES, buffer);
    const bool has_arrived = array->communicator->wait(array->communicator);
    if (has_arrived)
        visit_requests(array, requests, count, UNPACK_MESSAGES, buffer);
    free(buffer);
    return has_arrived;
}

#include "app/api/distributed_vdb.h"

#include <stdlib.h>

#include "app/api/collective.h"
#include "app/api/gather.h"

typedef struct {
    int64_t field; /* or NO_FIELD, once the file is written */
    Block box;
} Query;

enum { NO_FIELD = -1 };

typedef struct {
    VdbSource source;
    Communicator *communicator;
    DistributedArray arrays[FIELD_NUMBERS];
    void *window; /* on rank 0 */
    WispError *error;
} Fields;

static bool answer(Fields *f, const Query *q) {
    return gather_boxes(&f->arrays[q->field], &(BoxRequest){0, q->box, f->window}, 1, f->error);
}

static bool answer_queries(Fields *f) {
    for (Query q = {0}; communicator_broadcast(f->communicator, &q, sizeof q);) {
        if (q.field == NO_FIELD)
            return true;
        if (!answer(f, &q))
            return false;
    }
    return false;
}

static const void *fetch(VdbSource *source, WispField field, Block box) {
    Fields *f = (Fields *)source;
    Query q = {field, box};
    return communicator_broadcast(f->communicator, &q, sizeof q) && answer(f, &q) ? f->window
                                                                                  : NULL;
}

static bool write_file(Fields *f, const char *path, bool overwrite, VdbFrame *frame) {
    for (int n = 0; n < frame->count; n++)
        frame->fields[n].source = &f->source;
    return (f->window = error_calloc(f->error, VDB_BOX_CELLS, sizeof(double[3]))) &&
           vdb_write(path, overwrite, frame, f->error) &&
           communicator_broadcast(f->communicator, &(Query){.field = NO_FIELD}, sizeof(Query));
}

static bool read_blocks(Fields *f, WispSimulation *simulation, const VdbPlan *plan,
                        VdbFrame *frame) {
    const WispPrecision precision = simulation->engine->info.precision;
    const WispBlock block = wisp_output_block(simulation);
    void *blocks[FIELD_NUMBERS] = {0};
    FOR_FIELDS_IN (field, plan->needed) {
        DistributedArray *array = &f->arrays[field];
        const WispField shape = field == VDB_COLOR ? WISP_VELOCITY : field;
        if (!all_ranks_ok(f->communicator,
                          distributed_array_new(array, simulation, shape, &plan->grid, f->error),
                          f->error) ||
            (field != VDB_COLOR && !distributed_array_read(array, simulation, f->error)))
            return false;
        blocks[field] = array->own;
    }
    vdb_plan_fill(plan, blocks, precision, frame);
    return all_ranks_ok(f->communicator,
                        vdb_plan_apply(plan, blocks,
                                       block.count[0] * block.count[1] * block.count[2], precision,
                                       f->error),
                        f->error);
}

bool distributed_vdb_write(WispSimulation *simulation, const char *path, bool overwrite,
                           const VdbPlan *plan, VdbFrame frame, WispError *error) {
    Communicator *c = simulation->engine->communicator;
    Fields f = {{.fetch = fetch}, c, .error = error};
    const bool ok =
        read_blocks(&f, simulation, plan, &frame) &&
        all_ranks_ok(c, c->rank > 0 ? answer_queries(&f) : write_file(&f, path, overwrite, &frame),
                     error);
    for (int field = 0; field < FIELD_NUMBERS; field++)
        free(f.arrays[field].own);
    free(f.window);
    return ok;
}

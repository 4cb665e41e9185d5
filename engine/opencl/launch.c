/* Cuts a kernel's box into work-groups, and launches it. */
#include "engine/opencl/opencl.h"

enum {
    MAX_HEIGHT = 65535,  /* groups along the second and third axes, on some devices */
    STAGED_GROUP = 256,  /* work-items */
    ENOUGH_GROUPS = 512, /* to keep a large GPU busy */
    ENOUGH_TERMS = 32    /* of one work-item, to outweigh the combining */
};

static int64_t ceiling(int64_t n, int64_t per) {
    return (n + per - 1) / per;
}

#define SET_ARGUMENT(e, entry, index, value) \
    CL_CALL(e, clSetKernelArg, (entry)->kernel, index, sizeof(value), &(value))

/* The driver sees the addresses in the arguments only as integers, so every live SVM allocation is
 * declared to the kernel. */
static ClEntry *prepare(Engine *e, const ClKernel *kernel, int tag, const void *args) {
    ClEntry *entry = cl_entry(e, kernel, tag);
    if (!entry)
        return NULL;
    if (entry->storage_version != e->storage_version)
        CL_CALL(e, clSetKernelExecInfo, entry->kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                (size_t)e->allocation_count * sizeof *e->addresses, e->addresses);
    entry->storage_version = e->storage_version;
    return CL_CALL(e, clSetKernelArg, entry->kernel, 0, (size_t)kernel->args_bytes, args) ? entry
                                                                                          : NULL;
}

static void start(Engine *e, const ClKernel *kernel, const ClEntry *entry, Box box,
                  const int64_t groups[3], const size_t group[3]) {
    const size_t items[3] = {groups[0] * group[0], groups[1] * group[1], groups[2] * group[2]};
    if (SET_ARGUMENT(e, entry, 1, box))
        cl_check(
            e, kernel->name,
            clEnqueueNDRangeKernel(e->queue, entry->kernel, 3, NULL, items, group, 0, NULL, NULL));
    if (e->state.communicator) /* so that it runs while the host waits for messages */
        CL_CALL(e, clFlush, e->queue);
}

/* A group is part of a row, unless the rows are very short and very many. There are no more shapes
 * than that, because a driver may compile the kernel again for each. */
static void map_part(Engine *e, const ClKernel *kernel, const ClEntry *entry, Box box) {
    const bool is_narrow = box_length(box, 0) <= 16 && box_length(box, 1) >= 1024;
    const size_t group[3] = {is_narrow ? 4 : CL_GROUP, is_narrow ? CL_GROUP / 4 : 1, 1};
    int64_t groups[3];
    for (int axis = 0; axis < 3; axis++)
        groups[axis] = ceiling(box_length(box, axis), (int64_t)group[axis]);
    start(e, kernel, entry, box, groups, group);
}

static void run_stages(Engine *e, const ClKernel *kernel, const ClEntry *entry, Box box) {
    size_t most = 0;
    if (CL_CALL(e, clGetKernelWorkGroupInfo, entry->kernel, e->device.id, CL_KERNEL_WORK_GROUP_SIZE,
                sizeof most, &most, NULL))
        start(e, kernel, entry, box, (const int64_t[3]){1, 1, 1},
              (const size_t[3]){most < STAGED_GROUP ? most : STAGED_GROUP, 1, 1});
}

void cl_map(Engine *e, const ClKernel *kernel, int tag, const void *args, Box box) {
    if (!engine_may_launch(e, kernel->name, tag, kernel->tags) || box_points(box) == 0)
        return;
    const ClEntry *entry = prepare(e, kernel, tag, args);
    if (entry && kernel->is_staged) {
        run_stages(e, kernel, entry, box);
        return;
    }
    for (int64_t k = box.low[2]; entry && k < box.high[2]; k += MAX_HEIGHT)
        for (int64_t j = box.low[1]; j < box.high[1]; j += MAX_HEIGHT) {
            const Box part = {{box.low[0], (int)j, (int)k},
                              {box.high[0], (int)j + int_min(box.high[1] - (int)j, MAX_HEIGHT),
                               (int)k + int_min(box.high[2] - (int)k, MAX_HEIGHT)}};
            map_part(e, kernel, entry, part);
        }
}

/* Returns the size of the tile that one group reduces, which grows along i first. It depends on the
 * box alone, and so does the order of combining. */
static Point tile_of(Box box, int64_t groups[3]) {
    int tile[3] = {CL_GROUP, 1, 1};
    for (int terms = 1;; terms *= 2) {
        for (int axis = 0; axis < 3; axis++)
            groups[axis] = ceiling(int_max(box_length(box, axis), 1), tile[axis]);
        const int64_t count = groups[0] * groups[1] * groups[2];
        const bool wants_more = count > 1 && terms < (count > ENOUGH_GROUPS ? ENOUGH_TERMS : 8);
        if (count <= CL_MAX_PARTIALS && !wants_more)
            return point_of(tile[0], tile[1], tile[2]);
        tile[groups[0] > 1 ? 0 : groups[1] > 1 ? 1 : 2] *= 2;
    }
}

static void reduce_pass(Engine *e, const ClKernel *kernel, const ClEntry *entry, Box box,
                        const int64_t groups[3], Address to, int joined) {
    SET_ARGUMENT(e, entry, 3, to);
    SET_ARGUMENT(e, entry, 5, joined);
    start(e, kernel, entry, box, groups, (const size_t[3]){CL_GROUP, 1, 1});
}

void cl_reduce(Engine *e, const ClKernel *kernel, int tag, const void *args, Box box,
               Scalar result) {
    const ClEntry *entry = engine_may_launch(e, kernel->name, tag, kernel->tags)
                               ? prepare(e, kernel, tag, args)
                               : NULL;
    if (!entry)
        return;
    int64_t groups[3];
    const Point tile = tile_of(box, groups);
    const int count = (int)(groups[0] * groups[1] * groups[2]);
    SET_ARGUMENT(e, entry, 2, tile);
    SET_ARGUMENT(e, entry, 4, e->partials);
    reduce_pass(e, kernel, entry, box, groups, count > 1 ? e->partials : result.address, 0);
    if (count > 1)
        reduce_pass(e, kernel, entry, box_of(0, 0, 0), (const int64_t[3]){1, 1, 1}, result.address,
                    count);
}

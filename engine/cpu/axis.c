/* Shares a reduction along an axis among the threads. */
#include "engine/cpu/cpu.h"

/* The slices are divided among the tiles in groups, and are cut into parts only if that gives too
 * few tiles. A group of rows fits in the L1 cache, and is long enough to stream. A part has enough
 * terms to make the cost of merging it negligible. */
enum { GROUP_ROWS = 2048, PART_TERMS = 128, AXIS_TILE_POINTS = 4 * TILE_POINTS };

/* Of one plane; all are cut alike. */
static Tiling axis_tiling_of(Box box, int axis) {
    const int64_t wanted = box_points(box) / AXIS_TILE_POINTS;
    const int tiles =
        int_max((wanted < CPU_MAX_TILES ? (int)wanted : CPU_MAX_TILES) / box.high[2], 1);
    const int groups = axis == 0 ? int_min(tiles, box.high[1]) : (box.high[0] - 1) / GROUP_ROWS + 1;
    Tiling tiling = {box_plane(box, 0), {1, 1, 1}};
    tiling.parts[1 - axis] = groups;
    tiling.parts[axis] = int_max(int_min(tiles / groups, box.high[axis] / PART_TERMS), 1);
    return tiling;
}

typedef struct {
    const CpuAxisKernel *kernel;
    CpuVectors vectors;
    const void *args;
    Tiling tiling;
    int tag, axis;
    int planes, batches;      /* the planes are shared out in that many batches */
    Address result, partials; /* the values of the first part, and of the other parts */
} AxisRun;

static Address values_of(const AxisRun *run, int part, int plane, int slice) {
    const int64_t slices = run->tiling.box.high[1 - run->axis], size = run->kernel->value_bytes;
    const Address first =
        part == 0 ? run->result : run->partials + (part - 1) * slices * run->planes * size;
    return first + (plane * slices + slice) * size;
}

static int first_plane(const AxisRun *run, int batch) {
    return (int)((int64_t)run->planes * batch / run->batches);
}

static void reduce_tile(const void *context, int task) {
    const AxisRun *run = context;
    const int index = task % tiling_count(&run->tiling), batch = task / tiling_count(&run->tiling);
    const Box tile = tiling_tile(&run->tiling, index);
    const int part = run->axis == 0 ? index % run->tiling.parts[0] : index / run->tiling.parts[0];
    for (int k = first_plane(run, batch); k < first_plane(run, batch + 1); k++) {
        const Box own = box_plane(tile, k);
        run->kernel->tile[run->axis][run->vectors](
            run->args, &own, run->tag, values_of(run, part, k, tile.low[1 - run->axis]));
    }
}

static void merge_group(const void *context, int group) {
    const AxisRun *run = context;
    const int first = tiling_cut(&run->tiling, 1 - run->axis, group);
    const int count = tiling_cut(&run->tiling, 1 - run->axis, group + 1) - first;
    for (int k = 0; k < run->planes; k++)
        for (int part = 1; part < run->tiling.parts[run->axis]; part++)
            run->kernel->merge(values_of(run, 0, k, first), values_of(run, part, k, first), count);
}

void cpu_reduce_along(Engine *e, const CpuAxisKernel *kernel, int tag, const void *args, Box box,
                      int axis, Array result) {
    if (!engine_check_axis(e, kernel->name, result, kernel->value_bytes, box, axis) ||
        result.count == 0)
        return;
    const int batches =
        (int)fmin(fmin(box.high[2], CPU_MAX_TILES), (double)box_points(box) / AXIS_TILE_POINTS + 1);
    AxisRun run = {kernel, e->vectors,  args,    axis_tiling_of(box, axis),    tag,
                   axis,   box.high[2], batches, .result = result.view.address};
    const int parts = run.tiling.parts[axis], groups = run.tiling.parts[1 - axis];
    run.partials = engine_workspace(e, (parts - 1) * result.count * result.size);
    if (!engine_may_launch(e, kernel->name, tag, kernel->tags))
        return;
    team_run(e->team, parts * groups * batches, reduce_tile, &run);
    team_run(e->team, parts > 1 ? groups : 0, merge_group, &run);
}

/* Shares a reduction along an axis among the threads. */
#include "engine/cpu/cpu.h"

/* The slices are divided among the tiles in groups, and are cut into parts only if that gives too
 * few tiles. A group of rows fits in the L1 cache, and is long enough to stream. A part has enough
 * terms to make the cost of merging it negligible. */
enum { GROUP_ROWS = 2048, PART_TERMS = 128, AXIS_TILE_POINTS = 4 * TILE_POINTS };

static Tiling axis_tiling_of(Box box, int axis) {
    const int64_t wanted = box_points(box) / AXIS_TILE_POINTS;
    const int tiles = wanted < CPU_MAX_TILES ? int_max((int)wanted, 1) : CPU_MAX_TILES;
    const int groups = axis == 0 ? int_min(tiles, box.high[1]) : (box.high[0] - 1) / GROUP_ROWS + 1;
    Tiling tiling = {box, {1, 1, 1}};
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
    Address result, partials; /* the values of the first part, and of the other parts */
} AxisRun;

static Address values_of(const AxisRun *run, int part, int slice) {
    const int64_t slices = run->tiling.box.high[1 - run->axis], size = run->kernel->value_bytes;
    return (part == 0 ? run->result : run->partials + (part - 1) * slices * size) + slice * size;
}

static void reduce_tile(const void *context, int index) {
    const AxisRun *run = context;
    const Box tile = tiling_tile(&run->tiling, index);
    const int part = run->axis == 0 ? index % run->tiling.parts[0] : index / run->tiling.parts[0];
    run->kernel->tile[run->axis][run->vectors](run->args, &tile, run->tag,
                                               values_of(run, part, tile.low[1 - run->axis]));
}

static void merge_group(const void *context, int group) {
    const AxisRun *run = context;
    const int first = tiling_cut(&run->tiling, 1 - run->axis, group);
    const int count = tiling_cut(&run->tiling, 1 - run->axis, group + 1) - first;
    for (int part = 1; part < run->tiling.parts[run->axis]; part++)
        run->kernel->merge(values_of(run, 0, first), values_of(run, part, first), count);
}

void cpu_reduce_along(Engine *e, const CpuAxisKernel *kernel, int tag, const void *args, Box box,
                      int axis, Array result) {
    if (!engine_check_axis(e, kernel->name, result, kernel->value_bytes, box, axis) ||
        result.count == 0)
        return;
    AxisRun run = {kernel, e->vectors,          args, axis_tiling_of(box, axis), tag,
                   axis,   result.view.address, NULL};
    const int parts = run.tiling.parts[axis], groups = run.tiling.parts[1 - axis];
    run.partials = engine_workspace(e, (parts - 1) * result.count * result.size);
    if (!engine_may_launch(e, kernel->name, tag, kernel->tags))
        return;
    team_run(e->team, parts * groups, reduce_tile, &run);
    team_run(e->team, parts > 1 ? groups : 0, merge_group, &run);
}

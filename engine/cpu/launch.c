/* Shares a kernel's box among the threads. */
#include "engine/cpu/cpu.h"

static void run_part(const CpuRun *run, Box part, int tag, void *result) {
    run->kernel->tile[run->e->vectors](run->call.args, &part, tag, result);
}

/* A patch is widened to multiples of this along a row, since shorter pieces would not pay. */
enum { PATCH_GRAIN = 32 };

/* Runs the tile's part inside the patch with the full tag, and those on its six sides with the
 * plain tag. */
static void run_patched(const CpuRun *run, Box tile, Box inside, void *result) {
    _Alignas(64) char value[SCALAR_BYTES];
    run_part(run, inside, run->call.tag, result);
    for (int side = 0; side < 6; side++) {
        const int axis = 2 - side / 2;
        Box part = tile;
        if (side % 2)
            part.low[axis] = tile.high[axis] = inside.high[axis];
        else
            part.high[axis] = tile.low[axis] = inside.low[axis];
        if (box_points(part) == 0)
            continue;
        run_part(run, part, run->call.plain_tag, value);
        if (run->kernel->merge)
            run->kernel->merge(result, value);
    }
}

void cpu_run_tile(const void *context, int index) {
    const CpuRun *run = context;
    const CpuCall *call = &run->call;
    const Box tile = tiling_tile(&run->tiling, index);
    Box patch = call->patch;
    patch.low[0] &= -PATCH_GRAIN;
    patch.high[0] = (patch.high[0] + PATCH_GRAIN - 1) & -PATCH_GRAIN;
    const Box inside = box_intersection(tile, patch);
    if (call->tag == call->plain_tag || box_points(call->patch) == 0)
        run_part(run, tile, call->tag, run->e->partials[index]);
    else if (box_points(inside) == 0)
        run_part(run, tile, call->plain_tag, run->e->partials[index]);
    else
        run_patched(run, tile, inside, run->e->partials[index]);
}

/* A few fields of this size stay in the cache whatever the order. A coarse level between two large
 * passes displaces little, and so keeps the direction. */
enum { CACHED_POINTS = 1 << 19 };

void cpu_choose_direction(Engine *e, Box box) {
    const int64_t points = box_points(box);
    e->most_points = points > e->most_points ? points : e->most_points;
    if (points > CACHED_POINTS && 3 * points > e->most_points)
        team_turn(e->team);
}

void cpu_launch(Engine *e, const CpuKernel *kernel, const CpuCall *call, Box box, int work,
                Address result) {
    if (!engine_may_launch(e, kernel->name, call->tag, kernel->tags))
        return;
    const CpuRun run = {e, kernel, *call, tiling_of(box, work)};
    const int tiles = tiling_count(&run.tiling);
    if (!cpu_chain_enqueue(e, &run)) {
        cpu_choose_direction(e, box);
        team_run(e->team, tiles, cpu_run_tile, &run);
    }
    if (!kernel->merge)
        return;
    cpu_chain_run(e);
    for (int index = 1; index < tiles; index++)
        kernel->merge(e->partials[0], e->partials[index]);
    memcpy(result, e->partials[0], (size_t)kernel->result_bytes);
}

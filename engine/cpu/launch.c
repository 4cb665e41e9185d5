/* Shares a kernel's box among the threads. */
#include "engine/cpu/cpu.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Less work than this is not worth a thread's waking. */
enum { TILE_POINTS = 2048 };

/* Rows are cut at multiples of this, which leaves whole vectors on both sides. */
enum { ROW_GRAIN = 64 };

/* The cuts depend on the box alone, so that any number of threads gives the same bits. */
typedef struct {
    Box box;
    int parts[3];
} Tiling;

static int grains(Box box, int axis) {
    return axis == 0 ? (box_length(box, 0) - 1) / ROW_GRAIN + 1 : box_length(box, axis);
}

static Tiling tiling_of(Box box, int work) {
    Tiling tiling = {box, {1, 1, 1}};
    const int64_t wanted = box_points(box) * work / TILE_POINTS;
    int left = wanted < CPU_MAX_TILES ? (int)wanted : CPU_MAX_TILES;
    for (int axis = 2; axis >= 0 && left > 1; axis--) {
        tiling.parts[axis] = int_min(left, grains(box, axis));
        left /= tiling.parts[axis];
    }
    return tiling;
}

static int cut(const Tiling *tiling, int axis, int part) {
    if (part == tiling->parts[axis])
        return tiling->box.high[axis];
    const int64_t grain = (int64_t)grains(tiling->box, axis) * part / tiling->parts[axis];
    return tiling->box.low[axis] + (int)grain * (axis == 0 ? ROW_GRAIN : 1);
}

static Box tile_at(const Tiling *tiling, int index) {
    Box tile;
    for (int axis = 0; axis < 3; axis++) {
        const int part = index % tiling->parts[axis];
        index /= tiling->parts[axis];
        tile.low[axis] = cut(tiling, axis, part);
        tile.high[axis] = cut(tiling, axis, part + 1);
    }
    return tile;
}

/* Smoke fades through the denormal numbers, which are a hundred times slower on x86. */
static unsigned flush_denormals(void) {
#ifdef __x86_64__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x0040 };
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
    return mode;
#else
    return 0;
#endif
}

static void restore_denormals(unsigned mode) {
#ifdef __x86_64__
    _mm_setcsr(mode);
#else
    (void)mode;
#endif
}

static void run_tiles(Engine *e, const CpuKernel *kernel, const void *args, const Tiling *tiling,
                      int first, int end) {
    const unsigned mode = flush_denormals();
    for (int index = first; index < end; index++) {
        const Box tile = tile_at(tiling, index);
        kernel->tile[e->vectors](args, &tile, e->partials[index]);
    }
    restore_denormals(mode);
}

void cpu_launch(Engine *e, const CpuKernel *kernel, int tag, const void *args, Box box, int work,
                Address result) {
    if (!engine_may_launch(e, kernel->name, tag, kernel->tags))
        return;
    const Tiling tiling = tiling_of(box, work);
    const int tiles = tiling.parts[0] * tiling.parts[1] * tiling.parts[2];
    const int threads = e->threads;
    if (tiles == 1 || threads == 1) {
        run_tiles(e, kernel, args, &tiling, 0, tiles);
    } else {
        /* A thread gets the same slab at every launch, and finds it in its own cache. */
#pragma omp parallel for schedule(static) num_threads(threads)
        for (int t = 0; t < threads; t++)
            run_tiles(e, kernel, args, &tiling, tiles * t / threads, tiles * (t + 1) / threads);
    }
    if (!kernel->merge)
        return;
    for (int index = 1; index < tiles; index++)
        kernel->merge(e->partials[0], e->partials[index]);
    memcpy(result, e->partials[0], (size_t)kernel->result_bytes);
}

/* Along an axis, the slices are shared out in groups, and cut into parts only while that leaves too
 * few tiles. A group of rows fits the nearest cache, and is long enough to stream. A part has
 * enough terms to dwarf the cost of merging it. */
enum { GROUP_ROWS = 2048, PART_TERMS = 128, AXIS_TILE_POINTS = 8 * TILE_POINTS };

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
    Tiling tiling;
    int axis;
    Address result, partials; /* of the first part, and of the others */
} AxisRun;

static Address values_of(const AxisRun *run, int part, int slice) {
    const int64_t slices = run->tiling.box.high[1 - run->axis], size = run->kernel->value_bytes;
    return (part == 0 ? run->result : run->partials + (part - 1) * slices * size) + slice * size;
}

static void reduce_tile(Engine *e, const AxisRun *run, const void *args, int index) {
    const Box tile = tile_at(&run->tiling, index);
    const int part = run->axis == 0 ? index % run->tiling.parts[0] : index / run->tiling.parts[0];
    run->kernel->tile[run->axis][e->vectors](args, &tile,
                                             values_of(run, part, tile.low[1 - run->axis]));
}

static void merge_group(const AxisRun *run, int group) {
    const int first = cut(&run->tiling, 1 - run->axis, group);
    const int count = cut(&run->tiling, 1 - run->axis, group + 1) - first;
    for (int part = 1; part < run->tiling.parts[run->axis]; part++)
        run->kernel->merge(values_of(run, 0, first), values_of(run, part, first), count);
}

void cpu_reduce_along(Engine *e, const CpuAxisKernel *kernel, int tag, const void *args, Box box,
                      int axis, Array result) {
    if (!engine_check_axis(e, kernel->name, result, kernel->value_bytes, box, axis) ||
        result.count == 0)
        return;
    AxisRun run = {kernel, axis_tiling_of(box, axis), axis, result.view.address, NULL};
    const int parts = run.tiling.parts[axis], groups = run.tiling.parts[1 - axis];
    run.partials = engine_workspace(e, (parts - 1) * result.count * result.size);
    if (!engine_may_launch(e, kernel->name, tag, kernel->tags))
        return;
#pragma omp parallel num_threads(e->threads) if (parts * groups > 1)
    {
        const unsigned mode = flush_denormals();
#pragma omp for schedule(static)
        for (int index = 0; index < parts * groups; index++)
            reduce_tile(e, &run, args, index);
#pragma omp for schedule(static) nowait
        for (int group = 0; group < groups; group++)
            merge_group(&run, group);
        restore_denormals(mode);
    }
}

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

static Tiling tiling_of(Box box) {
    Tiling tiling = {box, {1, 1, 1}};
    const int64_t wanted = box_points(box) / TILE_POINTS;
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

void cpu_launch(Engine *e, const CpuKernel *kernel, int tag, const void *args, Box box,
                Address result) {
    if (!engine_may_launch(e, kernel->name, tag, kernel->tags))
        return;
    const Tiling tiling = tiling_of(box);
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

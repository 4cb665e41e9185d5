/* Cuts a kernel's box into blocks, and launches it. */
#include "engine/cuda/gpu.h"

enum {
    BLOCK_SHIFT = 8,
    ROW_SHIFT = 6, /* two warps along a row, and so four rows that share their neighbours' lines */
    MAX_GRID_HEIGHT = 65535
};
_Static_assert(1 << BLOCK_SHIFT == GPU_BLOCK, "a block's threads are counted by shifts");

/* Chooses the block shape. Threads that the j and k axes cannot use are added to the i axis. */
static GpuLaunchBox launch_box_of(Box box) {
    GpuLaunchBox s = {0};
    int left = BLOCK_SHIFT;
    for (int axis = 0; axis < 3; axis++) {
        s.low[axis] = box.low[axis];
        s.length[axis] = (unsigned)box_length(box, axis);
        const int most = axis == 0 ? ROW_SHIFT : left;
        while (s.shift[axis] < most && 1U << s.shift[axis] < s.length[axis])
            s.shift[axis]++;
        left -= s.shift[axis];
    }
    s.shift[0] += left;
    return s;
}

static unsigned blocks_along(const GpuLaunchBox *s, int axis, unsigned most) {
    const unsigned wanted = (s->length[axis] + (1U << s->shift[axis]) - 1) >> s->shift[axis];
    const unsigned blocks = wanted < most ? wanted : most;
    return blocks > 0 ? blocks : 1;
}

/* A block takes consecutive planes, so a stencil finds the last plane's lines in the cache. */
static unsigned blocks_of_planes(GpuLaunchBox *s, unsigned most) {
    const unsigned wanted = blocks_along(s, 2, UINT32_MAX), rounds = (wanted - 1) / most + 1;
    s->planes = rounds << s->shift[2];
    return (wanted - 1) / rounds + 1;
}

static void start(Engine *e, const GpuKernel *kernel, int tag, dim3 grid, void **parameters) {
    const dim3 block = {GPU_BLOCK, 1, 1};
    GPU_TRY(e, kernel->name,
            cudaLaunchKernel(kernel->entry(tag), grid, block, parameters, 0, e->stream));
}

void gpu_map(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box) {
    if (!engine_may_launch(e, kernel->name, tag, kernel->tags) || box_points(box) == 0)
        return;
    GpuLaunchBox s = launch_box_of(box);
    const dim3 grid = {blocks_along(&s, 0, INT32_MAX), blocks_along(&s, 1, MAX_GRID_HEIGHT),
                       blocks_of_planes(&s, MAX_GRID_HEIGHT)};
    start(e, kernel, tag, grid, (void *[]){(void *)args, &s});
}

/* The grid depends on the box alone, and so does the order of combining. */
void gpu_reduce(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box,
                Scalar result) {
    if (!engine_may_launch(e, kernel->name, tag, kernel->tags))
        return;
    GpuLaunchBox s = launch_box_of(box);
    dim3 grid;
    grid.x = blocks_along(&s, 0, GPU_MAX_PARTIALS);
    grid.y = blocks_along(&s, 1, GPU_MAX_PARTIALS / grid.x);
    grid.z = blocks_of_planes(&s, GPU_MAX_PARTIALS / grid.x / grid.y);
    unsigned blocks = grid.x * grid.y * grid.z;
    Address *first_pass = blocks == 1 ? &result.address : &e->partials;
    start(e, kernel, tag, grid, (void *[]){(void *)args, &s, first_pass});
    if (blocks > 1)
        start(e, kernel, GPU_JOIN, (dim3){1, 1, 1},
              (void *[]){&result.address, &e->partials, &blocks});
}

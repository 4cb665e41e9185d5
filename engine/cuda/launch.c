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

/* Returns a launch of one block, or one with no entry if the kernel must not run. */
static GpuLaunch launch_of(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box) {
    const bool may_run = engine_may_launch(e, kernel->name, tag, kernel->tags);
    const void *entry = !may_run ? NULL : kernel->loaded ? kernel->loaded : kernel->entry(tag);
    return (GpuLaunch){kernel, entry, args, {1, 1, 1}, GPU_BLOCK, launch_box_of(box)};
}

void gpu_start(Engine *e, const GpuLaunch *l) {
    void *parameters[] = {(void *)l->args, (void *)&l->box};
    if (l->kernel->loaded)
        GPU_LIBRARY_CALL(e, cuLaunchKernel, l->kernel->loaded, l->grid.x, l->grid.y, l->grid.z,
                         l->threads, 1, 1, 0, e->stream, parameters, NULL);
    else
        GPU_TRY(e, l->kernel->name,
                cudaLaunchKernel(l->entry, l->grid, (dim3){l->threads, 1, 1}, parameters, 0,
                                 e->stream));
}

/* The runtime's graphs cannot hold a function that the driver has loaded. */
static void submit(Engine *e, const GpuLaunch *l) {
    if (l->entry && (l->kernel->loaded || !gpu_hold(e, l)))
        gpu_start(e, l);
}

void gpu_map(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box) {
    GpuLaunch l = launch_of(e, kernel, tag, args, box);
    l.grid = (dim3){blocks_along(&l.box, 0, INT32_MAX), blocks_along(&l.box, 1, MAX_GRID_HEIGHT),
                    blocks_of_planes(&l.box, MAX_GRID_HEIGHT)};
    if (box_points(box) > 0)
        submit(e, &l);
}

void gpu_stages(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box) {
    GpuLaunch l = launch_of(e, kernel, tag, args, box);
    l.threads = GPU_STAGED_BLOCK;
    if (box_points(box) > 0)
        submit(e, &l);
}

/* The grid depends on the box alone, and so does the order of combining. */
void gpu_reduce(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box,
                Scalar result) {
    GpuLaunch l = launch_of(e, kernel, tag, args, box);
    l.grid.x = blocks_along(&l.box, 0, GPU_MAX_PARTIALS);
    l.grid.y = blocks_along(&l.box, 1, GPU_MAX_PARTIALS / l.grid.x);
    l.grid.z = blocks_of_planes(&l.box, GPU_MAX_PARTIALS / l.grid.x / l.grid.y);
    l.box.result = result.address;
    l.box.partials = e->partials;
    l.box.arrivals = e->arrivals;
    submit(e, &l);
}

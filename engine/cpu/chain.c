/* Wavefront temporal blocking: a chain of launches advances through the layers of their box
 * together, so that each finds the previous one's output in the cache.
 *
 * The layers are split into slabs, which the threads share. Within a slab, each launch stops short
 * of both ends of the previous one. The gaps that this leaves between slabs, the seams, are
 * computed afterwards. */
#include "engine/cpu/cpu.h"

/* Thinner slabs would be mostly seam. */
enum { SLAB_LAYERS = 12, MAX_SLABS = CPU_MAX_TILES / SLAB_LAYERS };

typedef struct {
    int first, end;
} Layers;

/* A layer is all the tiles with the same index along `axis`. Heights are measured in points of the
 * first launch. */
typedef struct {
    const CpuChain *chain;
    int axis, slabs;
    Layers layers[MAX_SLABS][CHAIN_RUNS];
} Wavefront;

static int layer_count(const Wavefront *w, int run) {
    return w->chain->runs[run].tiling.parts[w->axis];
}

static int height_of(const Wavefront *w, int run, int layer) {
    const Tiling *tiling = &w->chain->runs[run].tiling;
    const bool is_coarse = tiling->box.high[w->axis] < w->chain->runs[0].tiling.box.high[w->axis];
    return tiling_cut(tiling, w->axis, layer) * (is_coarse ? 2 : 1);
}

/* The layers of launch `run` that depend only on the layers `done` of the previous launch. */
static Layers layers_within(const Wavefront *w, int run, Layers done) {
    Layers ready = {0, layer_count(w, run)};
    while (done.first > 0 && ready.first < ready.end &&
           height_of(w, run, ready.first) <= height_of(w, run - 1, done.first))
        ready.first++;
    while (done.end < layer_count(w, run - 1) && ready.first < ready.end &&
           height_of(w, run, ready.end) >= height_of(w, run - 1, done.end))
        ready.end--;
    return ready;
}

/* Divides the layers into slabs. Returns false if some thread would have no slab, or two seams
 * would meet. */
static bool plan(Wavefront *w, int threads) {
    w->axis = box_length(w->chain->runs[0].tiling.box, 2) > 1 ? 2 : 1;
    const int layers = layer_count(w, 0);
    w->slabs = int_min(2 * threads, layers / SLAB_LAYERS) / threads * threads;
    for (int slab = 0; slab < w->slabs; slab++) {
        Layers *own = w->layers[slab];
        own[0] = (Layers){layers * slab / w->slabs, layers * (slab + 1) / w->slabs};
        for (int run = 1; run < w->chain->count; run++) {
            own[run] = layers_within(w, run, own[run - 1]);
            if (own[run].end - own[run].first < 2)
                return false;
        }
    }
    return w->slabs > 0;
}

static void run_layer(const Wavefront *w, int run, int layer) {
    const CpuRun *launch = &w->chain->runs[run];
    const int tiles = tiling_count(&launch->tiling) / layer_count(w, run);
    for (int tile = 0; tile < tiles; tile++)
        cpu_run_tile(launch, layer * tiles + tile);
}

static void run_slab(const void *context, int slab) {
    const Wavefront *w = context;
    Layers left[CHAIN_RUNS];
    memcpy(left, w->layers[slab], sizeof left);
    while (left[0].first < left[0].end) {
        run_layer(w, 0, left[0].first++);
        for (int run = 1; run < w->chain->count; run++) {
            const Layers before = left[run - 1];
            while (left[run].first < left[run].end &&
                   (before.first == before.end ||
                    height_of(w, run, left[run].first + 1) < height_of(w, run - 1, before.first)))
                run_layer(w, run, left[run].first++);
        }
    }
}

static void run_seam(const void *context, int below) {
    const Wavefront *w = context;
    for (int run = 1; run < w->chain->count; run++)
        for (int layer = w->layers[below][run].end; layer < w->layers[below + 1][run].first;
             layer++)
            run_layer(w, run, layer);
}

void cpu_chain_run(Engine *e) {
    CpuChain *chain = &e->chain;
    if (chain->count == 0)
        return;
    Wavefront w = {.chain = chain};
    if (plan(&w, e->threads)) {
        team_run(e->team, w.slabs, run_slab, &w);
        team_run(e->team, w.slabs - 1, run_seam, &w);
    } else {
        for (const CpuRun *run = chain->runs; run < chain->runs + chain->count; run++)
            team_run(e->team, tiling_count(&run->tiling), cpu_run_tile, run);
    }
    chain->count = 0;
}

bool cpu_chain_enqueue(Engine *e, const CpuRun *run) {
    CpuChain *chain = &e->chain;
    const bool fits = chain->is_open && run->call.bytes <= CHAIN_ARGS_BYTES;
    if (!fits || chain->count == CHAIN_RUNS)
        cpu_chain_run(e);
    if (!fits)
        return false;
    chain->runs[chain->count] = *run;
    chain->runs[chain->count].call.args = chain->args[chain->count];
    memcpy(chain->args[chain->count++], run->call.args, run->call.bytes);
    return true;
}

void engine_chain(Engine *e) {
    engine_finish_exchange(e);
    e->chain.is_open = true;
}

void engine_unchain(Engine *e) {
    cpu_chain_run(e);
    e->chain.is_open = false;
}

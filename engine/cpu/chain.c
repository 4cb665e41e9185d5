/* Wavefront temporal blocking: a chain of launches advances through the layers of their box
 * together, so that each finds the previous one's output in the cache.
 *
 * The layers are split into slabs, which the threads share. Within a slab, each launch stops short
 * of both ends of the previous one. The gaps that this leaves between slabs, the seams, are
 * computed afterwards. One seam joins the last slab to the first, as a periodic box needs. */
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
    bool is_backward;
    int axis, slabs;
    Layers layers[MAX_SLABS][CHAIN_RUNS];
} Wavefront;

static int layer_count(const Wavefront *w, int run) {
    return w->chain->runs[run].tiling.parts[w->axis];
}

static int height_of(const Wavefront *w, int run, int layer) {
    const Tiling *tiling = &w->chain->runs[run].tiling;
    const bool is_coarse =
        tiling->box.high[w->axis] + 2 < w->chain->runs[0].tiling.box.high[w->axis];
    return tiling_cut(tiling, w->axis, layer) * (is_coarse ? 2 : 1);
}

/* The layers of launch `run` that depend only on the layers `done` of the previous launch. */
static Layers layers_within(const Wavefront *w, int run, Layers done) {
    Layers ready = {0, layer_count(w, run)};
    while (ready.first < ready.end &&
           height_of(w, run, ready.first) <= height_of(w, run - 1, done.first))
        ready.first++;
    while (ready.first < ready.end &&
           height_of(w, run, ready.end) >= height_of(w, run - 1, done.end))
        ready.end--;
    return ready;
}

/* Divides the layers into slabs. Returns false if some thread would have no slab, two seams
 * would meet, or a layer's tiles are not consecutive. */
static bool plan(Wavefront *w, int threads) {
    w->axis = box_length(w->chain->runs[0].tiling.box, 2) > 1 ? 2 : 1;
    for (int run = 0; run < w->chain->count; run++)
        if (w->axis == 1 && w->chain->runs[run].tiling.parts[2] > 1)
            return false;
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

/* Whether a launch may take its next layer, if `before` is what the previous one has left. */
static bool is_ready(const Wavefront *w, int run, Layers left, Layers before) {
    if (left.first == left.end || before.first == before.end)
        return left.first < left.end;
    return w->is_backward ? height_of(w, run, left.end - 1) > height_of(w, run - 1, before.end)
                          : height_of(w, run, left.first + 1) < height_of(w, run - 1, before.first);
}

static void run_next_layer(const Wavefront *w, int run, Layers *left) {
    run_layer(w, run, w->is_backward ? --left->end : left->first++);
}

static void run_slab(const void *context, int slab) {
    const Wavefront *w = context;
    Layers left[CHAIN_RUNS];
    memcpy(left, w->layers[slab], sizeof left);
    while (left[0].first < left[0].end) {
        run_next_layer(w, 0, &left[0]);
        for (int run = 1; run < w->chain->count; run++)
            while (is_ready(w, run, left[run], left[run - 1]))
                run_next_layer(w, run, &left[run]);
    }
}

static void run_seam(const void *context, int below) {
    const Wavefront *w = context;
    const int above = (below + 1) % w->slabs;
    for (int run = 1; run < w->chain->count; run++) {
        const int count = layer_count(w, run),
                  end = w->layers[above][run].first + (above == 0) * count;
        for (int layer = w->layers[below][run].end; layer < end; layer++)
            run_layer(w, run, layer % count);
    }
}

void cpu_chain_run(Engine *e) {
    CpuChain *chain = &e->chain;
    if (chain->count == 0)
        return;
    cpu_choose_direction(e, chain->runs[0].tiling.box);
    Wavefront w = {chain, .is_backward = team_is_backward(e->team)};
    if (chain->count > 1 && plan(&w, e->threads)) {
        team_run(e->team, w.slabs, run_slab, &w);
        team_run(e->team, w.slabs, run_seam, &w);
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

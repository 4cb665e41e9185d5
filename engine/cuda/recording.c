/* While a recording plays, launches are held until another call needs the stream. A run of kernels
 * that has been seen before then starts as one CUDA graph, in which only the nodes whose arguments
 * have changed are updated. */
#include "engine/recording.h"

#include <stdlib.h>

#include "engine/cuda/gpu.h"

enum { SHORTEST_RUN = 4, LONGEST_RUN = 96, GRAPHS = 32, ARGS_BYTES = 1024 };

/* A launch with its own copy of the arguments. */
typedef struct {
    GpuLaunch launch;
    _Alignas(16) char args[ARGS_BYTES];
} HeldLaunch;

typedef struct {
    HeldLaunch held; /* as the instance has it */
    cudaGraphNode_t node;
} Node;

typedef struct {
    const void *entries[LONGEST_RUN];
    int count;
    int64_t last_use;
    Node *nodes; /* from the second use on, like the two below */
    cudaGraph_t graph;
    cudaGraphExec_t instance;
} Run;

struct RecordingPlan {
    HeldLaunch held[LONGEST_RUN];
    int count;
    Run runs[GRAPHS];
    int64_t uses;
};

static void forget(Engine *e, Run *run) {
    if (run->instance) {
        gpu_drain(e);
        GPU_RELEASE(e, cudaGraphExecDestroy, run->instance);
    }
    if (run->graph)
        GPU_RELEASE(e, cudaGraphDestroy, run->graph);
    free(run->nodes);
    *run = (Run){0};
}

static void release_plan(Engine *e, void *object) {
    struct RecordingPlan *plan = object;
    for (int n = 0; n < GRAPHS; n++)
        forget(e, &plan->runs[n]);
}

Recording pool_recording(Engine *e, Pool *pool, RecordedWork *work) {
    return (Recording){work, pool_host(e, pool, sizeof(struct RecordingPlan), release_plan)};
}

/* A recording within another is part of that one. */
void recording_play(Engine *e, Recording recording, const void *self) {
    struct RecordingPlan *outer = e->recording;
    e->recording = outer ? outer : recording.plan;
    recording.work(e, self);
    if (!outer)
        gpu_flush(e);
    e->recording = outer;
}

static void hold(HeldLaunch *held, const GpuLaunch *launch) {
    held->launch = *launch;
    held->launch.args = memcpy(held->args, launch->args, (size_t)launch->kernel->args_bytes);
}

/* On several ranks a launch starts at once, so that it runs while the host waits for messages. */
bool gpu_hold(Engine *e, const GpuLaunch *launch) {
    struct RecordingPlan *plan = e->recording;
    if (!plan || e->state.communicator || launch->kernel->args_bytes > ARGS_BYTES)
        return false;
    hold(&plan->held[plan->count++], launch);
    if (plan->count == LONGEST_RUN)
        gpu_flush(e);
    return true;
}

/* Returns the run of the same kernels. If there is none, the least recently used makes way for it,
 * and the result is NULL. */
static Run *recall(Engine *e, struct RecordingPlan *plan, int count) {
    Run wanted = {.count = count, .last_use = ++plan->uses}, *oldest = plan->runs;
    for (int n = 0; n < count; n++)
        wanted.entries[n] = plan->held[n].launch.entry;
    for (Run *run = plan->runs; run < plan->runs + GRAPHS; run++) {
        if (run->count == count && !memcmp(run->entries, wanted.entries, sizeof run->entries)) {
            run->last_use = wanted.last_use;
            return run;
        }
        oldest = run->last_use < oldest->last_use ? run : oldest;
    }
    forget(e, oldest);
    *oldest = wanted;
    return NULL;
}

/* The block follows from the kernel, and the grid from the box. */
static bool is_same(const GpuLaunch *x, const GpuLaunch *y) {
    return !memcmp(&x->box, &y->box, sizeof x->box) &&
           !memcmp(x->args, y->args, (size_t)x->kernel->args_bytes);
}

/* Adds node n to the graph, after the one before; or updates it in the instance. */
static void set_node(Engine *e, Run *run, int n, const GpuLaunch *l) {
    Node *node = &run->nodes[n];
    const struct cudaKernelNodeParams parameters = {
        .func = (void *)l->entry,
        .gridDim = l->grid,
        .blockDim = {l->threads, 1, 1},
        .kernelParams = (void *[]){(void *)l->args, (void *)&l->box}};
    if (run->instance)
        GPU_TRY(e, l->kernel->name,
                cudaGraphExecKernelNodeSetParams(run->instance, node->node, &parameters));
    else
        GPU_TRY(e, l->kernel->name,
                cudaGraphAddKernelNode(&node->node, run->graph, n > 0 ? &node[-1].node : NULL,
                                       n > 0, &parameters));
    hold(&node->held, l);
}

static void start_as_graph(Engine *e, Run *run, const HeldLaunch *held) {
    if (!run->nodes) {
        run->nodes = error_calloc(&e->state.error, run->count, sizeof *run->nodes);
        GPU_CALL(e, cudaGraphCreate, &run->graph, 0);
    }
    for (int n = 0; n < run->count && engine_ok(e); n++)
        if (!run->instance || !is_same(&run->nodes[n].held.launch, &held[n].launch))
            set_node(e, run, n, &held[n].launch);
    if (!run->instance)
        GPU_CALL(e, cudaGraphInstantiate, &run->instance, run->graph, 0);
    GPU_CALL(e, cudaGraphLaunch, run->instance, e->stream);
}

void gpu_flush(Engine *e) {
    struct RecordingPlan *plan = e->recording;
    const int count = plan ? plan->count : 0;
    if (count == 0)
        return;
    plan->count = 0; /* first, since each call below comes back here */
    Run *run = count >= SHORTEST_RUN ? recall(e, plan, count) : NULL;
    if (run)
        start_as_graph(e, run, plan->held);
    for (int n = 0; !run && n < count; n++)
        gpu_start(e, &plan->held[n].launch);
}

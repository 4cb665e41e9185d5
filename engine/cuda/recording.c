/* A recording is a CUDA graph, captured from the stream. */
#include "engine/recording.h"

#include "engine/cuda/gpu.h"

struct RecordingPlan {
    cudaGraphExec_t graph;
};

static void release_plan(Engine *e, void *object) {
    const struct RecordingPlan *plan = object;
    gpu_drain(e);
    if (plan->graph)
        GPU_RELEASE(e, cudaGraphExecDestroy, plan->graph);
}

Recording pool_recording(Engine *e, Pool *pool, RecordedWork *work, const void *self) {
    const Recording recording = {work, pool_host(e, pool, sizeof *recording.plan, release_plan)};
    if (!GPU_CALL(e, cudaStreamBeginCapture, e->stream, cudaStreamCaptureModeThreadLocal))
        return recording;
    work(e, self);
    cudaGraph_t graph = NULL; /* the capture must end even if the work failed */
    GPU_ALWAYS(e, "cudaStreamEndCapture", cudaStreamEndCapture(e->stream, &graph));
    GPU_CALL(e, cudaGraphInstantiate, &recording.plan->graph, graph, 0);
    if (graph)
        GPU_RELEASE(e, cudaGraphDestroy, graph);
    return recording;
}

void recording_play(Engine *e, Recording recording, const void *self) {
    (void)self;
    GPU_CALL(e, cudaGraphLaunch, recording.plan->graph, e->stream);
}

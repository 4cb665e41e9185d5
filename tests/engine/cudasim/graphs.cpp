/* Graphs of kernels. A launch takes the nodes as they are then, in an order that keeps only to
 * their dependencies. */
#include <algorithm>
#include <vector>

#include "tests/engine/cudasim/sim.h"

struct CUgraphNode_st {
    cudaGraph_t graph;
    size_t index;
    size_t depth; /* the longest chain of nodes before it */
    const void *kernel;
    Work work;
};

struct CUgraph_st {
    std::deque<CUgraphNode_st> nodes;
};

struct CUgraphExec_st {
    cudaGraph_t graph;
    std::vector<CUgraphNode_st> nodes;
};

static Work work_of(const cudaKernelNodeParams *p) {
    REQUIRE(!p->extra, "that launch is not simulated");
    return sim::kernel_work(p->func, p->gridDim, p->blockDim, p->kernelParams, p->sharedMemBytes);
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    RUNTIME_CALL;
    REQUIRE(flags == 0, "the flags must be 0");
    *graph = sim::create(CUgraph_st{});
    return cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *before, size_t count,
                                   const cudaKernelNodeParams *parameters) {
    RUNTIME_CALL;
    size_t depth = 0;
    for (size_t n = 0; n < count; n++) {
        REQUIRE(before[n]->graph == graph, "a dependency is in another graph");
        depth = std::max(depth, before[n]->depth + 1);
    }
    graph->nodes.push_back(
        {graph, graph->nodes.size(), depth, parameters->func, work_of(parameters)});
    *node = &graph->nodes.back();
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *made, cudaGraph_t graph, unsigned long long) {
    RUNTIME_CALL;
    sim::counts.graphs++;
    *made = sim::create(CUgraphExec_st{graph, {graph->nodes.begin(), graph->nodes.end()}});
    return cudaSuccess;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *parameters) {
    RUNTIME_CALL;
    REQUIRE(node->graph == instance->graph, "the node is not of the instance's graph");
    REQUIRE(node->kernel == parameters->func, "a change of kernel is not simulated");
    instance->nodes.at(node->index).work = work_of(parameters);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
    RUNTIME_CALL;
    std::vector<CUgraphNode_st> nodes(instance->nodes.rbegin(), instance->nodes.rend());
    std::stable_sort(nodes.begin(), nodes.end(),
                     [](const auto &x, const auto &y) { return x.depth < y.depth; });
    for (const CUgraphNode_st &node : nodes)
        sim::enqueue(stream, node.work);
    sim::counts.launches++;
    sim::counts.kernels += static_cast<long>(nodes.size());
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    RELEASE(cudaError_t, cudaErrorUnknown, graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
    RELEASE(cudaError_t, cudaErrorUnknown, graph);
}

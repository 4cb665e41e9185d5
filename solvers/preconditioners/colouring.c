#include "solvers/preconditioners/colouring.h"

#include "solvers/host_sparse.h"
#include "solvers/transfer.h"

typedef struct {
    const WispMatrix *A;
    Distribution rows;
    int length;
} Blocks;

static void coupled_blocks(const void *context, int64_t block, SparseRow *row) {
    const Blocks *b = context;
    const int64_t first = block * b->length;
    const int64_t end = first + b->length < b->rows.count ? first + b->length : b->rows.count;
    const int32_t *starts = b->A->starts + b->rows.first;
    for (int32_t n = starts[first]; n < starts[end]; n++) {
        const int64_t j = b->A->columns[n] - b->rows.first;
        if ((j < first || j >= end) && j >= 0 && j < b->rows.count)
            row_add_real(row, (int32_t)j / b->length, 1);
    }
}

/* Gives each vertex of an undirected graph the least colour that no earlier neighbour has. */
static int colour_greedily(const WispMatrix *graph, int32_t *colour, int32_t *taken_by) {
    int colours = 0;
    for (int32_t v = 0; v < graph->rows; v++) {
        for (int32_t n = graph->starts[v]; n < graph->starts[v + 1] && graph->columns[n] < v; n++)
            taken_by[colour[graph->columns[n]]] = v + 1;
        while (taken_by[colour[v]] == v + 1)
            colour[v]++;
        colours = int_max(colours, colour[v] + 1);
    }
    return colours;
}

Colouring pool_colouring(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows,
                         int length) {
    Colouring c = {length, .blocks = (int)((rows.count + length - 1) / length)};
    c.order = pool_indices(e, pool, c.blocks);
    c.starts = pool_indices(e, pool, c.blocks + 2);
    Pool scratch = {0};
    const WispMatrix *graph = pool_rows(e, &scratch, c.blocks, c.blocks, false, coupled_blocks,
                                        &(Blocks){A, rows, length});
    graph = pool_sum(e, &scratch, graph, 1, pool_adjoint(e, &scratch, graph));
    int32_t *colour = pool_indices(e, &scratch, c.blocks);
    int32_t *taken_by = pool_indices(e, &scratch, c.blocks);
    if (engine_ok(e)) {
        c.colours = colour_greedily(graph, colour, taken_by);
        for (int b = 0; b < c.blocks; b++)
            c.starts[colour[b] + 2]++;
        for (int k = 2; k <= c.colours; k++)
            c.starts[k] += c.starts[k - 1];
        for (int b = 0; b < c.blocks; b++)
            c.order[c.starts[colour[b] + 1]++] = b;
    }
    pool_free(e, &scratch);
    return c;
}

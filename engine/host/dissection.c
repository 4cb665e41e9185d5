#include "engine/host/dissection.h"

#include <metis.h>
#include <signal.h>
#include <stdlib.h>

typedef struct {
    idx_t vertices, *starts, *neighbours;
} Graph;

/* A counting sort of both directions of each edge. While it fills, starts[v + 1] is the next free
 * slot of vertex v. */
static void list_neighbours(const Graph *g, int64_t edges, const int *rows, const int *cols) {
    for (int64_t k = 0; k < edges; k++)
        if (rows[k] != cols[k]) {
            g->starts[rows[k] + 1]++;
            g->starts[cols[k] + 1]++;
        }
    for (idx_t v = 2; v <= g->vertices; v++)
        g->starts[v] += g->starts[v - 1];
    for (int64_t k = 0; k < edges; k++)
        if (rows[k] != cols[k]) {
            g->neighbours[g->starts[rows[k]]++] = cols[k] - 1;
            g->neighbours[g->starts[cols[k]]++] = rows[k] - 1;
        }
}

static void drop_repeats(const Graph *g, idx_t *last_seen_by) {
    idx_t kept = 0;
    for (idx_t v = 0, k = 0; v < g->vertices; g->starts[++v] = kept)
        for (; k < g->starts[v + 1]; k++)
            if (last_seen_by[g->neighbours[k]] != v + 1) {
                last_seen_by[g->neighbours[k]] = v + 1;
                g->neighbours[kept++] = g->neighbours[k];
            }
}

/* METIS seeds the program's rand, and restores two signal handlers without their flags. */
static bool call_metis(Graph *g, idx_t *order, idx_t *places) {
    struct sigaction on_term, on_abort;
    sigaction(SIGTERM, NULL, &on_term);
    sigaction(SIGABRT, NULL, &on_abort);
    static int32_t own_state[32];
    char *programs_state = initstate(1, (char *)own_state, sizeof own_state);
    const int status =
        METIS_NodeND(&g->vertices, g->starts, g->neighbours, NULL, NULL, order, places);
    setstate(programs_state);
    sigaction(SIGTERM, &on_term, NULL);
    sigaction(SIGABRT, &on_abort, NULL);
    return status == METIS_OK;
}

int *dissection_order(int vertices, int64_t edges, const int *rows, const int *cols,
                      WispError *error) {
    Graph g = {vertices, error_calloc(error, vertices + (int64_t)2, sizeof(idx_t)),
               error_calloc(error, 2 * edges + 1, sizeof(idx_t))};
    idx_t *work = error_calloc(error, 2 * (int64_t)vertices, sizeof *work);
    int *places = error_calloc(error, vertices, sizeof *places);
    if (g.starts && g.neighbours && work && places) {
        list_neighbours(&g, edges, rows, cols);
        drop_repeats(&g, work);
        if (!call_metis(&g, work, work + vertices))
            error_set(error, WISP_FAILED, "METIS ran out of memory, or was stopped by a signal");
        for (int v = 0; v < vertices; v++)
            places[v] = (int)work[vertices + v] + 1;
    }
    free(g.starts);
    free(g.neighbours);
    free(work);
    if (error->status == WISP_OK)
        return places;
    free(places);
    return NULL;
}

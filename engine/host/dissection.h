/* A fill-reducing ordering by nested dissection, from METIS. */
#ifndef WISP_ENGINE_HOST_DISSECTION_H
#define WISP_ENGINE_HOST_DISSECTION_H

#include "base/error.h"

/* Orders the graph with an edge from each rows[k] to cols[k]. Returns the place of each vertex,
 * which the caller frees, or NULL. Vertices and places count from 1. Calls must take turns. */
int *dissection_order(int vertices, int64_t edges, const int *rows, const int *cols,
                      WispError *error);

#endif

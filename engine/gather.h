/* Moves some rows of a distributed array to and from the host of rank 0, as for a file. */
#ifndef WISP_ENGINE_GATHER_H
#define WISP_ENGINE_GATHER_H

#include "engine/halo.h"

/* An array that is laid out as a grid says. */
typedef struct {
    Grid grid;
    Array storage;
    int64_t origin; /* the element that grid_index calls 0 */
} GridArray;

/* Both are collective. `rows` lie in one plane, and may include ghost cells. On rank 0, `values`
 * has their elements one after another. Scattering spoils the halo beside those rows. */
void rows_gather(Engine *e, const GridArray *from, Box rows, void *values);
void rows_scatter(Engine *e, const GridArray *to, Box rows, void *values);

#endif

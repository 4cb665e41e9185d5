/* Points that may be anywhere in a distributed grid, such as particles. Each is stored by one rank,
 * whatever its position. To be moved by a field, it visits the rank whose block it is in.
 *
 *     for (Visitors v = visitors_of(e, &grid, position, spare, count); visitors_next(&v);)
 *         LAUNCH(e, name, box_of(v.count, 1, 1), … v.position …);
 *
 * The loop is collective. Afterwards the arrays hold the positions that the kernels left. If the
 * grid is not distributed, the kernels get the arrays themselves, in one round. */
#ifndef WISP_ENGINE_VISITORS_H
#define WISP_ENGINE_VISITORS_H

#include "engine/halo.h"

typedef struct {
    int count;         /* of the visitors in this round */
    Array position[3]; /* theirs, in cells */
    Array spare[3];    /* room for a copy of those */

    Engine *e;
    const Grid *grid;
    Array home[3];
    int total, first, batch; /* this rank's own points, and those of them that are away */
    int rounds;
    struct Trip *trip;
    Pool pool;
} Visitors;

/* For the first `count` points of the arrays. One whose x is NaN stays at home. */
Visitors visitors_of(Engine *e, const Grid *g, const Array position[3], const Array spare[3],
                     int count);
/* Sends the last round's visitors home, and fetches the next. Returns false when none is left. */
bool visitors_next(Visitors *v);

#endif

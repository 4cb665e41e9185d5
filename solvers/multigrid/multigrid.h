/* A weighted Laplacian as an operator, and one multigrid V-cycle as its approximate inverse. */
#ifndef WISP_SOLVERS_MULTIGRID_MULTIGRID_H
#define WISP_SOLVERS_MULTIGRID_MULTIGRID_H

#include "engine/recording.h"
#include "solvers/multigrid/laplacian.h"
#include "solvers/operator.h"

typedef struct {
    Laplacian A;
    View inverse_diagonal; /* if the weights are stored */
    View x, b;             /* below the finest level, where they are the caller's */
    View work;
    bool has_partial_cells; /* whether an odd count has cut some cells short */
} MultigridLevel;

/* Each level halves the one before, rounding up, until one cell is left. */
typedef struct {
    int count;
    MultigridLevel levels[32];
    Recording coarse_cycle; /* below the finest level, where launches cost more than their work */
} Multigrid;

void multigrid_init(Engine *e, Pool *pool, Multigrid *mg, const Laplacian *A);

/* The same with the caller's scratch as levels[0].work, which the caller may exchange at any time.
 */
void multigrid_init_in(Engine *e, Pool *pool, Multigrid *mg, const Laplacian *A, View work);

/* The Reals that multigrid_init takes for a grid, beside A's own. */
double multigrid_storage(const int64_t cells[3], int dimensions, bool stored);

/* Changes A's `cut`. */
void multigrid_cut(Multigrid *mg, Box cut);

/* Derives the coarse levels again, after A's stored weights have changed. */
void multigrid_update(Engine *e, const Multigrid *mg);

/* Fills a field's ghosts on A's periodic axes. */
void laplacian_wrap(Engine *e, const Laplacian *A, View field);

/* Both take fields whose ghost cells hold zero on the open sides and any finite number on the
 * closed ones, and leave them so. The same goes for the scratch. */
Operator multigrid_laplacian(const Multigrid *mg);
Operator multigrid_preconditioner(const Multigrid *mg);

#endif

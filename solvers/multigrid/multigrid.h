/* Geometric multigrid: the weighted Laplacian as an operator, and one V-cycle as its
 * preconditioner. */
#ifndef WISP_SOLVERS_MULTIGRID_MULTIGRID_H
#define WISP_SOLVERS_MULTIGRID_MULTIGRID_H

#include "solvers/multigrid/laplacian.h"
#include "solvers/operator.h"

typedef struct {
    Laplacian A;
    View inverse_diagonal; /* if the weights are stored */
    View x, b;             /* on coarse levels only; the finest uses the caller's */
    View work;
    bool has_partial_cells; /* whether an odd cell count has left some cells smaller */
    /* Of a coarse level: the cells that each rank restricts to, even if all ranks then solve the
     * whole of it; and whether their children are exactly that rank's block of the finer level. */
    Grid shares;
    bool nests;
} MultigridLevel;

/* Each level halves the one before, rounding up, until one cell is left. The grid may be
 * distributed, if its `periodic` bits are the Laplacian's; the small levels are then gathered. */
typedef struct {
    int count;
    MultigridLevel levels[32];

    /* On an engine with latency, the levels from this one on take one launch, which follows a table
     * of their passes. */
    int first_small;
    Array small_passes;
    int small_points; /* the most that such a pass has */
} Multigrid;

void multigrid_init(Engine *e, Pool *pool, Multigrid *mg, const Laplacian *A);

/* The same, but with no scratch field of the finest level: call multigrid_adopt before each solve.
 */
void multigrid_init_without_scratch(Engine *e, Pool *pool, Multigrid *mg, const Laplacian *A);

/* The number of Reals that multigrid_init allocates for a grid, not counting A's weights. */
double multigrid_storage(const int64_t cells[3], int dimensions, bool stored);

/* Derives the diagonals and the coarse levels again, after A's stored weights have changed. `cut`
 * is the Laplacian's new box. */
void multigrid_update(Engine *e, Multigrid *mg, Box cut);

/* Fills a field's ghosts on A's periodic axes, and as much of its halo as A reads. */
void laplacian_wrap(Engine *e, const Laplacian *A, View field);

/* Takes `work` as the scratch field, and gives it and three vectors of the caller's the ghost
 * cells that the operators below need. All four may hold any finite numbers. */
void multigrid_adopt(Engine *e, Multigrid *mg, View work, const View vectors[3]);

/* Coarse levels miss thin walls, so a V-cycle leaves most of its residual beside them. This takes
 * more Jacobi sweeps there, and updates x and its residual r. It overwrites `spare`. All three are
 * as the operators' fields. Returns whether it has changed them. */
bool multigrid_smooth_cut(Engine *e, const Multigrid *mg, View x, View r, View spare);

/* Both operators take fields whose ghost cells hold zero on Dirichlet boundaries and any finite
 * number on Neumann ones, and keep them so. The scratch field must meet the same condition. */
Operator multigrid_laplacian(const Multigrid *mg);
Operator multigrid_preconditioner(const Multigrid *mg);

#endif

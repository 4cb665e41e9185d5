/* Multivectors: the columns of a tall matrix whose rows are distributed, as in a Krylov basis. Each
 * rank has its own rows in a Matrix, which here may have none. The small matrices of coefficients
 * are whole on every rank, with the same bits. */
#ifndef WISP_ENGINE_MULTIVECTOR_H
#define WISP_ENGINE_MULTIVECTOR_H

#include "engine/matrix.h"

/* Allocates zeros of `size` bytes each. */
Matrix pool_multivector(Engine *e, Pool *pool, Distribution d, int64_t cols, int64_t size);

/* Views of one column, of the first `cols`, and of `cols` from `first` on. */
Array multivector_column(Engine *e, Matrix X, int64_t col);
Matrix multivector_head(Engine *e, Matrix X, int64_t cols);
Matrix multivector_part(Engine *e, Matrix X, int64_t first, int64_t cols);

/* H = XᴴY, for an H with no gaps between its columns. */
void multivector_inner(Engine *e, Distribution d, Matrix H, Matrix X, Matrix Y);

/* Y = α X H + β Y. No rank needs another for it. */
void multivector_combine(Engine *e, Matrix Y, Number alpha, Matrix X, Matrix H, Number beta);

#endif

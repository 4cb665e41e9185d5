/* The Householder QR of a multivector, by TSQR: each rank factors its own rows, and then the stack
 * of all ranks' triangles. It is as stable as one Householder QR, and gives a full basis even if
 * the columns are dependent. Demmel, Grigori, Hoemmen and Langou, SIAM J. Sci. Comput. 34 (2012).
 */
#ifndef WISP_ENGINE_TALL_QR_H
#define WISP_ENGINE_TALL_QR_H

#include "engine/factors.h"

typedef struct {
    Distribution rows;
    Array reflectors; /* of this rank's rows */
    Matrix identity;
    struct QrStack *stack; /* NULL if the rows are local */
} TallQr;

/* For multivectors of `cols` columns, and at least that many rows in all. */
TallQr pool_tall_qr(Engine *e, Pool *pool, Distribution rows, int64_t cols, int64_t size);

/* Both factor Z = Q R, and overwrite Z. The first gives the orthonormal columns Q. The second gives
 * every rank R in the upper triangle of a square matrix. */
void tall_qr_basis(Engine *e, const TallQr *qr, Matrix Q, Matrix Z);
void tall_qr_triangle(Engine *e, const TallQr *qr, Matrix R, Matrix Z);

/* For a square multivector: Q = I. */
void tall_qr_identity(Engine *e, const TallQr *qr, Matrix Q);

#endif

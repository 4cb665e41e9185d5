/* Each point of a launch takes a strip of rows, which stays in the cache while it serves all the
 * columns of B. */
#include "engine/cpu/skinny.h"

#include "engine/binding.h"
#include "engine/kernel.h"

enum { STRIP = 1024, LEAST_ROWS = 4 * STRIP, MOST_COLUMNS = 256, MOST_SIDES = 48 };
enum { GROUP = 4 }; /* columns of B whose sums are in registers together */

typedef Real Lanes __attribute__((vector_size(32), aligned(sizeof(Real)), may_alias));
enum { LANES = sizeof(Lanes) / sizeof(Real) };

typedef struct {
    Real *values;
    int64_t stride;
} Columns;

typedef struct {
    Columns A, B, C;
    int rows, cols, sides; /* A is rows × cols, and B has `sides` columns */
    Real alpha, beta;
} SkinnyArgs;

#define UNROLLED _Pragma("GCC unroll 4")
#define FOR_GROUP(k, count) UNROLLED for (int k = 0; k < (count); k++)

/* Calls the function with `width` as a constant, its last argument. */
#define WITH_WIDTH(width, function, ...)       \
    ((width) == 1   ? function(__VA_ARGS__, 1) \
     : (width) == 2 ? function(__VA_ARGS__, 2) \
     : (width) == 3 ? function(__VA_ARGS__, 3) \
                    : function(__VA_ARGS__, GROUP))

INLINE Columns columns_from(Columns X, int64_t row, int64_t col) {
    return (Columns){X.values + row + col * X.stride, X.stride};
}

/* The dot products of two columns, which may be the same, with `width` columns of B. */
INLINE void dot_pair(Columns to, const Real *const x[2], int second, Columns B, int length,
                     int width) {
    Lanes sums[2][GROUP] = {{{0}}};
    const int whole = length / LANES * LANES;
    for (int i = 0; i < whole; i += LANES)
        FOR_GROUP(k, width) {
            const Lanes b = *(const Lanes *)(B.values + i + k * B.stride);
            sums[0][k] += *(const Lanes *)(x[0] + i) * b;
            sums[1][k] += *(const Lanes *)(x[1] + i) * b;
        }
    FOR_GROUP(k, width)
    FOR_GROUP(j, 2) {
        Real sum = 0;
        for (int lane = 0; lane < LANES; lane++)
            sum += sums[j][k][lane];
        for (int i = whole; i < length; i++)
            sum += x[j][i] * B.values[i + k * B.stride];
        to.values[j * second + k * to.stride] = sum;
    }
}

/* The strip's share of AᵀB goes to its own columns of C. */
KERNEL_BRANCHING(skinny_inner, SkinnyArgs, NO_TAG) {
    const int first = at.j * STRIP, length = int_min(STRIP, a->rows - first);
    for (int k = 0; k < a->sides; k += GROUP)
        for (int j = 0; j < a->cols; j += 2) {
            const int second = j + 1 < a->cols;
            const Real *const x[] = {columns_from(a->A, first, j).values,
                                     columns_from(a->A, first, j + second).values};
            WITH_WIDTH(a->sides - k, dot_pair, columns_from(a->C, j, (int64_t)at.j * a->sides + k),
                       x, second, columns_from(a->B, first, k), length);
        }
}

/* C += X F, for `depth` columns of X and `width` of C. */
INLINE void add_combinations(Columns C, Columns X, Real factors[GROUP][GROUP], int length,
                             int depth, int width) {
    Real f[GROUP][GROUP];
    memcpy(f, factors, sizeof f);
    CPU_INDEPENDENT
    for (int i = 0; i < length; i++) {
        Real x[GROUP];
        FOR_GROUP(j, depth)
        x[j] = X.values[i + j * X.stride];
        FOR_GROUP(k, width) {
            Real sum = C.values[i + k * C.stride];
            FOR_GROUP(j, depth)
            sum += x[j] * f[k][j];
            C.values[i + k * C.stride] = sum;
        }
    }
}

INLINE void combine_group(const SkinnyArgs *a, int first, int length, int side, int width) {
    const Columns C = columns_from(a->C, first, side);
    for (int k = 0; a->beta != 1 && k < width; k++)
        for (int i = 0; i < length; i++)
            C.values[i + k * C.stride] = a->beta == 0 ? 0 : a->beta * C.values[i + k * C.stride];
    for (int j = 0, depth; j < a->cols; j += depth) {
        depth = a->cols - j < GROUP ? 1 : GROUP;
        Real factors[GROUP][GROUP] = {{0}};
        for (int k = 0; k < width; k++)
            for (int d = 0; d < depth; d++)
                factors[k][d] = a->alpha * *columns_from(a->B, j + d, side + k).values;
        if (depth == 1)
            add_combinations(C, columns_from(a->A, first, j), factors, length, 1, width);
        else
            add_combinations(C, columns_from(a->A, first, j), factors, length, GROUP, width);
    }
}

KERNEL_BRANCHING(skinny_combine, SkinnyArgs, NO_TAG) {
    const int first = at.j * STRIP, length = int_min(STRIP, a->rows - first);
    for (int k = 0; k < a->sides; k += GROUP)
        WITH_WIDTH(a->sides - k, combine_group, a, first, length, k);
}

static Columns columns_of(Matrix X) {
    return (Columns){(Real *)X.values.view.address, X.stride};
}

/* The strips are added in their order, so the result does not depend on the threads. */
static void add_strips(const SkinnyArgs *a, Columns C, int strips) {
    for (int k = 0; k < a->sides; k++)
        for (int j = 0; j < a->cols; j++) {
            double sum = 0;
            for (int64_t strip = 0; strip < strips; strip++)
                sum += (double)*columns_from(a->C, j, strip * a->sides + k).values;
            Real *c = columns_from(C, j, k).values;
            *c = a->alpha * (Real)sum + (a->beta == 0 ? 0 : a->beta * *c);
        }
}

bool skinny_gemm(Engine *e, Matrix C, Real alpha, Matrix A, MatrixOp op, Matrix B, Real beta) {
    if (array_is_complex(A.values) || A.rows < LEAST_ROWS || A.cols > MOST_COLUMNS ||
        B.cols > MOST_SIDES)
        return false;
    SkinnyArgs args = {columns_of(A), columns_of(B), columns_of(C), (int)A.rows,
                       (int)A.cols,   (int)B.cols,   alpha,         beta};
    const int strips = (int)((A.rows - 1) / STRIP + 1);
    if (op == MATRIX_PLAIN) {
        LAUNCH_HEAVY(e, skinny_combine, box_of(1, strips, 1), 2 * STRIP, &args);
        return true;
    }
    const int64_t bytes = strips * A.cols * B.cols * (int64_t)sizeof(Real);
    args.C = (Columns){(Real *)engine_workspace(e, bytes), A.cols};
    LAUNCH_HEAVY(e, skinny_inner, box_of(1, strips, 1), 2 * STRIP, &args);
    if (engine_ok(e))
        add_strips(&args, columns_of(C), strips);
    return true;
}

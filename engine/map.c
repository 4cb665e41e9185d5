#include "engine/map.h"

#include "engine/binding.h"

/* Checks only the shape, because only the kernel knows the element type. */
static bool has_shape(Engine *e, const char *call, Matrix A, int64_t rows, int64_t cols) {
    A.values.size = sizeof(Real);
    return engine_check_matrix(e, call, A, rows, cols);
}

Matrix matrix_of_row(Array row) {
    return (Matrix){row, 1, row.count, 1};
}

Box matrix_box(Engine *e, Matrix A) {
    const bool ok = has_shape(e, __func__, A, A.rows, A.cols);
    return ok ? box_of((int)A.rows, (int)A.cols, 1) : box_of(0, 0, 1);
}

MatrixView matrix_view(Engine *e, Matrix A, Matrix like) {
    has_shape(e, __func__, A, like.rows, like.cols);
    return (MatrixView){A.values.view, A.stride};
}

Broadcast matrix_broadcast(Engine *e, Matrix A, Matrix like) {
    const bool fits = (A.rows == like.rows || A.rows == 1) && (A.cols == like.cols || A.cols == 1);
    if (ENGINE_REQUIRE(
            e, fits, "%lld×%lld does not broadcast to %lld×%lld; each size must be the same, or 1",
            (long long)A.rows, (long long)A.cols, (long long)like.rows, (long long)like.cols))
        has_shape(e, __func__, A, A.rows, A.cols);
    return (Broadcast){A.values.view, A.cols > 1 ? A.stride : 0, A.rows > 1};
}

Slices matrix_slices(Engine *e, Matrix A, int axis) {
    if (ENGINE_REQUIRE(e, axis == 0 || axis == 1, "a matrix has the axes 0 and 1, not %d", axis))
        has_shape(e, __func__, A, A.rows, A.cols);
    return (Slices){A.values.view, A.stride, axis == 0 ? 1 : A.stride,
                    (int)(axis == 0 ? A.rows : A.cols)};
}

Box matrix_slices_box(Engine *e, Matrix A, int axis) {
    Box box = matrix_box(e, A);
    box.high[axis != 0] = 1;
    return box;
}

#include "engine/runtime/algebra.h"

#include <limits.h>

bool oriented_of_array(Oriented *A, const WispArray *array, const char *name, WispError *error) {
    const int64_t rows = array->is_by_rows ? array->cols : array->rows,
                  cols = array->is_by_rows ? array->rows : array->cols, stride = array->stride;
    *A = (Oriented){0};
    if (!array->address || rows < 1 || cols < 1 || stride < rows || stride > INT_MAX ||
        cols > INT_MAX)
        return error_set(error, WISP_BAD_INPUT,
                         "%s, of %lld×%lld at a stride of %lld, is no matrix on the engine", name,
                         (long long)array->rows, (long long)array->cols, (long long)stride);
    const Array values = {view_of_address(array->address), rows + (cols - 1) * stride,
                          array->is_complex ? sizeof(Complex) : sizeof(Real)};
    *A = (Oriented){{values, rows, cols, stride},
                    array->is_by_rows ? MATRIX_TRANSPOSED : MATRIX_PLAIN};
    return true;
}

static Oriented transposed(Oriented A) {
    return (Oriented){A.stored, A.op == MATRIX_PLAIN ? MATRIX_TRANSPOSED : MATRIX_PLAIN};
}

static bool is_contiguous_column(Oriented x) {
    return x.op == MATRIX_PLAIN ? x.stored.cols == 1 : x.stored.rows == 1 && x.stored.stride == 1;
}

bool runtime_multiply(Runtime *r, const WispArray *C, const WispArray *A, const WispArray *B,
                      WispError *error) {
    Oriented c, a, b;
    if (!oriented_of_array(&c, C, "the product", error) ||
        !oriented_of_array(&a, A, "the first factor", error) ||
        !oriented_of_array(&b, B, "the second factor", error))
        return false;
    if (is_contiguous_column(c) && is_contiguous_column(b))
        matrix_gemv(r->e, c.stored.values, 1, a.stored, a.op, b.stored.values, 0);
    else if (is_contiguous_column(transposed(c)) && is_contiguous_column(transposed(a)))
        matrix_gemv(r->e, c.stored.values, 1, b.stored, transposed(b).op, a.stored.values, 0);
    else if (c.op == MATRIX_PLAIN)
        matrix_gemm(r->e, c.stored, 1, a.stored, a.op, b.stored, b.op, 0);
    else
        matrix_gemm(r->e, c.stored, 1, b.stored, transposed(b).op, a.stored, transposed(a).op, 0);
    return runtime_ok(r, error);
}

/* A new plan takes the place of the least recently used. */
static const Fft *plan_for(Runtime *r, const WispTransform *t) {
    const FftKind kind = t->is_real ? FFT_REAL : FFT_COMPLEX;
    KeptPlan *oldest = r->plans;
    for (KeptPlan *p = r->plans; p < r->plans + RUNTIME_PLANS; p++) {
        if (p->last_use > 0 && p->fft.kind == kind && p->fft.batch == t->batch &&
            memcmp(p->fft.n, t->n, sizeof t->n) == 0) {
            p->last_use = ++r->transforms;
            return &p->fft;
        }
        oldest = p->last_use < oldest->last_use ? p : oldest;
    }
    pool_free(r->e, &oldest->pool);
    oldest->fft = pool_fft_batch(r->e, &oldest->pool, kind, t->n, t->batch);
    oldest->last_use = engine_ok(r->e) ? ++r->transforms : 0;
    return &oldest->fft;
}

bool runtime_transform(Runtime *r, WispAddress to, WispAddress from, const WispTransform *t,
                       WispError *error) {
    const Fft *fft = plan_for(r, t);
    if (!runtime_ok(r, error))
        return false;
    const int64_t lines = fft_lines(fft);
    const Array values = {view_of_address(t->is_inverse ? to : from), t->n[0] * lines,
                          t->is_real ? sizeof(Real) : sizeof(Complex)};
    const Array spectrum = {view_of_address(t->is_inverse ? from : to), fft_waves(fft, 0) * lines,
                            sizeof(Complex)};
    if (t->is_inverse)
        fft_inverse(r->e, fft, values, spectrum);
    else
        fft_forward(r->e, fft, spectrum, values);
    return runtime_ok(r, error);
}

/* Checks of the operations on vectors. */
#include "app/selftest/reference_matrix.h"
#include "base/text.h"

static const int lengths[] = {1, 7, 1000, 20011};

#define FOR_VECTORS(n, is_complex) \
    FOR_KINDS (is_complex)         \
        for (int index = 0, n; index < COUNT_OF(lengths) && (n = lengths[index]); index++)

static Array vector_of(Trial *t, Matrix x) {
    return matrix_column(t->e, x, 0);
}

static void check_fill_scale_axpy(Trial *t) {
    FOR_VECTORS (n, is_complex) {
        const Number alpha = number_of(-0.75, is_complex ? 0.5 : 0);
        const ReferenceMatrix x = reference_random(t, n, 1, is_complex);
        const ReferenceMatrix constant = reference_filled(t, n, 1, is_complex, alpha);
        const Matrix on_x = reference_upload(t, x, 3);
        const Matrix on_y =
            reference_upload(t, reference_filled(t, n, 1, is_complex, NOT_A_NUMBER), 3);
        array_fill(t->e, vector_of(t, on_y), alpha);
        reference_compare(t, on_y, constant, 1);
        array_axpy(t->e, vector_of(t, on_y), alpha, vector_of(t, on_x));
        reference_compare(t, on_y, reference_sum(t, alpha, x, 1, constant), 1);
        array_scale(t->e, vector_of(t, on_x), alpha);
        reference_compare(t, on_x, reference_sum(t, alpha, x, 0, x), 1);
    }
}

static void check_dot(Trial *t) {
    const Scalar result = pool_scalar(t->e, &t->pool);
    FOR_VECTORS (n, is_complex) {
        const ReferenceMatrix x = reference_random(t, n, 1, is_complex),
                              y = reference_random(t, n, 1, is_complex);
        array_dot(t->e, result, vector_of(t, reference_upload(t, x, 3)),
                  vector_of(t, reference_upload(t, y, 3)));
        const ReferenceMatrix want = reference_product(t, reference_op(t, x, MATRIX_ADJOINT), y);
        number_compare(t, scalar_read_number(t->e, result), CELL(want, 0, 0), n);
    }
}

static void check_norm_at(Trial *t, ReferenceMatrix x, double scale) {
    long double squares = 0;
    FOR_CELLS (i, j, x)
        squares += (long double)creal(CELL(x, i, j) * conj(CELL(x, i, j)));
    const double norm = sqrt((double)squares);
    const Scalar result = pool_scalar(t->e, &t->pool);
    const Matrix scaled = reference_upload(t, reference_sum(t, scale, x, 0, x), 3);
    array_norm(t->e, result, vector_of(t, scaled));
    trial_compare(t, scalar_read(t->e, result), scale * norm, scale * norm);
    array_normalize(t->e, vector_of(t, scaled), vector_of(t, scaled));
    reference_compare(t, scaled, reference_sum(t, scale == 0 ? 0 : 1 / norm, x, 0, x), 1);
}

/* At scales whose squares a Real cannot hold, and at zero. */
static void check_norm(Trial *t) {
    const double huge = sizeof(Real) == 4 ? 0x1p100 : 0x1p900;
    const double scales[] = {1, huge, 1 / huge, 0};
    FOR_VECTORS (n, is_complex)
        for (int s = 0; s < COUNT_OF(scales); s++)
            check_norm_at(t, reference_random(t, n, 1, is_complex), scales[s]);
}

/* The first outputs of SplitMix64 from the seed 1234567, as its reference code gives them. */
static void check_random(Trial *t) {
    const uint64_t bits[] = {6457827717110365317U, 3203168211198807973U, 9817491932198370423U,
                             4593380528125082431U, 16408922859458223821U};
    const Array x = trial_nans(t, COUNT_OF(bits));
    array_random(t->e, x, 1234567);
    const Real *got = trial_download(t, x);
    for (int n = 0; n < COUNT_OF(bits); n++)
        trial_compare(t, got[n], ldexp((double)bits[n], -64), 1);
}

/* Long enough to pass through a device's staging in several parts. */
static void check_long_transfer(Trial *t) {
    enum { N = 5000011 };
    int32_t *words = trial_host(t, N, sizeof *words);
    for (int n = 0; n < N; n++)
        words[n] = n;
    const int32_t *got = trial_download(t, trial_upload(t, words, N, sizeof *words));
    int wrong = 0;
    for (int n = 0; n < N; n++)
        wrong += got[n] != n;
    trial_compare(t, wrong, 0, 1);
}

const Check vector_checks[] = {{"upload and download of 20 MB", check_long_transfer, 0},
                               {"fill, scale, axpy", check_fill_scale_axpy, 2},
                               {"dot", check_dot, 2},
                               {"norm, normalize", check_norm, 8},
                               {"random numbers", check_random, 1},
                               {0}};

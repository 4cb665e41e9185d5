/* Checks of the Fourier transforms against the sum that defines them. */
#include "app/selftest/reference_matrix.h"
#include "base/text.h"
#include "engine/fft.h"

static const int sizes[][3] = {{1, 1, 1},  {2, 1, 1}, {97, 1, 1}, {64, 1, 1},   {35, 18, 1},
                               {16, 1, 6}, {1, 6, 5}, {7, 5, 9},  {34, 24, 22}, {2, 256, 3}};

/* Element c of the spectrum, by the direct sum. */
static Number wave(const Fft *fft, ReferenceMatrix x, int c) {
    const int *n = fft->n, waves = fft_waves(fft, 0);
    const int k[3] = {c % waves, c / waves % n[1], c / waves / n[1]};
    long double complex sum = 0;
    for (int m = 0; m < x.rows; m++) {
        const int at[3] = {m % n[0], m / n[0] % n[1], m / n[0] / n[1]};
        double turns = 0;
        for (int axis = 0; axis < 3; axis++)
            turns += (double)(k[axis] * at[axis] % n[axis]) / n[axis];
        const Number term = CELL(x, m, 0) * cexp(number_of(0, -2 * M_PI * (turns - round(turns))));
        sum += (long double complex)term;
    }
    return (Number)sum;
}

/* Compares about 100 elements of a large spectrum. The inverse transform, in place if it is
 * complex, checks the rest. */
static void check_size(Trial *t, FftKind kind, const int n[3]) {
    const Fft fft = pool_fft(t->e, &t->pool, kind, n);
    const int count = n[0] * n[1] * n[2], waves = fft_waves(&fft, 0) * n[1] * n[2];
    const ReferenceMatrix x = reference_random(t, count, 1, kind == FFT_COMPLEX);
    const Matrix on_x = reference_upload(t, x, 1);
    const Matrix spectrum =
        reference_upload(t, reference_filled(t, waves, 1, true, NOT_A_NUMBER), 1);
    fft_forward(t->e, &fft, matrix_column(t->e, spectrum, 0), matrix_column(t->e, on_x, 0));
    reference_compare(t, on_x, x, 1);
    const ReferenceMatrix got = reference_download(t, spectrum);
    for (int c = 0; c < waves; c += waves < 1000 ? 1 : waves / 100)
        number_compare(t, CELL(got, c, 0), wave(&fft, x, c), sqrt(count));
    const Matrix back =
        kind == FFT_COMPLEX
            ? spectrum
            : reference_upload(t, reference_filled(t, count, 1, false, NOT_A_NUMBER), 1);
    fft_inverse(t->e, &fft, matrix_column(t->e, back, 0), matrix_column(t->e, spectrum, 0));
    reference_compare(t, back, reference_sum(t, count, x, 0, x), count);
}

/* Of an array that starts within its allocation. A unit impulse at 1 gives e^(−2πik/n). */
static void check_part(Trial *t) {
    enum { N = 64, FIRST = 3 };
    const Fft fft = pool_fft(t->e, &t->pool, FFT_COMPLEX, (int[]){N, 1, 1});
    Complex *x = trial_host(t, FIRST + N, sizeof *x);
    x[0].re = x[FIRST + 1].re = 1;
    const Array whole = trial_upload(t, x, FIRST + N, sizeof *x),
                part = array_part(t->e, whole, FIRST, N);
    fft_forward(t->e, &fft, part, part);
    const Complex *got = trial_download(t, whole);
    for (int k = -FIRST; k < N; k++) {
        trial_compare(t, got[FIRST + k].re, k < 0 ? k == -FIRST : cos(2 * M_PI * k / N), 1);
        trial_compare(t, got[FIRST + k].im, k < 0 ? 0 : -sin(2 * M_PI * k / N), 1);
    }
}

static void check_complex(Trial *t) {
    for (int s = 0; s < COUNT_OF(sizes); s++)
        check_size(t, FFT_COMPLEX, sizes[s]);
    check_part(t);
}

static void check_real(Trial *t) {
    for (int s = 0; s < COUNT_OF(sizes); s++)
        check_size(t, FFT_REAL, sizes[s]);
}

const Check fourier_checks[] = {
    {"FFT: complex, 1D to 3D", check_complex, 30}, {"FFT: real, 1D to 3D", check_real, 30}, {0}};

/* Transforms by their definition, an axis at a time. */
#include <stdlib.h>

#include "engine/binding.h"

struct FftPlan *fourier_plan(Engine *e, Pool *pool, const Fft *fft) {
    return NULL;
}

static void along(Number *z, int64_t count, int64_t stride, int n, double sign) {
    Number *line = malloc(2 * n * sizeof *line), *turns = line + n;
    for (int k = 0; k < n; k++)
        turns[k] = cexp(number_of(0, sign * 2 * M_PI * k / n));
    for (int64_t first = 0; first < count; first++) {
        if (first / stride % n != 0)
            continue;
        for (int j = 0; j < n; j++)
            line[j] = z[first + j * stride];
        for (int64_t k = 0; k < n; k++) {
            Number sum = 0;
            for (int j = 0; j < n; j++)
                sum += line[j] * turns[j * k % n];
            z[first + k * stride] = sum;
        }
    }
    free(line);
}

/* The half of a real transform's spectrum that is left out counts as twice the kept one. */
void fourier_transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    const int n = fft->n[0], waves = fft_waves(fft, 0);
    const int64_t count = (int64_t)n * fft->n[1] * fft->n[2];
    const int read = inverse ? waves : n, written = inverse ? n : waves;
    Number *z = calloc(count, sizeof *z);
    for (int64_t m = 0; m < from.count; m++) {
        const Complex x = element_at(from.view, m, array_is_complex(from));
        const bool has_twin = m % read > 0 && n - m % read >= read;
        z[m / read * n + m % read] = (1 + has_twin) * number_of(x.re, x.im);
    }
    for (int64_t axis = 0, stride = 1; axis < 3; stride *= fft->n[axis++])
        along(z, count, stride, fft->n[axis], inverse ? 1 : -1);
    for (int64_t m = 0; m < to.count; m++) {
        const Number y = z[m / written * n + m % written];
        element_set(to.view, m, array_is_complex(to), complex_of(creal(y), cimag(y)));
    }
    free(z);
}

#include "engine/cpu/real_fft.h"

const Complex *real_fft_twiddles(Engine *e, Pool *pool, int m) {
    Complex *twiddles = pool_host(e, pool, (m / 2 + 1) * (int64_t)sizeof *twiddles, NULL);
    for (int k = 0; twiddles && k <= m / 2; k++)
        twiddles[k] = complex_of((Real)-sin(M_PI * k / m), (Real)-cos(M_PI * k / m));
    return twiddles;
}

/* Of values k and m − k, for 0 < k < m. The inverse has the conjugate twiddles: sign = −1. */
static inline void butterflies(Complex *line, int m, const Complex *twiddles, Real sign,
                               Real gain) {
    for (int k = 1; k <= m / 2; k++) {
        const Complex low = line[k], high = line[m - k];
        const Complex sum = complex_of(gain * (low.re + high.re), gain * (low.im - high.im));
        const Complex turned =
            complex_times(complex_of(gain * (low.re - high.re), gain * (low.im + high.im)),
                          complex_of(twiddles[k].re, sign * twiddles[k].im));
        line[k] = complex_add(sum, turned);
        line[m - k] = complex_of(sum.re - turned.re, turned.im - sum.im);
    }
}

void real_fft_split(Complex *line, int m, const Complex *twiddles) {
    const Complex first = line[0];
    line[0] = complex_of(first.re + first.im, 0);
    line[m] = complex_of(first.re - first.im, 0);
    butterflies(line, m, twiddles, 1, (Real)0.5);
}

void real_fft_join(Complex *line, int m, const Complex *twiddles) {
    line[0] = complex_of(line[0].re + line[m].re, line[0].re - line[m].re);
    butterflies(line, m, twiddles, -1, 1);
}

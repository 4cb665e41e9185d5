#include "physics/schroedinger/spectral_poisson.h"

#include "physics/schroedinger/spectral_poisson_kernels.h"

/* −4 sin²(π m / n) */
static Array eigenvalues_along(Engine *e, Pool *pool, int n) {
    Real *values = pool_host(e, pool, n * (int64_t)sizeof(Real), NULL);
    for (int m = 0; values && m < n; m++)
        values[m] = (Real)(-4 * pow(sin(M_PI * m / n), 2));
    return pool_upload(e, pool, values, n, sizeof(Real));
}

SpectralPoisson spectral_poisson_create(Engine *e, Pool *pool, const int n[3]) {
    const int64_t lines = (int64_t)n[1] * n[2];
    SpectralPoisson s = {.fft = pool_fft(e, pool, FFT_REAL, n)};
    s.values = pool_zeros(e, pool, n[0] * lines);
    s.spectrum = pool_keep(e, pool, array_new(e, (n[0] / 2 + 1) * lines, sizeof(Complex)));
    for (int axis = 0; axis < 3; axis++)
        s.eigenvalues[axis] = eigenvalues_along(e, pool, n[axis]);
    return s;
}

void spectral_poisson_solve(Engine *e, const SpectralPoisson *s) {
    const Box waves = box_of(fft_waves(&s->fft, 0), s->fft.n[1], s->fft.n[2]);
    const SpectralArgs args = {
        s->spectrum.view,
        {s->eigenvalues[0].view, s->eigenvalues[1].view, s->eigenvalues[2].view},
        {waves.high[0], waves.high[1]},
        (Real)s->values.count};
    engine_charge(e, WISP_PHASE_FFT);
    fft_forward(e, &s->fft, s->spectrum, s->values);
    engine_charge(e, WISP_PHASE_PROJECT);
    LAUNCH(e, spectral_divide, waves, &args);
    engine_charge(e, WISP_PHASE_FFT);
    fft_inverse(e, &s->fft, s->values, s->spectrum);
    engine_charge(e, WISP_PHASE_PROJECT);
}

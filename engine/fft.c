#include "engine/fft.h"

#include <limits.h>

#include "engine/binding.h"

Fft pool_fft(Engine *e, Pool *pool, FftKind kind, const int n[3]) {
    Fft fft = {kind, {n[0], n[1], n[2]}, NULL};
    if (ENGINE_REQUIRE(e, n[0] > 0 && n[1] > 0 && n[2] > 0 && (double)n[0] * n[1] * n[2] <= INT_MAX,
                       "there is no transform of %d×%d×%d values", n[0], n[1], n[2]))
        fft.plan = fourier_plan(e, pool, &fft);
    return fft;
}

static bool check_operands(Engine *e, const char *call, const Fft *fft, Array x, Array spectrum) {
    const int64_t lines = (int64_t)fft->n[1] * fft->n[2];
    const bool real = fft->kind == FFT_REAL;
    if (x.count != fft->n[0] * lines || (size_t)x.size != (real ? sizeof(Real) : sizeof(Complex)) ||
        spectrum.count != fft_waves(fft, 0) * lines || !array_is_complex(spectrum))
        engine_fail(e, WISP_BAD_INPUT, call,
                    "its plan is for %lld %s values and %lld Complex waves",
                    (long long)lines * fft->n[0], real ? "Real" : "Complex",
                    (long long)lines * fft_waves(fft, 0));
    if (real &&
        (x.view.address == spectrum.view.address || (uintptr_t)x.view.address % sizeof(Complex)))
        engine_fail(e, WISP_BAD_INPUT, call,
                    "real values must start on a whole Complex, apart from their spectrum");
    return engine_ok(e);
}

void fft_forward(Engine *e, const Fft *fft, Array spectrum, Array x) {
    if (check_operands(e, __func__, fft, x, spectrum))
        fourier_transform(e, fft, spectrum, x, false);
}

void fft_inverse(Engine *e, const Fft *fft, Array x, Array spectrum) {
    if (check_operands(e, __func__, fft, x, spectrum))
        fourier_transform(e, fft, x, spectrum, true);
}

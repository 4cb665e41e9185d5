#include "engine/fft.h"

#include <limits.h>

#include "engine/binding.h"

/* What the engine is given at a time. */
static Fft portion_of(const Engine *e, Fft fft) {
    fft.batch = ((const EngineState *)e)->takes_fft_batches ? fft.batch : 1;
    return fft;
}

Fft pool_fft_batch(Engine *e, Pool *pool, FftKind kind, const int n[3], int batch) {
    Fft fft = {kind, {n[0], n[1], n[2]}, NULL, batch};
    const Fft portion = portion_of(e, fft);
    if (n[0] < 1 || n[1] < 1 || n[2] < 1 || batch < 1 ||
        (double)n[0] * n[1] * n[2] * batch > INT_MAX)
        engine_fail(e, WISP_BAD_INPUT, "pool_fft", "there is no transform of %d×%d×%d values%s",
                    n[0], n[1], n[2], batch == 1 ? "" : " in such a batch");
    if (engine_ok(e))
        fft.plan = fourier_plan(e, pool, &portion);
    return fft;
}

Fft pool_fft(Engine *e, Pool *pool, FftKind kind, const int n[3]) {
    return pool_fft_batch(e, pool, kind, n, 1);
}

static void transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    const Fft portion = portion_of(e, *fft);
    const int64_t parts = fft->batch / portion.batch, made = to.count / parts,
                  taken = from.count / parts;
    for (int64_t n = 0; n < parts && engine_ok(e); n++)
        fourier_transform(e, &portion, array_part(e, to, n * made, made),
                          array_part(e, from, n * taken, taken), inverse);
}

static bool check_operands(Engine *e, const char *call, const Fft *fft, Array x, Array spectrum) {
    const int64_t lines = fft_lines(fft);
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
        transform(e, fft, spectrum, x, false);
}

void fft_inverse(Engine *e, const Fft *fft, Array x, Array spectrum) {
    if (check_operands(e, __func__, fft, x, spectrum))
        transform(e, fft, x, spectrum, true);
}

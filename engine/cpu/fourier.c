/* Fourier transforms by FFTW. With FFTW's own threads, the rounding would depend on the thread
 * count. So a transform is one pass along each axis, cut into fixed blocks of lines that the
 * engine's threads share. */
#include "engine/cpu/cpu.h"

#if WISP_FFTW
#include <fftw3.h>

#include "engine/cpu/real_fft.h"

#if WISP_REAL_BITS == 64
#define FFTW(name) fftw_##name
#else
#define FFTW(name) fftwf_##name
#endif

enum { BLOCK = 32, THREADED_VALUES = 1 << 13 };

/* Lines whose values lie a multiple of a page apart compete for one set of the cache. So they are
 * transformed in a buffer, if a block of them fits. */
enum { PAGE_BYTES = 4096, BUFFERED_LENGTH = 256 };

typedef enum { COMPLEX_TO_COMPLEX, REAL_TO_COMPLEX, COMPLEX_TO_REAL } PassKind;

/* The lines along one axis: `sheets` of `lines` each. Distances are in elements. */
typedef struct {
    PassKind kind;
    int length, stride, lines, sheets;
    int from_line, to_line, sheet;
    bool is_buffered;
    const Complex *twiddles; /* if the real values are transformed in pairs; see real_fft.h */
    FFTW(plan) plans[2][2];  /* by whether the block is short, and whether it is misaligned */
} Pass;

struct FftPlan {
    Pass passes[2][3]; /* by direction and axis */
};

ShortText cpu_fft_name(void) {
    const char *version = FFTW(version) + strlen("fftw-");
    ShortText name;
    text_format(name.text, sizeof name.text, "FFTW %.*s", (int)strcspn(version, "-"), version);
    return name;
}

static Pass pass_along(const Fft *fft, int axis, bool inverse) {
    const int *n = fft->n, waves = fft_waves(fft, 0);
    if (axis > 0) {
        const int below = axis == 1 ? waves : waves * n[1];
        return (Pass){.length = n[axis],
                      .stride = below,
                      .lines = below,
                      .sheets = (axis == 1 ? n[2] : 1) * fft->batch,
                      .from_line = 1,
                      .to_line = 1,
                      .sheet = below * n[axis],
                      .is_buffered =
                          n[axis] <= BUFFERED_LENGTH && below * sizeof(Complex) % PAGE_BYTES == 0};
    }
    const PassKind real_kind = inverse ? COMPLEX_TO_REAL : REAL_TO_COMPLEX;
    return (Pass){.kind = fft->kind == FFT_REAL ? real_kind : COMPLEX_TO_COMPLEX,
                  .length = n[0],
                  .stride = 1,
                  .lines = (int)fft_lines(fft),
                  .sheets = 1,
                  .from_line = inverse ? waves : n[0],
                  .to_line = inverse ? n[0] : waves};
}

/* FFTW_ESTIMATE only checks whether the two addresses are equal and aligned, so dummy buffers
 * do. */
static FFTW(plan) plan_block(const Pass *p, int lines, bool inverse, bool misaligned) {
    _Alignas(64) char samples[2][64];
    void *from = samples[0], *to = samples[1];
    const unsigned flags = FFTW_ESTIMATE | (misaligned ? FFTW_UNALIGNED : 0);
    const int pairs = p->length / 2, sign = inverse ? FFTW_BACKWARD : FFTW_FORWARD;
    if (p->twiddles)
        return FFTW(plan_many_dft)(1, &pairs, lines, from, NULL, 1, pairs + inverse, to, NULL, 1,
                                   pairs + !inverse, sign, flags);
    if (p->kind == REAL_TO_COMPLEX)
        return FFTW(plan_many_dft_r2c)(1, &p->length, lines, from, NULL, 1, p->from_line, to, NULL,
                                       1, p->to_line, flags);
    if (p->kind == COMPLEX_TO_REAL)
        return FFTW(plan_many_dft_c2r)(1, &p->length, lines, from, NULL, 1, p->from_line, to, NULL,
                                       1, p->to_line, flags);
    const int stride = p->is_buffered ? BLOCK : p->stride;
    return FFTW(plan_many_dft)(1, &p->length, lines, to, NULL, stride, p->to_line, to, NULL, stride,
                               p->to_line, sign, flags);
}

static bool plan_pass(Pass *p, bool inverse) {
    bool planned = true;
    for (int n = 0; n < 4; n++) {
        const int is_short = n / 2, lines = is_short ? p->lines % BLOCK : BLOCK;
        if (lines > 0 && lines <= p->lines) {
#pragma omp critical(wisp_fftw_planner)
            p->plans[is_short][n % 2] = plan_block(p, lines, inverse, n % 2);
            planned &= p->plans[is_short][n % 2] != NULL;
        }
    }
    return planned;
}

static void release_plan(Engine *e, void *object) {
    (void)e;
    const struct FftPlan *plan = object;
    for (int pass = 0; pass < 6; pass++)
        for (int n = 0; n < 4; n++) {
#pragma omp critical(wisp_fftw_planner)
            FFTW(destroy_plan)(plan->passes[pass / 3][pass % 3].plans[n / 2][n % 2]);
        }
}

struct FftPlan *fourier_plan(Engine *e, Pool *pool, const Fft *fft) {
    struct FftPlan *plan = pool_host(e, pool, sizeof *plan, release_plan);
    const bool has_pairs = fft->kind == FFT_REAL && fft->n[0] % 2 == 0;
    const Complex *twiddles = has_pairs ? real_fft_twiddles(e, pool, fft->n[0] / 2) : NULL;
    for (int n = 0; plan && n < 6; n++) {
        Pass *pass = &plan->passes[n / 3][n % 3];
        *pass = pass_along(fft, n % 3, n / 3);
        pass->twiddles = n % 3 == 0 ? twiddles : NULL;
        if (!plan_pass(pass, n / 3))
            engine_fail(e, WISP_FAILED, __func__, "FFTW has no plan for %d values", pass->length);
    }
    return plan;
}

/* The lines come in whole blocks, since they fill whole pages. */
static void run_buffered(const Pass *p, Complex *lines) {
    _Alignas(64) Complex buffer[BUFFERED_LENGTH][BLOCK];
    for (int64_t n = 0; n < p->length; n++)
        memcpy(buffer[n], lines + n * p->stride, sizeof *buffer);
    FFTW(execute_dft)(p->plans[0][0], (void *)buffer, (void *)buffer);
    for (int64_t n = 0; n < p->length; n++)
        memcpy(lines + n * p->stride, buffer[n], sizeof *buffer);
}

static void run_in_pairs(const Pass *p, FFTW(plan) plan, void *out, void *in, int64_t lines) {
    const int pairs = p->length / 2;
    for (int64_t n = 0; p->kind == COMPLEX_TO_REAL && n < lines; n++)
        real_fft_join((Complex *)in + n * p->from_line, pairs, p->twiddles);
    FFTW(execute_dft)(plan, in, out);
    for (int64_t n = 0; p->kind == REAL_TO_COMPLEX && n < lines; n++)
        real_fft_split((Complex *)out + n * p->to_line, pairs, p->twiddles);
}

static void run_block(const Pass *p, Array to, Array from, int64_t sheet, int64_t line) {
    void *in = from.view.address + (sheet * p->sheet + line * p->from_line) * from.size;
    void *out = to.view.address + (sheet * p->sheet + line * p->to_line) * to.size;
    const bool is_short = p->lines - line < BLOCK;
    FFTW(plan) plan = p->plans[is_short][FFTW(alignment_of)(in) || FFTW(alignment_of)(out)];
    if (p->is_buffered)
        run_buffered(p, out);
    else if (p->twiddles)
        run_in_pairs(p, plan, out, in, is_short ? p->lines - line : BLOCK);
    else if (p->kind == REAL_TO_COMPLEX)
        FFTW(execute_dft_r2c)(plan, in, out);
    else if (p->kind == COMPLEX_TO_REAL)
        FFTW(execute_dft_c2r)(plan, in, out);
    else
        FFTW(execute_dft)(plan, in, out);
}

typedef struct {
    const Pass *pass;
    Array to, from;
    int parts;
} PassRun;

static void run_blocks(const void *context, int part) {
    const PassRun *run = context;
    const int64_t blocks = (run->pass->lines - 1) / BLOCK + 1, all = run->pass->sheets * blocks;
    for (int64_t n = all * part / run->parts; n < all * (part + 1) / run->parts; n++)
        run_block(run->pass, run->to, run->from, n / blocks, n % blocks * BLOCK);
}

static void run_pass(const Engine *e, const Pass *p, Array to, Array from) {
    const PassRun run = {p, to, from, to.count >= THREADED_VALUES ? 16 * e->threads : 1};
    if (p->length > 1 || p->kind != COMPLEX_TO_COMPLEX)
        team_run(e->team, run.parts, run_blocks, &run);
}

void fourier_transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    const Pass *passes = fft->plan->passes[inverse];
    if (fft->kind == FFT_COMPLEX) {
        array_copy(e, to, from);
        from = to;
    }
    const Array spectrum = inverse ? from : to;
    if (!inverse)
        run_pass(e, &passes[0], to, from);
    run_pass(e, &passes[1], spectrum, spectrum);
    run_pass(e, &passes[2], spectrum, spectrum);
    if (inverse)
        run_pass(e, &passes[0], to, from);
}

#else

ShortText cpu_fft_name(void) {
    return (ShortText){"no FFT"};
}

struct FftPlan *fourier_plan(Engine *e, Pool *pool, const Fft *fft) {
    (void)pool, (void)fft;
    engine_fail(e, WISP_UNAVAILABLE, "pool_fft", "this build has no FFT; set -DWISP_FFTW=ON");
    return NULL;
}

void fourier_transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    (void)to, (void)from, (void)inverse;
    fourier_plan(e, NULL, fft);
}

#endif

/* The conformance suite, which defines an engine: every operation against a closed form or a plain
 * loop on the host, with odd sizes, padded strides and outputs that start as NaN. */
#ifndef WISP_APP_SELFTEST_TRIAL_H
#define WISP_APP_SELFTEST_TRIAL_H

#include "engine/array.h"

/* One run of one check. It owns whatever the check allocates. */
typedef struct {
    Engine *e;
    Pool pool;
    char *host;
    int64_t host_used;
    uint64_t random;
    double worst;
} Trial;

typedef struct {
    const char *name;
    void (*run)(Trial *t);
    double epsilons; /* the worst error allowed, in units of REAL_EPSILON */
} Check;

/* Returns check number `index`, counted from 0, or NULL past the last. */
const Check *check_at(int index);

/* Runs a check and returns its worst error. That is NaN if the check compared nothing or met a NaN,
 * or if the engine failed. */
double check_run(const Check *check, Engine *e);
double check_bound(const Check *check);

/* The same checks, in the form that wisp.h reports. */
int check_count(void);
void check_report(Engine *e, int index, WispCheck *report);

/* Each group ends in a NULL name. */
extern const Check kernel_checks[], stencil_checks[], array_checks[], vector_checks[],
    matrix_checks[], factor_checks[], fourier_checks[], poisson_checks[], solver_checks[],
    sparse_checks[];

/* Zeroed host memory. All that a check takes must fit in TRIAL_HOST_BYTES. */
enum { TRIAL_HOST_BYTES = 64 << 20 };
void *trial_host(Trial *t, int64_t count, int64_t size);

double trial_uniform(Trial *t); /* uniform in −1 … 1, the same in every run */
/* As trial_uniform, but rounded so that the value is exact in a float, and sums are exact in a
 * Wide. */
double trial_exact(Trial *t);
Real *trial_random(Trial *t, int64_t count);

Array trial_upload(Trial *t, const void *values, int64_t count, int64_t size);
Array trial_reals(Trial *t, const Real *values, int64_t count);
Array trial_nans(Trial *t, int64_t count);
void *trial_download(Trial *t, Array array);

/* Counts |got − want| / scale toward the worst error. A wanted NaN is met only by NaN. */
#define trial_compare(t, got, want, scale) \
    trial_count_error(t, (double)(got), (double)(want), (double)(scale))
void trial_count_error(Trial *t, double got, double want, double scale);

#endif

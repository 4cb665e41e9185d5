#include "app/selftest/trial.h"

#include <stdlib.h>

#include "base/text.h"

const Check *check_at(int index) {
    static const Check *const groups[] = {
        kernel_checks, stencil_checks, array_checks,   vector_checks, matrix_checks,
        factor_checks, fourier_checks, poisson_checks, solver_checks, sparse_checks};
    for (int group = 0; group < COUNT_OF(groups); group++)
        for (const Check *check = groups[group]; check->name; check++)
            if (index-- == 0)
                return check;
    return NULL;
}

double check_run(const Check *check, Engine *e) {
    Trial t = {.e = e, .host = calloc(TRIAL_HOST_BYTES, 1), .random = 1, .worst = -1};
    if (t.host)
        check->run(&t);
    engine_synchronize(e);
    pool_free(e, &t.pool);
    free(t.host);
    return engine_ok(e) && t.worst >= 0 ? t.worst : (double)NAN;
}

double check_bound(const Check *check) {
    return check->epsilons * (double)REAL_EPSILON;
}

int check_count(void) {
    int count = 0;
    while (check_at(count))
        count++;
    return count;
}

void check_report(Engine *e, int index, WispCheck *report) {
    const Check *check = check_at(index);
    report->name = check->name;
    report->bound = check_bound(check);
    report->error = check_run(check, e);
    report->failure = *engine_error(e);
}

void *trial_host(Trial *t, int64_t count, int64_t size) {
    const int64_t bytes = (count * size + 15) / 16 * 16;
    if (!ENGINE_REQUIRE(t->e, t->host_used + bytes <= TRIAL_HOST_BYTES, "the check is too large"))
        t->host_used = 0;
    t->host_used += bytes;
    return t->host + t->host_used - bytes;
}

/* Knuth's MMIX generator. */
double trial_uniform(Trial *t) {
    t->random = t->random * 6364136223846793005u + 1442695040888963407u;
    return (double)(t->random >> 11) * 0x1p-52 - 1;
}

Real *trial_random(Trial *t, int64_t count) {
    Real *values = trial_host(t, count, sizeof *values);
    for (int64_t n = 0; n < count; n++)
        values[n] = (Real)trial_uniform(t);
    return values;
}

Array trial_upload(Trial *t, const void *values, int64_t count, int64_t size) {
    return pool_upload(t->e, &t->pool, values, count, size);
}

Array trial_reals(Trial *t, const Real *values, int64_t count) {
    return trial_upload(t, values, count, sizeof *values);
}

Array trial_nans(Trial *t, int64_t count) {
    Real *values = trial_host(t, count, sizeof *values);
    for (int64_t n = 0; n < count; n++)
        values[n] = (Real)NAN;
    return trial_reals(t, values, count);
}

/* After a failure the array is empty, and the check reads whatever follows in the host memory. */
void *trial_download(Trial *t, Array array) {
    void *values = trial_host(t, array.count, array.size);
    array_download(t->e, values, array);
    return values;
}

void trial_count_error(Trial *t, double got, double want, double scale) {
    const bool same = got == want || (isnan(got) && isnan(want));
    const double error = same ? 0 : fabs(got - want) / scale;
    t->worst = error > t->worst || isnan(error) ? error : t->worst;
}

/* A cast there and back is not enough: gcc 12 drops that when it vectorises. */
double trial_exact(Trial *t) {
    const int bits = sizeof(Wide) == sizeof(double) ? 23 : 7;
    return ldexp(round(ldexp(trial_uniform(t), bits)), -bits);
}

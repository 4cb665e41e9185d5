/* The parts of `wisp bench`. Each prints its figures, as text or into the open JSON object. */
#ifndef WISP_APP_CLI_BENCH_BENCH_H
#define WISP_APP_CLI_BENCH_BENCH_H

#include "app/cli/options.h"

typedef struct {
    const Options *options;
    WispEngine *engine;
    const WispEngineInfo *info;
    /* The size of an array too large for any cache; it sets all sizes but the plume's. */
    double bytes;
    double bandwidth; /* bytes a second */
} Bench;

/* The largest power of two up to x, but at least `minimum`. */
int64_t bench_size(double x, double minimum);

void bench_power(const Bench *b, WispError *error);
void bench_lu(const Bench *b, WispError *error);
void bench_cg(const Bench *b, WispError *error);
void bench_plumes(const Bench *b, WispError *error);
void bench_schroedinger(const Bench *b, WispError *error);

#endif

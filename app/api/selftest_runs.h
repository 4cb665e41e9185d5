/* The self-test's short runs of each model, and what each should give. */
#ifndef WISP_APP_API_SELFTEST_RUNS_H
#define WISP_APP_API_SELFTEST_RUNS_H

#include <stdbool.h>

/* A run has one of the answers below. With none, it is compared with the CPU engine in f64. */
typedef struct {
    const char *name, *scene;
    double smoke, energy;
    /* Sets the density and the velocity at a point, at the end. */
    void (*solution)(const double x[3], double *density, double velocity[3]);
    double drift;            /* of every tracer along x, m */
    double truncation_error; /* that the method leaves; 0 if the answer holds to rounding */
} Run;

/* Those with an answer come first. */
extern const Run selftest_runs[];
int selftest_run_count(bool with_comparisons);

#endif

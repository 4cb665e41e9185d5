#include "bench/poisson/cube.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int cube_count(const char *word, int most) {
    char *end;
    const long count = strtol(word, &end, 10);
    return !*end && count >= 1 && count <= most ? (int)count : 0;
}

/* SplitMix64, so that each rank can make its own part. */
double cube_right_hand_side(int64_t cell) {
    uint64_t z = (uint64_t)(cell + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return 0x1p-63 * (double)(z ^ z >> 31) - 1;
}

static double laplacian(int n, const double *x, int64_t cell) {
    double sum = 0;
    for (int64_t axis = 0, stride = 1; axis < 3; axis++, stride *= n) {
        const int64_t along = cell / stride % n;
        sum += along > 0 ? x[cell] - x[cell - stride] : CUBE_SIDE_WEIGHT * x[cell];
        sum += along < n - 1 ? x[cell] - x[cell + stride] : CUBE_SIDE_WEIGHT * x[cell];
    }
    return sum;
}

bool cube_report(int n, const double *x, CubeRun run) {
    double rr = 0, bb = 0;
    for (int64_t cell = 0; cell < (int64_t)n * n * n; cell++) {
        const double b = cube_right_hand_side(cell), r = b - laplacian(n, x, cell);
        rr += r * r;
        bb += b * b;
    }
    const double residual = sqrt(rr / bb);
    printf("{\"settings\": \"%s\", \"setup_ms\": %g, \"solve_ms\": %g, \"iterations\": %d, "
           "\"residual\": %g}\n",
           run.settings, 1e3 * run.setup_seconds, 1e3 * run.solve_seconds, run.iterations,
           residual);
    if (residual <= CUBE_TOLERANCE)
        return true;
    fprintf(stderr, "the residual is %g, and should be at most %g\n", residual, CUBE_TOLERANCE);
    return false;
}

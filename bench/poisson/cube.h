/* The problem that both programs solve: the seven-point Laplacian on n³ cells, with x = 0 on the
 * cube's sides, half a cell from the outer centres. Cell (i, j, k) is number i + n (j + n k). */
#ifndef WISP_BENCH_POISSON_CUBE_H
#define WISP_BENCH_POISSON_CUBE_H

#include <stdbool.h>
#include <stdint.h>

#define CUBE_TOLERANCE 1e-6 /* of ‖b − A x‖₂ over ‖b‖₂ */

enum {
    CUBE_SIDE_WEIGHT = 2, /* of a face on a side; the others have 1 */
    CUBE_MAX_ITERATIONS = 200,
    CUBE_SOLVES = 3 /* each from zero; the fastest counts */
};

typedef struct {
    const char *settings;
    double setup_seconds, solve_seconds;
    int iterations;
} CubeRun;

/* A whole number from 1 to `most`, or else 0. */
int cube_count(const char *word, int most);

/* Noise in [−1, 1). */
double cube_right_hand_side(int64_t cell);

/* Prints the run as JSON, with the true residual of x. Gives whether that meets the tolerance. */
bool cube_report(int n, const double *x, CubeRun run);

#endif

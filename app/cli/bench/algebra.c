/* Times power iteration, a dense solve and a sparse one. */
#include <math.h>
#include <stdio.h>

#include "app/cli/bench/bench.h"
#include "app/cli/json.h"
#include "base/fields.h"
#include "base/host_matrix.h"

/* The side of a square matrix that is too large for any cache. */
static int64_t dense_side(const Bench *b) {
    return bench_size(sqrt(b->bytes / precision_bytes(b->info->precision)), 2);
}

/* An iteration reads the matrix once. */
void bench_power(const Bench *b, WispError *error) {
    const double n = (double)dense_side(b);
    WispPowerOptions options = wisp_power_defaults(b->engine);
    options.iterations = 100;
    WispPowerResult result;
    if (!wisp_power_random(b->engine, (int64_t)n, &options, &result, error))
        return;
    wisp_matrix_free(&result.values);
    wisp_matrix_free(&result.vectors);
    /* Plus one product for the Rayleigh quotient. */
    const double seconds = result.seconds / (result.iterations + 1);
    const double share = n * n * precision_bytes(b->info->precision) / seconds / b->bandwidth;
    if (b->options->json) {
        json_open("power", '{');
        json_number("n", n);
        json_number("ms_per_iteration", 1e3 * seconds);
        json_number("share_of_bandwidth", share);
        json_close('}');
    } else {
        printf("power iteration, N = %-7.0f %9.3g ms an iteration, %.0f%% of that bandwidth\n", n,
               1e3 * seconds, 100 * share);
    }
}

/* The faster of two solves of A x = A·1, since a first call also loads code and touches memory.
 * Stopping at the limit of iterations is no failure. */
static WispSolveResult time_solve(const Bench *b, const WispMatrix *A, WispMethod method,
                                  int max_iterations, WispError *error) {
    WispSolveOptions options = wisp_solve_defaults(b->engine);
    options.method = method;
    options.max_iterations = max_iterations;
    const WispPreconditioner preconditioner =
        method == WISP_METHOD_CG ? WISP_PRECONDITIONER_JACOBI : WISP_PRECONDITIONER_NONE;
    WispSolveResult best = {.seconds = HUGE_VAL}, result;
    for (int n = 0; n < 2 && error->status == WISP_OK; n++) {
        WispSolver *solver = wisp_solver_create(b->engine, A, &options, preconditioner, error);
        const bool ok = solver && wisp_solver_solve(solver, NULL, &result, error);
        wisp_solver_destroy(solver);
        if (!ok)
            break;
        wisp_matrix_free(&result.x);
        if (result.verdict != WISP_SOLVED && result.iterations != max_iterations)
            error_set(error, WISP_NOT_CONVERGED, "the benchmark's solve failed: %s", result.cause);
        if (result.seconds < best.seconds)
            best = result;
    }
    return best;
}

/* Pseudo-random numbers in [0, 1) plus a large antidiagonal: well conditioned, but it needs
 * pivoting. */
static WispMatrix dense_matrix(int64_t n, WispError *error) {
    const WispMatrix A = host_matrix_dense(n, n, false, error);
    uint32_t state = 1;
    for (int64_t j = 0; A.values && j < n; j++)
        for (int64_t i = 0; i < n; i++) {
            state = 1664525 * state + 1013904223;
            A.values[i + j * n] = 0x1p-32 * state + (i + j == n - 1 ? (double)n : 0);
        }
    return A;
}

void bench_lu(const Bench *b, WispError *error) {
    const double n = fmin((double)dense_side(b) / 2, 8192); /* the host holds it too, in double */
    WispMatrix A = dense_matrix((int64_t)n, error);
    const WispSolveResult result =
        time_solve(b, &A, WISP_METHOD_LU, wisp_solve_defaults(b->engine).max_iterations, error);
    host_matrix_free(&A);
    if (error->status != WISP_OK)
        return;
    const double flops = (2 * n / 3 + 2) * n * n / result.seconds;
    if (b->options->json) {
        json_open("lu", '{');
        json_number("n", n);
        json_number("seconds", result.seconds);
        json_number("gflops", 1e-9 * flops);
        json_number("residual", result.residual);
        json_close('}');
    } else {
        printf("LU solve, N = %-14.0f %9.4g ms, %.1f GFLOP/s\n", n, 1e3 * result.seconds,
               1e-9 * flops);
    }
}

/* The seven-point Laplacian on a cube, with homogeneous Dirichlet boundary conditions. */
static WispMatrix laplacian_matrix(int64_t side, WispError *error) {
    const int64_t rows = side * side * side, strides[] = {1, side, side * side};
    const WispMatrix A = host_matrix_sparse(rows, rows, 7 * rows - 6 * side * side, false, error);
    int32_t count = 0;
    for (int64_t row = 0; A.values && row < rows; row++) {
        for (int point = -3; point <= 3; point++) { /* −z, −y, −x, itself, x, y, z */
            const int sign = (point > 0) - (point < 0);
            const int64_t stride = point ? strides[sign * point - 1] : 1;
            const int64_t neighbour = row / stride % side + sign;
            if (neighbour < 0 || neighbour == side)
                continue;
            A.columns[count] = (int32_t)(row + sign * stride);
            A.values[count++] = point ? -1 : 6;
        }
        A.starts[row + 1] = count;
    }
    return A;
}

/* The bytes that a CG iteration moves: the CSR matrix, and three sweeps over vectors. d is the
 * diagonal. */
static double cg_bytes(const Bench *b, const WispMatrix *A) {
    const double real = precision_bytes(b->info->precision), index = sizeof(int32_t);
    const int turn = 4;    /* p = r / d + β p */
    const int apply = 2;   /* q = A p */
    const int advance = 7; /* x += α p, r −= α q, and r · r / d */
    return (double)host_matrix_entries(A) * (real + index) +
           (double)A->rows * (index + (turn + apply + advance) * real);
}

/* A one-iteration solve has the same setup on the host as a long one, so their difference times the
 * iterations alone. The long one stops before it converges, and so before any refinement. */
void bench_cg(const Bench *b, WispError *error) {
    const int64_t side = bench_size(fmin(cbrt(b->bytes / 256), 256), 8);
    WispMatrix A = laplacian_matrix(side, error);
    const WispSolveResult brief = time_solve(b, &A, WISP_METHOD_CG, 1, error);
    const WispSolveResult whole = time_solve(b, &A, WISP_METHOD_CG, (int)(3 * side / 2), error);
    const double n = (double)A.rows, bytes = cg_bytes(b, &A);
    host_matrix_free(&A);
    if (error->status != WISP_OK)
        return;
    const double more = whole.seconds - brief.seconds;
    const double seconds = more > 0 ? more / (whole.iterations - brief.iterations) : (double)NAN;
    const double share = bytes / seconds / b->bandwidth;
    if (b->options->json) {
        json_open("cg", '{');
        json_number("n", n);
        json_number("iterations", whole.iterations);
        json_number("seconds", whole.seconds);
        json_number("residual", whole.residual);
        json_number("ms_per_iteration", 1e3 * seconds);
        json_number("least_bytes", bytes);
        json_number("share_of_bandwidth", share);
        json_close('}');
    } else if (isnan(seconds)) {
        printf("sparse CG, N = %-13.0f too brief to time\n", n);
    } else {
        printf("sparse CG, N = %-13.0f %9.3g ms an iteration, %.0f%% of that bandwidth\n", n,
               1e3 * seconds, 100 * share);
    }
}

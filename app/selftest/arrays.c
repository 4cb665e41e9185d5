/* Checks of the array library: broadcasts, axes, slices, elements of any type, duals, scatter. */
#include "app/selftest/arrays_kernels.h"
#include "app/selftest/reference_matrix.h"
#include "base/text.h"
#include "engine/map.h"

/* Tiny, odd, a few long slices and many short ones, either way round. */
static const int shapes[][2] = {{1, 1}, {37, 19}, {301, 259}, {33001, 3}, {3, 33001}};

static double cell(ReferenceMatrix A, int i, int j) {
    return creal(CELL(A, i % A.rows, j % A.cols));
}

/* Element n of slice s. */
static double along(ReferenceMatrix A, int axis, int s, int n) {
    return axis == 0 ? cell(A, n, s) : cell(A, s, n);
}

static Array poisoned(Trial *t, int64_t count, int64_t size) {
    return trial_upload(t, memset(trial_host(t, count, size), 0xff, (size_t)(count * size)), count,
                        size);
}

/* Tries each of the three operands as a matrix, a column, a row and one element. */
static void check_broadcast(Trial *t) {
    enum { ROWS = 37, COLS = 5 };
    ReferenceMatrix tables[3][4];
    Matrix operands[3][4];
    for (int n = 0; n < 3; n++)
        for (int kind = 0; kind < 4; kind++) {
            tables[n][kind] = reference_random(t, kind & 1 ? ROWS : 1, kind & 2 ? COLS : 1, false);
            operands[n][kind] = reference_upload(t, tables[n][kind], 1 + n);
        }
    for (int kinds = 0; kinds < 64; kinds++) {
        const int a = kinds % 4, x = kinds / 4 % 4, y = kinds / 16;
        const ReferenceMatrix want = reference_filled(t, ROWS, COLS, false, NOT_A_NUMBER);
        const Matrix Z = reference_upload(t, want, 2);
        const OwnWaveArgs args = {
            matrix_view(t->e, Z, Z), matrix_broadcast(t->e, operands[0][a], Z),
            matrix_broadcast(t->e, operands[1][x], Z), matrix_broadcast(t->e, operands[2][y], Z)};
        LAUNCH(t->e, own_wave, matrix_box(t->e, Z), &args);
        FOR_CELLS (i, j, want)
            CELL(want, i, j) =
                cell(tables[0][a], i, j) * cell(tables[1][x], i, j) + exp(cell(tables[2][y], i, j));
        reference_compare(t, Z, want, 4);
    }
}

/* The terms are multiples of 2⁻²³, so every order of adding is exact. */
static void compare_sums(Trial *t, ReferenceMatrix X, const OwnTermArgs *args, int axis) {
    const Box box = box_of(X.rows, X.cols, 1);
    const Array sums = poisoned(t, box.high[1 - axis], sizeof(Wide));
    const Scalar total = pool_scalar(t->e, &t->pool);
    REDUCE_ALONG(t->e, sums, own_sum, box, axis, args);
    REDUCE(t->e, total, own_sum, box, args);
    const Wide *got = trial_download(t, sums);
    double all = 0;
    for (int s = 0; s < box.high[1 - axis]; s++) {
        double sum = 0;
        for (int n = 0; n < box.high[axis]; n++)
            sum += along(X, axis, s, n);
        trial_compare(t, got[s], sum, 1);
        all += sum;
    }
    trial_compare(t, scalar_read(t->e, total), all, 1);
}

static void compare_lowest(Trial *t, ReferenceMatrix X, const OwnTermArgs *args, int axis) {
    const Box box = box_of(X.rows, X.cols, 1);
    const Array lows = poisoned(t, box.high[1 - axis], sizeof(Lowest));
    REDUCE_ALONG(t->e, lows, own_lowest, box, axis, args);
    const Lowest *got = trial_download(t, lows);
    const double sign = args->negate ? -1 : 1;
    for (int s = 0; s < box.high[1 - axis]; s++) {
        int best = 0;
        for (int n = 0; n < box.high[axis]; n++)
            best = sign * along(X, axis, s, n) < sign * along(X, axis, s, best) ? n : best;
        trial_compare(t, got[s].least, sign * along(X, axis, s, best), 1);
        trial_compare(t, got[s].where, s + best, 1);
        trial_compare(t, got[s].count, box.high[axis], 1);
    }
}

static void check_axes(Trial *t) {
    for (int n = 0; n < COUNT_OF(shapes); n++) {
        const ReferenceMatrix X = reference_random(t, shapes[n][0], shapes[n][1], false);
        const Matrix A = reference_upload(t, X, 3);
        const OwnTermArgs args = {matrix_view(t->e, A, A), .negate = n % 2};
        for (int axis = 0; axis < 2; axis++) {
            compare_sums(t, X, &args, axis);
            compare_lowest(t, X, &args, axis);
        }
    }
    compare_sums(t, (ReferenceMatrix){.cols = 5}, &(OwnTermArgs){0}, 0);
    compare_sums(t, (ReferenceMatrix){.rows = 5}, &(OwnTermArgs){0}, 1);
    compare_sums(t, (ReferenceMatrix){.rows = 5}, &(OwnTermArgs){0}, 0);
}

static void compare_running_sums(Trial *t, ReferenceMatrix X, int axis) {
    const int slices = axis == 0 ? X.cols : X.rows, length = axis == 0 ? X.rows : X.cols;
    const Matrix A = reference_upload(t, X, 1);
    const Array totals = trial_nans(t, slices);
    LAUNCH_SLICES(t->e, own_running_sum, A, axis,
                  &(OwnSliceArgs){matrix_slices(t->e, A, axis), totals.view});
    const Real *got = trial_download(t, totals);
    for (int s = 0; s < slices; s++) {
        for (int n = 1; n < length; n++)
            CELL(X, axis == 0 ? n : s, axis == 0 ? s : n) += along(X, axis, s, n - 1);
        trial_compare(t, got[s], along(X, axis, s, length - 1), sqrt(length));
    }
    reference_compare(t, A, X, sqrt(length));
}

static void check_slices(Trial *t) {
    for (int n = 0; n < COUNT_OF(shapes); n++)
        for (int axis = 0; axis < 2; axis++)
            compare_running_sums(t, reference_random(t, shapes[n][0], shapes[n][1], false), axis);
}

static void check_own_elements(Trial *t) {
    enum { ROWS = 67, COLS = 3, STRIDE = ROWS + 2, COUNT = STRIDE * COLS };
    const Token tokens[COLS] = {{-7, "smoke"}, {30001, "vortex"}, {5, "wake"}};
    int numbers[ROWS];
    for (int i = 0; i < ROWS; i++)
        numbers[i] = INT32_MAX - 977 * i;
    const Matrix to = {poisoned(t, COUNT, sizeof(Token)), ROWS, COLS, STRIDE};
    const Matrix products = {poisoned(t, COUNT, sizeof(Int64)), ROWS, COLS, STRIDE};
    const OwnTokenArgs args = {
        matrix_view(t->e, to, to), matrix_view(t->e, products, to),
        matrix_broadcast(t->e, matrix_of_row(trial_upload(t, tokens, COLS, sizeof(Token))), to),
        matrix_broadcast(t->e, matrix_of(trial_upload(t, numbers, ROWS, sizeof(int))), to)};
    LAUNCH(t->e, own_tokens, matrix_box(t->e, to), &args);
    const Token *got = trial_download(t, to.values);
    const Int64 *got_products = trial_download(t, products.values);
    for (int c = 0; c < COUNT; c++) {
        const int i = c % STRIDE;
        Token want = tokens[c / STRIDE];
        trial_compare(t, got_products[c], i < ROWS ? (double)numbers[i] * want.count : -1, 1);
        if (i < ROWS)
            want.letters[7] = (char)(numbers[i] % 100);
        else
            memset(&want, 0xff, sizeof want);
        trial_compare(t, memcmp(&got[c], &want, sizeof want), 0, 1);
    }
}

static void check_functions(Trial *t) {
    enum { N = 101 };
    Real *values = trial_host(t, N, sizeof *values);
    for (int n = 0; n < N; n++)
        values[n] = (Real)(2 * n + 7) / 256;
    const Array duals = poisoned(t, N * OWN_FUNCTIONS, sizeof(Dual));
    LAUNCH(t->e, own_functions, box_of(N, 1, 1),
           &(OwnDualArgs){trial_reals(t, values, N).view, duals.view, N});
    const Dual *got = trial_download(t, duals);
    for (int n = 0; n < N; n++) {
        const double x = (2 * n + 7) / 256.0;
        const double want[OWN_FUNCTIONS][2] = {{x * x + x, 2 * x + 1},
                                               {x / (1 + x), pow(1 + x, -2)},
                                               {fabs(1 - 2 * x), x < 0.5 ? -2 : 2},
                                               {sqrt(x), 0.5 / sqrt(x)},
                                               {x * x * sqrt(x), 2.5 * x * sqrt(x)},
                                               {exp(x), exp(x)},
                                               {log(x), 1 / x},
                                               {sin(x), cos(x)},
                                               {cos(x), -sin(x)},
                                               {tanh(x), pow(cosh(x), -2)},
                                               {tan(x), 0},
                                               {atan2(x, -2), 0},
                                               {0, 0},
                                               {1, 0}};
        for (int f = 0; f < OWN_FUNCTIONS; f++) {
            trial_compare(t, got[n + f * N].value, want[f][0], fabs(want[f][0]));
            trial_compare(t, got[n + f * N].slope, 2 * want[f][1], fabs(2 * want[f][1]));
        }
    }
}

/* Region 0 takes a NaN, region 1 a term past the bound, and the last region nothing. The rest
 * of the terms have exact sums. */
static void check_scatter(Trial *t) {
    enum { N = 200003, REGIONS = 7 };
    Real *terms = trial_host(t, N, sizeof *terms);
    int *regions = trial_host(t, N, sizeof *regions);
    double want[REGIONS] = {(double)NAN, (double)NAN};
    for (int n = 0; n < N; n++) {
        const double term = trial_exact(t);
        terms[n] = n == 6000 ? (Real)NAN : n == 6001 ? 2 * N : (Real)term;
        regions[n] = n % (REGIONS - 1);
        want[regions[n]] += term;
    }
    const Array sums = poisoned(t, REGIONS, sizeof(Fixed));
    const OwnScatterArgs args = {trial_reals(t, terms, N).view,
                                 trial_upload(t, regions, N, sizeof(int)).view, sums.view,
                                 fixed_scale(N)};
    array_clear(t->e, sums);
    LAUNCH(t->e, own_scatter, box_of(N, 1, 1), &args);
    const Fixed *got = trial_download(t, sums);
    for (int r = 0; r < REGIONS; r++)
        trial_compare(t, fixed_value(got[r], args.scale), want[r], 1);
}

/* Sums far past the bound of their terms: upward, downward, and up and then back down. */
static void check_scatter_carries(Trial *t) {
    enum { N = 60000, REGIONS = 3, LAUNCHES = 2 };
    Real *terms = trial_host(t, N, sizeof *terms);
    int *regions = trial_host(t, N, sizeof *regions);
    double want[REGIONS] = {0};
    for (int n = 0; n < N; n++) {
        regions[n] = n % REGIONS;
        const bool is_negative = regions[n] == 1 || (regions[n] == 2 && n > N / 2);
        terms[n] = (Real)(1 + n % 7) / (Real)(is_negative ? -8 : 8);
        want[regions[n]] += LAUNCHES * (double)terms[n];
    }
    const Array sums = poisoned(t, REGIONS, sizeof(Fixed));
    const OwnScatterArgs args = {trial_reals(t, terms, N).view,
                                 trial_upload(t, regions, N, sizeof(int)).view, sums.view,
                                 fixed_scale(1)};
    array_clear(t->e, sums);
    for (int launch = 0; launch < LAUNCHES; launch++)
        LAUNCH(t->e, own_scatter, box_of(N, 1, 1), &args);
    const Fixed *got = trial_download(t, sums);
    for (int r = 0; r < REGIONS; r++)
        trial_compare(t, fixed_value(got[r], args.scale), want[r], 1);
}

const Check array_checks[] = {{"arrays: broadcast", check_broadcast, 4},
                              {"arrays: reductions along an axis", check_axes, 0},
                              {"arrays: a function of each slice", check_slices, 2},
                              {"arrays: structs and integers", check_own_elements, 0},
                              {"arrays: functions and their derivatives", check_functions, 8},
                              {"arrays: fixed-point scatter", check_scatter, 0},
                              {"arrays: fixed-point sums that carry", check_scatter_carries, 0},
                              {0}};

#include "app/api/selftest_compiler.h"

#include <math.h>

/* The box takes many blocks, and its rows take two passes. */
enum { ROW = 700, ROWS = 9, STEP = 3 };

/* Σ (i + STEP j) over the points of the result n. */
static int sum_of(WispExtent extent, int n) {
    const int along_i = ROW * (ROW - 1) / 2, along_j = STEP * ROWS * (ROWS - 1) / 2;
    return extent == WISP_ALONG_I   ? along_i + ROW * STEP * n
           : extent == WISP_ALONG_J ? along_j + ROWS * n
                                    : ROWS * along_i + ROW * along_j;
}

static double wrong_sums(WispEngine *engine, WispExtent extent, WispAddress sums,
                         WispError *error) {
    const WispKernelSource source = {
        .body = "return at.i + step * at.j;",
        .parameters = &(WispParameter){"int", "step", NULL},
        .parameter_count = 1,
        .argument_bytes = sizeof(int),
        .reduction = &(WispReduction){"int", "0", "int_add", sizeof(int), extent}};
    const WispKernel *kernel = wisp_kernel_compile(engine, &source, error);
    const WispBox box = {.high = {ROW, ROWS, 1}};
    const int count = extent == WISP_ALONG_I ? ROWS : extent == WISP_ALONG_J ? ROW : 1;
    int found[ROW], wrong = 0;
    if (!kernel || !wisp_kernel_launch(engine, kernel, &box, &(int){STEP}, sums, error) ||
        !wisp_memory_download(engine, found, sums, count * (int64_t)sizeof *found, error))
        return (double)NAN;
    for (int n = 0; n < count; n++)
        wrong += found[n] != sum_of(extent, n);
    return wrong;
}

double compiled_kernels_error(WispEngine *engine, WispError *error) {
    const WispAddress sums = wisp_memory_allocate(engine, sizeof(int[ROW]), error);
    double wrong = 0;
    for (WispExtent extent = WISP_OVER_BOX; extent <= WISP_ALONG_J; extent++)
        wrong += wrong_sums(engine, extent, sums, error);
    wisp_memory_free(engine, sums, sizeof(int[ROW]));
    return wrong;
}

/* The derivative of a kernel's result by one of its arguments, through dual numbers. */
#include "derivative_kernels.h"
#include "example.h"

int main(void) {
    Engine *e = example_start();
    Pool pool = {0};
    const Array times = pool_upload(e, &pool, (Real[]){1, 2, 3, 4}, 4, sizeof(Real));
    const Scalar result = pool_scalar(e, &pool);

    /* Evaluates at k = 1/2. Giving k a slope of 1 makes every later slope a derivative with respect
     * to k. */
    REDUCE(e, result, decay, box_of(4, 1, 1), &(DecayArgs){times.view, dual_of((Real)0.5, 1)});

    Dual f;
    scalar_download(e, &f, result, sizeof f);
    printf("value %.15g\nderivative %.15g\n", (double)f.value, (double)f.slope);
    return example_finish(e, &pool);
}

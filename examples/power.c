/* The dominant eigenvalue of a matrix, by power iteration. */
#include "engine/matrix.h"
#include "example.h"

int main(void) {
    Engine *e = example_start();
    Pool pool = {0};
    const Real entries[] = {2, -1, 0, -1, 2, -1, 0, -1, 2};
    const Matrix A = {pool_upload(e, &pool, entries, 9, sizeof(Real)), 3, 3, 3};
    const Array b = pool_zeros(e, &pool, 3), ab = pool_zeros(e, &pool, 3);
    const Scalar eigenvalue = pool_scalar(e, &pool);

    array_random(e, b, 1);
    for (int i = 0; i < 100; i++) { /* the host never waits in here */
        matrix_apply(e, ab, A, b);
        array_normalize(e, b, ab);
    }
    matrix_apply(e, ab, A, b);
    array_dot(e, eigenvalue, b, ab); /* λ = b·Ab, as ‖b‖ = 1 */
    printf("eigenvalue %.15g\n", scalar_read(e, eigenvalue));
    return example_finish(e, &pool);
}

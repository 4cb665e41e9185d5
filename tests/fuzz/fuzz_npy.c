/* Fuzzes the .npy reader. */
#include "io/matrix/npy.h"
#include "tests/fuzz/matrix_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_matrix(data, size, npy_read);
}

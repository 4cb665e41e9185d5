/* Fuzzes the reader of text tables. */
#include "io/matrix/table.h"
#include "tests/fuzz/matrix_checks.h"

static bool parse(Reader *r, WispMatrix *A) {
    return table_read(r, reader_line(r), A);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_matrix(data, size, parse);
}

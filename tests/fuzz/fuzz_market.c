/* Fuzzes the Matrix Market reader. */
#include "io/matrix/market.h"
#include "tests/fuzz/matrix_checks.h"

static bool parse(Reader *r, WispMatrix *A) {
    const char *const line = reader_line(r);
    return line && market_is_banner(line) ? market_read(r, line, A) : reader_fail(r, "no banner");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_matrix(data, size, parse);
}

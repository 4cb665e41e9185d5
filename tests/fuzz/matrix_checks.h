#ifndef WISP_TESTS_FUZZ_MATRIX_CHECKS_H
#define WISP_TESTS_FUZZ_MATRIX_CHECKS_H

#include <math.h>
#include <string.h>

#include "base/host_matrix.h"
#include "io/reader.h"
#include "tests/fuzz/fuzz.h"

static inline void require_valid(const WispMatrix *A) {
    REQUIRE(A->rows >= 1 && A->cols >= 1);
    for (int64_t k = 0; k < host_matrix_entries(A) * host_matrix_parts(A); k++)
        REQUIRE(isfinite(A->values[k]));
    for (int64_t i = 0; A->starts && i < A->rows; i++) {
        REQUIRE(A->starts[0] == 0 && A->starts[i] <= A->starts[i + 1]);
        for (int32_t k = A->starts[i], last = -1; k < A->starts[i + 1]; last = A->columns[k++])
            REQUIRE(last < A->columns[k] && A->columns[k] < A->cols);
    }
}

/* Any bytes must give a valid matrix, or an error that names the file. */
static inline int fuzz_matrix(const uint8_t *data, size_t size,
                              bool (*parse)(Reader *, WispMatrix *)) {
    const ShortText name = fuzz_file(data, size);
    WispMatrix A = {0};
    WispNotes notes = {""};
    WispError error = {0};
    Reader r;
    const bool done = reader_open(&r, name.text, &notes) && parse(&r, &A);
    REQUIRE(reader_close(&r, &error) == done);
    if (done)
        require_valid(&A);
    else
        REQUIRE(error.status == WISP_BAD_INPUT && strstr(error.message, name.text));
    host_matrix_free(&A);
    return 0;
}

#endif

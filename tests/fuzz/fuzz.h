/* What every fuzzer needs. */
#ifndef WISP_TESTS_FUZZ_FUZZ_H
#define WISP_TESTS_FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

#define REQUIRE(claim) ((claim) ? (void)0 : (fputs("false: " #claim "\n", stderr), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The name of a file in memory that holds these bytes until the next call. */
static inline ShortText fuzz_file(const uint8_t *data, size_t size) {
    static int file = -1;
    if (file < 0)
        file = memfd_create("input", 0);
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    ShortText name;
    text_format(name.text, sizeof name.text, "/dev/fd/%d", file);
    return name;
}

#endif

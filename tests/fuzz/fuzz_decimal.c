/* Every number must read as the C library reads it, to the bit. */
#include <math.h>
#include <string.h>

#include "io/decimal.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char text[512] = "", *libc_end;
    memcpy(text, data, size < sizeof text ? size : sizeof text - 1);
    double ours = 0;
    const char *const end = decimal_scan(text, true, &ours);
    for (char *c = text; *c; c++)
        if (*c == 'd' || *c == 'D' || (*c == ',' && is_digit(c[1])))
            *c = *c == ',' ? '.' : 'e';
    text[strspn(text, "0123456789+-.eE")] = '\0';
    const double theirs = strtod(text, &libc_end);
    REQUIRE(libc_end == (end ? end : text));
    REQUIRE(!end || (ours == theirs && !signbit(ours) == !signbit(theirs)));
    return 0;
}

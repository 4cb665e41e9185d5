/* Decimal numbers as files spell them, read fast and rounded correctly, in any locale. */
#ifndef WISP_IO_DECIMAL_H
#define WISP_IO_DECIMAL_H

#include <stdbool.h>

/* Reads the number that `text` starts with, such as -.5, 12. or 1.5D+02, and returns its end, or
 * NULL if there is none. With `comma`, that may stand for the point. It may overflow to infinity.
 */
const char *decimal_scan(const char *text, bool comma, double *number);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

#endif

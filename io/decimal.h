/* A fast, correctly rounded parser of decimal numbers that ignores the locale. */
#ifndef WISP_IO_DECIMAL_H
#define WISP_IO_DECIMAL_H

#include <stdbool.h>

/* Parses the number at the start of `text`, such as -.5, 12. or 1.5D+02. Returns its end, or NULL
 * if there is no number. If `comma` is set, a decimal comma is accepted too. The result may
 * overflow to infinity. */
const char *decimal_scan(const char *text, bool comma, double *number);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

#endif

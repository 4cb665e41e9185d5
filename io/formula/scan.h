/* A first pass over a formula. It refuses what muparser would take for something else, such as
 * "0,5" and "x = 1", and names the mistakes for which muparser has only "unexpected token". */
#ifndef WISP_IO_FORMULA_SCAN_H
#define WISP_IO_FORMULA_SCAN_H

#include "base/text.h"

enum { FORMULA_MAX_LENGTH = 4096 };

/* Sets of variables. Bit n stands for letter n of FORMULA_VARIABLES. */
#define FORMULA_VARIABLES "xyzt"
enum { USES_Z = 4, USES_SPACE = 7, USES_TIME = 8 };

Phrase formula_variables_text(int variables); /* "x, y and t" */

/* Tidies the white space of `text` in place, and finds which of the `allowed` variables it uses.
 * A failure's message is the cause alone, with no place. */
bool formula_scan(char *text, int allowed, int *used, WispError *error);

#endif

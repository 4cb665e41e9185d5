/* Checks a formula before muparser sees it. It rejects text that muparser would misread, such as
 * "0,5" and "x = 1", and explains the errors that muparser only calls "unexpected token". */
#ifndef WISP_IO_FORMULA_SCAN_H
#define WISP_IO_FORMULA_SCAN_H

#include "base/text.h"

enum { FORMULA_MAX_LENGTH = 4096 };

/* Sets of variables. Bit n stands for letter n of FORMULA_VARIABLES. */
#define FORMULA_VARIABLES "xyzt"
enum { USES_Z = 4, USES_SPACE = 7, USES_TIME = 8 };

ShortText formula_variables_text(int variables); /* "x, y and t" */

/* Normalises the white space of `text` in place, checks its tokens, and finds which of the
 * `allowed` variables it uses. An error message has only the cause, with no location. */
bool formula_scan(char *text, int allowed, int *used, WispError *error);

#endif

/* Formulas from text, by muparser. */
#ifndef WISP_IO_FORMULA_FORMULA_H
#define WISP_IO_FORMULA_FORMULA_H

#include "base/formula.h"
#include "io/formula/scan.h"

/* Gives the value of a text that uses none of the `allowed` variables, and else a formula, for
 * the caller to free. A failure's message is the cause alone, with no place. */
bool formula_parse(const char *text, int allowed, const char *place, Quantity *quantity,
                   WispError *error);

void formula_free(void *formula);

#endif

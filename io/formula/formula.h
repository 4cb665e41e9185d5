/* Compiles the formulas of a scene with muparser. */
#ifndef WISP_IO_FORMULA_FORMULA_H
#define WISP_IO_FORMULA_FORMULA_H

#include "base/formula.h"
#include "io/formula/scan.h"

/* Parses `text`, which may use the `allowed` variables. If it uses none, the quantity is a
 * constant. Otherwise it holds a formula, which the caller frees. An error message has only the
 * cause, with no location. */
bool formula_parse(const char *text, int allowed, const char *place, Quantity *quantity,
                   WispError *error);

void formula_free(void *formula);

#endif

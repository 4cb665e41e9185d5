/* Compiles a formula into the steps that an engine takes. muparser does not show its own. */
#ifndef WISP_IO_FORMULA_POSTFIX_H
#define WISP_IO_FORMULA_POSTFIX_H

#include "base/error.h"
#include "base/formula.h"

/* Of a text that formula_parse has accepted. The caller frees the result. An error message has only
 * the cause. */
FormulaStep *formula_to_postfix(const char *text, WispError *error);

#endif

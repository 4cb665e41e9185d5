/* Recording a failure for the caller. */
#ifndef WISP_BASE_ERROR_H
#define WISP_BASE_ERROR_H

#include <stdarg.h>

#include "base/types.h"

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* Keeps the first failure, as one line. Returns false, so that `return error_set(…)` fails. */
bool error_set(WispError *error, WispStatus status, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same, with the message led by "place: ". */
bool error_set_at(WispError *error, WispStatus status, const char *place, const char *format,
                  va_list arguments) PRINTF_LIKE(4, 0);

/* Passes on the failure in `from`, if it holds one. Returns whether it held none. */
bool error_pass(WispError *to, const WispError *from);

/* Zeroed host memory, or NULL with the failure recorded. */
void *error_calloc(WispError *error, int64_t count, int64_t size);

#endif

/* Recording a failure for the caller. */
#ifndef WISP_BASE_ERROR_H
#define WISP_BASE_ERROR_H

#include <stdarg.h>

#include "base/types.h"

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* Records a failure as one line, unless `error` already holds one. Always returns false, so a
 * caller can write `return error_set(…)`. */
bool error_set(WispError *error, WispStatus status, const char *format, ...) PRINTF_LIKE(3, 4);

/* As error_set, with the message prefixed by "place: ". */
bool error_set_at(WispError *error, WispStatus status, const char *place, const char *format,
                  va_list arguments) PRINTF_LIKE(4, 0);

/* Copies any failure in `from` to `to`, unless that already holds one. Returns true if `from` holds
 * no failure. */
bool error_pass(WispError *to, const WispError *from);

/* As calloc, but records the failure when it returns NULL. */
void *error_calloc(WispError *error, int64_t count, int64_t size);

#endif

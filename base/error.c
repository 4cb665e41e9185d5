#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

bool error_set_at(WispError *error, WispStatus status, const char *place, const char *format,
                  va_list arguments) {
    if (error->status != WISP_OK)
        return false;
    error->status = status;
    char cause[sizeof error->message];
    vsnprintf(cause, sizeof cause, format, arguments);
    text_format(error->message, sizeof error->message, "%s%s%s", place, *place ? ": " : "", cause);
    text_to_one_line(error->message);
    return false;
}

bool error_set(WispError *error, WispStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_at(error, status, "", format, arguments);
    va_end(arguments);
    return false;
}

bool error_pass(WispError *to, const WispError *from) {
    if (to->status == WISP_OK && from->status != WISP_OK)
        *to = *from;
    return from->status == WISP_OK;
}

void *error_calloc(WispError *error, int64_t count, int64_t size) {
    void *memory = calloc(count > 0 ? (size_t)count : 1, (size_t)size);
    if (!memory)
        error_set(error, WISP_FAILED, "the host could not allocate %s",
                  text_of_bytes((double)count * (double)size).text);
    return memory;
}

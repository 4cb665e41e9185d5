/* Checks of the pointers that a caller passes. */
#ifndef WISP_APP_API_ARGUMENTS_H
#define WISP_APP_API_ARGUMENTS_H

#include "base/communicator.h"
#include "base/error.h"

static inline bool check_not_null(const char *call, const char *name, const void *pointer,
                                  WispError *error) {
    if (!pointer)
        error_set(error, WISP_BAD_INPUT, "%s: '%s' is NULL", call, name);
    return pointer != 0;
}

/* Returns false if the parameter is NULL, with an error that names it and the call. */
#define NOT_NULL(parameter, error) check_not_null(__func__, #parameter, parameter, error)

/* The same for an address on an engine. */
#define NOT_ZERO(address, error) ((address) || check_not_null(__func__, #address, NULL, error))

static inline bool check_one_rank(const char *call, const Communicator *c, WispError *error) {
    return !c ||
           error_set(error, WISP_BAD_INPUT, "%s works on one rank only, not on %d", call, c->size);
}

#endif

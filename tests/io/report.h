/* Error reporting for the test programs that carry on after a failure. */
#ifndef WISP_TESTS_IO_REPORT_H
#define WISP_TESTS_IO_REPORT_H

#include <stdio.h>

#include "app/api/wisp.h"

/* Prints and clears the error, if any. Returns its status, or else `status`. */
static inline int report(WispError *error, int status) {
    if (error->status != WISP_OK) {
        fprintf(stderr, "%s\n", error->message);
        status = (int)error->status;
    }
    error->status = WISP_OK;
    return status;
}

#endif

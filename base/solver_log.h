/* The methods that the solvers have tried, and the user's monitor of their progress. */
#ifndef WISP_BASE_SOLVER_LOG_H
#define WISP_BASE_SOLVER_LOG_H

#include "base/types.h"

enum { LOG_ATTEMPTS = 32 };

typedef struct {
    WispAttempt attempts[LOG_ATTEMPTS];
    int count;
    WispMonitor *monitor; /* may be NULL */
    void *context;
} SolverLog;

/* Adds an attempt and reports it. In a full log it takes the place of the last. */
WispAttempt *solver_log_begin(SolverLog *log, const char *method, const char *preconditioner,
                              const char *reason);

static inline void solver_log_report(const SolverLog *log, const WispAttempt *attempt) {
    if (log->monitor)
        log->monitor(log->context, attempt);
}

#endif

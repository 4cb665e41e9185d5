#include "base/solver_log.h"

#include <math.h>

#include "base/text.h"

WispAttempt *solver_log_begin(SolverLog *log, const char *method, const char *preconditioner,
                              const char *reason) {
    log->count += log->count < LOG_ATTEMPTS;
    WispAttempt *attempt = &log->attempts[log->count - 1];
    *attempt = (WispAttempt){.residual = (double)NAN};
    text_format(attempt->method, sizeof attempt->method, "%s", method);
    text_format(attempt->preconditioner, sizeof attempt->preconditioner, "%s", preconditioner);
    text_format(attempt->reason, sizeof attempt->reason, "%s", reason);
    solver_log_report(log, attempt);
    return attempt;
}

#include "solvers/watch.h"

#include <math.h>

#include "base/text.h"

/* Krylov methods often start slowly, so the first verdict waits for an eighth of the allowance. */
Watch watch_start(const SolverLog *log, WispAttempt *attempt, double allowance, int limit) {
    return (Watch){log,
                   attempt,
                   allowance,
                   limit,
                   .least = (double)INFINITY,
                   .next_check = (int)fmin(fmax(allowance / 16, 10), 250)};
}

/* The checks come at doubling counts, and each judges the half of the iterations since the last. */
bool watch_goes_on(Watch *w, int counter, double residual, double target) {
    const int added = counter > w->counter ? counter - w->counter : 0;
    w->counter = counter;
    w->iterations += added;
    w->first = w->first > 0 ? w->first : residual;
    w->least = added > 0 ? fmin(w->least, residual) : w->least;
    w->attempt->iterations += added;
    w->attempt->residual = residual / w->first;
    if (added > 0)
        solver_log_report(w->log, w->attempt);
    if (w->iterations >= w->next_check && residual > target) {
        const double gain = log(w->marked / w->least) / (w->iterations / 2.0);
        w->needed = w->marked == 0 ? 0
                    : gain > 0     ? log(w->least / target) / gain
                                   : (double)INFINITY;
        w->is_hopeless = isfinite(w->allowance) &&
                         w->needed > fmin(w->allowance, 2.0 * (w->limit - w->iterations));
        w->marked = w->least;
        w->next_check = (int)fmin(2.0 * w->iterations, INT32_MAX);
    }
    return !w->is_hopeless || residual <= target;
}

void watch_explain(const Watch *w, char *text, int size) {
    text_format(text, (size_t)size, "its residual ");
    if (w->needed > 1e6)
        text_append(text, (size_t)size, "stopped falling after %d iterations", w->iterations);
    else
        text_append(text, (size_t)size,
                    "fell so slowly in %d iterations that it would need about %.0f more",
                    w->iterations, w->needed);
}

/* Checks of power iteration on matrices whose eigenvalues are known. */
#include "selftest/table.h"
#include "solvers/power.h"

/* d on the diagonal and −1 elsewhere has d + 1 − n once, for the vector of ones, and else d + 1. */
static void check_dominant(Trial *t, int n, double d, double dominant) {
    const Table A = table_filled(t, n, n, false, -1);
    for (int i = 0; i < n; i++)
        CELL(A, i, i) = d;
    const PowerResult result =
        power_iterate(t->e, table_upload(t, A, 1), &(WispPowerOptions){.iterations = 100});
    trial_compare(t, result.eigenvalue, dominant, fabs(dominant));
    trial_compare(t, result.residual, 0, 1);
}

static void check_power(Trial *t) {
    check_dominant(t, 4, 4, 5);
    check_dominant(t, 101, 9, -91);
}

const Check power_checks[] = {{"power iteration", check_power, 50}, {0}};

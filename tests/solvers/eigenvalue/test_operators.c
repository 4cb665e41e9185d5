/* eigen_solve on operators of one's own. */
#include "solvers/eigen.h"
#include "tests/support/testing.h"

enum { ROWS = 40 };

/* diag(1, 2, …) if `shift` is NaN, and else 3 (that − shift I)⁻¹. */
static Operator diagonal(Trial *t, double shift) {
    Real values[ROWS];
    for (int i = 0; i < ROWS; i++)
        values[i] = (Real)(isnan(shift) ? i + 1 : 3 / (i + 1 - shift));
    Array *d = trial_host(t, 1, sizeof *d);
    *d = trial_reals(t, values, ROWS);
    return operator_of_diagonal(d);
}

static void an_inverse_gives_the_eigenvalues_nearest_its_shift(void **state) {
    Trial *t = *state;
    const Eigenproblem problem = {.A = diagonal(t, (double)NAN),
                                  .is_hermitian = true,
                                  .inverse = diagonal(t, 17.3),
                                  .shift = 17.3};
    const WispPowerOptions options = {.count = 3, .tolerance = 1e-5, .max_iterations = 1000};
    const Eigenpairs found = eigen_solve(t->e, &t->pool, &problem, &options);
    assert_true(found.converged);
    assert_int_equal(found.count, 3);
    const double nearest[] = {17, 18, 16};
    for (int k = 0; k < 3; k++) {
        assert_near(cabs(found.estimates[k].value - nearest[k]), 0, 1e-4);
        assert_near(cabs(found.vectors[k * ROWS + (int)nearest[k] - 1]), 1, 1e-4);
    }
}

TEST_GROUP(operators, TEST(an_inverse_gives_the_eigenvalues_nearest_its_shift))

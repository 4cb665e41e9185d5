/* The iterative solvers on right-hand sides of any magnitude. */
#include "solvers/krylov.h"
#include "tests/support/testing.h"

enum { N = 200 };

/* diag(d) x = b, with d in 1 … 3 times `gain`, and x in 1 … 3 times `size`. */
typedef struct {
    Array d, x, b;
    Real *solution;
    double norm; /* of b */
} System;

static System system_of(Trial *t, double gain, double size) {
    Real d[N], b[N];
    System s = {.x = pool_zeros(t->e, &t->pool, N), .solution = trial_host(t, N, sizeof(Real))};
    for (int i = 0; i < N; i++) {
        d[i] = (Real)(gain * (2 + trial_uniform(t)));
        b[i] = (Real)((double)d[i] * size * (2 + trial_uniform(t)));
        s.solution[i] = b[i] / d[i];
        s.norm = hypot(s.norm, (double)b[i]);
    }
    s.d = trial_reals(t, d, N);
    s.b = trial_reals(t, b, N);
    return s;
}

static Krylov solver_of(Trial *t, WispMethod method, const System *s) {
    return krylov_create(t->e, &t->pool, method, operator_of_diagonal(&s->d),
                         operator_identity(N, false));
}

static void check_solution(Trial *t, const System *s) {
    const Real *x = trial_download(t, s->x);
    for (int i = 0; i < N; i++)
        assert_near(x[i] / s->solution[i], 1, 1000 * EPSILON);
}

static void check_solved(Trial *t, const System *s, SolveResult result) {
    assert_int_equal(result.outcome, SOLVE_CONVERGED);
    check_solution(t, s);
}

static void a_right_hand_side_of_any_size_is_solved(void **state) {
    Trial *t = *state;
    static const double sizes[] = {(double)REAL_MIN * 2, 1e-30, 1e-12, 1, 1e12, 1e30,
                                   (double)REAL_MAX / 10};
    for (WispMethod method = WISP_METHOD_CG; method <= WISP_METHOD_GMRES; method++)
        for (int n = 0; n < COUNT_OF(sizes); n++) {
            const System s = system_of(t, 1, sizes[n]);
            const Krylov k = solver_of(t, method, &s);
            const SolveResult result = krylov_solve(t->e, &k, s.x, s.b, 20 * EPSILON, 60);
            check_solved(t, &s, result);
            assert_between(result.residual, 0, 20 * EPSILON);
        }
}

static void each_method_scales_the_residual_that_it_is_given(void **state) {
    Trial *t = *state;
    static const double sizes[] = {(double)REAL_MIN / EPSILON * 1e3, (double)REAL_MAX / 1e3};
    for (WispMethod method = WISP_METHOD_CG; method <= WISP_METHOD_GMRES; method++)
        for (int n = 0; n < COUNT_OF(sizes); n++) {
            const System s = system_of(t, 1, sizes[n]);
            const Krylov k = solver_of(t, method, &s);
            const SolveGoal goal = {20 * EPSILON * s.norm, .max_iterations = 60};
            array_copy(t->e, k.r, s.b);
            if (method == WISP_METHOD_CG)
                check_solved(t, &s, cg_iterate(t->e, &k.cg, k.A, k.M, s.x.view, s.norm, goal));
            else if (method == WISP_METHOD_BICGSTAB)
                check_solved(t, &s,
                             bicgstab_iterate(t->e, &k.bicgstab, k.A, k.M, s.x, s.norm, goal));
            else
                check_solved(t, &s, gmres_cycle(t->e, &k.gmres, k.A, k.M, s.x, s.norm, goal));
        }
}

static void a_first_guess_of_quite_another_size_does_no_harm(void **state) {
    Trial *t = *state;
    for (WispMethod method = WISP_METHOD_CG; method <= WISP_METHOD_GMRES; method++) {
        const System s = system_of(t, 1, (double)REAL_MIN * 1e3);
        const Krylov k = solver_of(t, method, &s);
        array_fill(t->e, s.x, 1e9);
        check_solved(t, &s, krylov_solve(t->e, &k, s.x, s.b, 20 * EPSILON, 60));
    }
}

static void a_solution_that_is_out_of_range_is_not_called_solved(void **state) {
    Trial *t = *state;
    for (WispMethod method = WISP_METHOD_CG; method <= WISP_METHOD_GMRES; method++)
        for (int large = 0; large < 2; large++) {
            const System s = system_of(t, large ? 1e-6 : 1e6, 1);
            const Krylov k = solver_of(t, method, &s);
            array_fill(t->e, s.b, large ? (double)REAL_MAX / 1e3 : (double)REAL_MIN * 2);
            assert_int_not_equal(krylov_solve(t->e, &k, s.x, s.b, 20 * EPSILON, 60).outcome,
                                 SOLVE_CONVERGED);
        }
}

/* Its residual falls through the whole range, and must not vanish into a false verdict. */
static void cg_with_no_tolerance_stalls_at_the_solution(void **state) {
    Trial *t = *state;
    const System s = system_of(t, 1, 1);
    const Krylov k = solver_of(t, WISP_METHOD_CG, &s);
    array_copy(t->e, k.r, s.b);
    const SolveResult result =
        cg_iterate(t->e, &k.cg, k.A, k.M, s.x.view, s.norm, (SolveGoal){.max_iterations = 999});
    assert_int_equal(result.outcome, SOLVE_STALLED);
    assert_between(result.residual, 0, (double)REAL_MIN);
    check_solution(t, &s);
}

TEST_GROUP(krylov, TEST(a_right_hand_side_of_any_size_is_solved),
           TEST(each_method_scales_the_residual_that_it_is_given),
           TEST(a_first_guess_of_quite_another_size_does_no_harm),
           TEST(a_solution_that_is_out_of_range_is_not_called_solved),
           TEST(cg_with_no_tolerance_stalls_at_the_solution))

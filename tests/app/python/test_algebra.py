"""Solves and eigenvalues from Python."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from matrices import line, line_values, plane, ring
from package import wisp
from scipy import sparse

RANDOM = np.random.default_rng(2)
A = RANDOM.normal(size=(9, 9)) + 9 * np.eye(9)
X = RANDOM.normal(size=(9, 2))


def unsorted_with_duplicates(a):
    """A CSR matrix that has each entry twice, halved, with its columns in descending order."""
    n = len(a)
    columns = np.tile(np.arange(n)[::-1], 2 * n)
    return sparse.csr_matrix(
        (np.tile(a[:, ::-1] / 2, 2).ravel(), columns, 2 * n * np.arange(n + 1))
    )


@pytest.mark.parametrize(
    "form",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        np.ndarray.tolist,
        lambda a: np.repeat(a, 2, 1)[:, ::2],
        lambda a: a.astype(a.dtype.newbyteorder()),
        lambda a: np.broadcast_to(np.asfortranarray(a), a.shape),  # read-only
        sparse.csc_matrix,
        sparse.coo_array,
        unsorted_with_duplicates,
    ],
)
@pytest.mark.parametrize("a", [A, A + 1j * A.T])
@pytest.mark.parametrize("x", [X, X[:, 0], 1j * X[:, 1]])
def test_a_solve_takes_any_layout(form, a, x):
    solution = wisp.solve(form(a), a @ x)
    assert solution.x.shape == x.shape
    np.testing.assert_allclose(solution.x, x, atol=1e-9)


def test_a_converted_matrix_stays_alive_during_the_solve():
    n = 600  # large enough for a freed copy to be unmapped
    np.testing.assert_allclose(wisp.solve(2 * np.eye(n, dtype=int), [4] * n).x, 2)


def test_least_squares_and_a_named_method():
    np.testing.assert_allclose(wisp.solve([[1], [1], [1]], [1, 2, 6]).x, [3])
    solution = wisp.solve(A, A @ X, method="gmres", precision="f32", tolerance=1e-4)
    assert (solution.method, solution.engine.precision) == ("gmres", "f32")
    assert 0 < solution.residual <= 1e-4
    assert 0 < solution.backward_error <= 1e-4
    assert np.abs(solution.x - X).max() / np.abs(X).max() <= solution.forward_error <= 1e-4


@pytest.mark.parametrize(
    ("a", "options", "verdict"),
    [
        (np.ones((9, 9)), {"method": "lu"}, "singular"),
        (-np.eye(9), {"method": "cholesky"}, "not positive definite"),
        (A, {"method": "gmres", "max_iterations": 1}, "not converged"),
    ],
)
def test_a_solve_that_fails_gives_its_verdict(a, options, verdict):
    with pytest.raises(wisp.NotConvergedError) as failure:
        wisp.solve(a, X, **options)
    result = failure.value.result
    assert (result.verdict, result.method, result.converged) == (verdict, options["method"], False)


def test_eigenvalues_of_the_second_difference():
    n = 20
    a = sparse.diags([-1, 2, -1], [-1, 0, 1], (n, n))
    known = 2 - 2 * np.cos(np.pi * np.arange(1, n + 1) / (n + 1))
    pairs = wisp.power(a, count=2)
    np.testing.assert_allclose(pairs.eigenvalues, known[:-3:-1])
    assert pairs.eigenvalues.dtype == float
    assert pairs.error_bound.shape == (2,)
    assert np.all(np.abs(pairs.eigenvalues - known[:-3:-1]) <= pairs.error_bound)
    assert np.all(pairs.error_bound < 1e-9)
    np.testing.assert_allclose(
        a @ pairs.eigenvectors, pairs.eigenvectors * known[:-3:-1], atol=1e-8
    )
    np.testing.assert_allclose(wisp.power(a, shift=0).eigenvalues, known[:1])
    assert not wisp.power(a, iterations=2).converged
    turn = wisp.power([[0, -2], [2, 0]]).eigenvalues
    np.testing.assert_allclose(sorted(turn, key=np.imag), [-2j, 2j], atol=1e-9)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: wisp.solve(np.ones((2, 2)), [1, 2]), wisp.NotConvergedError, "singular"),
        (lambda: wisp.solve(A, [1, 2]), wisp.InputError, "has 2 rows"),
        (lambda: wisp.solve([[np.nan]], [1]), wisp.InputError, "not finite in row 1"),
        (lambda: wisp.solve(A, X, method="guess"), wisp.InputError, "one of auto"),
        (lambda: wisp.solve([["1"]], [1]), wisp.InputError, "numbers"),
        (lambda: wisp.power([1, 2]), wisp.InputError, "two axes"),
        (lambda: wisp.power(np.zeros((0, 0))), wisp.InputError, "0×0"),
        (lambda: wisp.power(X), wisp.InputError, "square"),
        (lambda: wisp.power(line(999), max_iterations=1), wisp.NotConvergedError, "max-iterations"),
        (lambda: wisp.power(A, which="LM"), wisp.InputError, "one of largest"),
        (lambda: wisp.power(A, which="smallest", shift=1), wisp.InputError, "does not go with"),
        (lambda: wisp.solve(A, X, preconditioner="lu"), wisp.InputError, "one of auto"),
    ],
)
def test_failures_raise_with_the_cause(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_one_thread_starts_no_other_and_leaves_the_callers_openmp_setting():
    """OpenMP's threads live as long as the thread that started them, so they can be counted."""
    script = (
        "import ctypes, os, numpy, wisp\n"
        "from wisp._session import Session\n"
        "Session.run = Session._perform\n"
        "a = numpy.random.default_rng(0).normal(size=(300, 300))\n"
        "openmp = ctypes.CDLL('libgomp.so.1')\n"
        "before = len(os.listdir('/proc/self/task'))\n"
        "for m in a, a + a.T + 99 * numpy.eye(300), a + 1j * a.T:\n"
        "    wisp.solve(m, a[0], engine='cpu', threads=1)\n"
        "    wisp.power(m, count=60, iterations=1, engine='cpu', threads=1)\n"
        "print(len(os.listdir('/proc/self/task')) - before, openmp.omp_get_max_threads())"
    )
    env = os.environ | {"OMP_NUM_THREADS": "3"}
    assert subprocess.check_output([sys.executable, "-B", "-c", script], env=env) == b"0 3\n"


def test_ctrl_c_stops_a_solve_that_would_take_hours():
    script = (
        "import wisp, numpy, scipy.sparse as s\n"
        "a = s.diags([-1, 2, -1], [-1, 0, 1], (10**6, 10**6)).tocsr()\n"
        "try:\n"
        "    print(flush=True)\n"
        "    wisp.solve(a, numpy.ones(10**6), method='cg', preconditioner='none',"
        " max_iterations=10**9)\n"
        "except KeyboardInterrupt:\n"
        "    print(wisp.solve([[4]], [2]).x)"
    )
    with subprocess.Popen([sys.executable, "-B", "-c", script], stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == b"[0.5]\n"
        finally:
            child.kill()


def test_a_solver_keeps_its_factors_and_a_copy_of_the_matrix():
    a, x = plane(30), np.arange(900.0)
    b = a @ x
    with wisp.Solver(a) as solver:
        a.data[:] = 0
        first, second = solver.solve(b), solver.solve(np.c_[b, 1j * b])
        with pytest.raises(wisp.InputError, match="has 3 rows"):
            solver.solve(np.ones(3))
        np.testing.assert_allclose(solver.solve(-b).x, -x, atol=1e-7)
    np.testing.assert_allclose(second.x, np.c_[x, 1j * x], atol=1e-7)
    assert "narrow band" in first.attempts[0].reason
    assert [(a.method, "kept" in a.reason) for a in second.attempts] == [("cholesky", True)]
    with pytest.raises(wisp.InputError, match="closed"):
        solver.solve(b)


def test_a_solver_keeps_a_preconditioner_until_factors_would_have_paid():
    a = plane(220)
    b = a @ np.ones(220**2)
    named, automatic = wisp.Solver(a, preconditioner="amg"), wisp.Solver(a)
    attempts = [named.solve(b).attempts[0] for _ in range(2)]
    assert [(a.preconditioner, "kept" in a.reason) for a in attempts] == [
        ("amg", False),
        ("amg", True),
    ]
    assert attempts[1].iterations < attempts[0].iterations  # it knows its sensitivity
    methods = [automatic.solve(b).method for _ in range(8)]
    assert (methods[0], methods[-1]) == ("cg", "cholesky")


def test_progress_is_reported_and_may_stop_the_work():
    seen = []
    solution = wisp.solve(plane(30), np.ones(900), method="cg", progress=seen.append)
    assert [attempt.iterations for attempt in seen if attempt.residual > 0][:3] == [1, 2, 3]
    assert seen[-1].iterations == solution.attempts[0].iterations
    with pytest.raises(ZeroDivisionError):
        wisp.power(line(999), progress=lambda attempt: 1 / (attempt.iterations < 5))


def test_modes_with_a_mass():
    pairs = wisp.power(line(200), mass=4 * sparse.eye(200), which="smallest", count=2)
    np.testing.assert_allclose(pairs.eigenvalues, line_values(200)[:2] / 4, rtol=1e-10)
    np.testing.assert_allclose(4 * pairs.eigenvectors.T @ pairs.eigenvectors, np.eye(2), atol=1e-10)


def test_threads_factor_at_once_in_both_precisions():
    a = ring(40)

    def errors(precision):
        solutions = [wisp.solve(a, a @ np.ones(1600), precision=precision) for _ in range(10)]
        return [np.abs(solution.x - 1).max() for solution in solutions]

    with ThreadPoolExecutor(4) as threads:
        assert np.max(list(threads.map(errors, ["f32", "f64"] * 2))) < 1e-5

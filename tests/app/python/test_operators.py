"""The solvers, on an engine's arrays and on functions."""

import numpy as np
import pytest
import scipy.sparse
from conftest import FULL
from on_engines import assert_close, e, every, needs_simulator, opened, simulator_counts  # noqa: F401
from package import wisp
from scipy.sparse.linalg import LinearOperator, aslinearoperator

N = 40
SECOND_DIFFERENCE = 2 - 2 * np.cos(np.arange(1, N + 1) * np.pi / (N + 1))  # its eigenvalues


def tridiagonal(below, middle, above, n=N):
    return scipy.sparse.diags([below, middle, above], [-1, 0, 1], shape=(n, n))


def stencil(below, middle, above):
    def apply(x):
        y = middle * x
        y[1:] += below * x[:-1]
        y[:-1] += above * x[1:]
        return y

    return apply


def tolerance_of(engine):
    return 1e-5 if engine.precision == "f32" else 1e-10


@pytest.mark.parametrize("unit", [0, 1j])
def test_a_dense_system_with_badly_scaled_rows_and_columns(every, unit):
    if every.name == "opencl" and not FULL:
        pytest.skip("CLBlast takes 40 s to compile its product of matrices")
    rng = np.random.default_rng(0)
    rows, cols = 2.0 ** rng.integers(-20, 20, (2, 9, 1))
    a = rng.integers(-2, 3, (9, 9)) + unit * rng.integers(-2, 3, (9, 9)) + 12 * np.eye(9)
    x = rng.integers(1, 5, (9, 3)) * (1 + unit)
    for matrix in (every.asarray(rows * a * cols.T), every.asarray((rows * a * cols.T).T).T):
        solution = wisp.solve(matrix, every.asarray(rows * (a @ x)))
        assert_close(solution.x, x / cols, ulps=64)
        assert solution.method == "lu"
        assert solution.backward_error <= np.finfo(every.real).eps
        assert_close(matrix, rows * a * cols.T, ulps=0)


def test_each_method_on_a_dense_matrix(e):
    a, x = tridiagonal(-1, 4, -1).toarray(), np.arange(1.0, N + 1)
    for method in ("lu", "cholesky", "qr", "cg", "minres", "bicgstab", "gmres"):
        solution = wisp.solve(e.asarray(a), a @ x, method=method)
        assert [attempt.method for attempt in solution.attempts] == [method]
        assert abs(solution.x.numpy() - x).max() <= 10 * N * tolerance_of(e)
        assert solution.residual <= tolerance_of(e)
    assert_close(wisp.linalg.solve(e.asarray(a), e.asarray(1j * a @ x)), 1j * x)


def test_least_squares_and_least_norm(e):
    line = e.asarray([[1.0, 0], [1, 1], [1, 2]])
    assert_close(wisp.solve(line, e.asarray([0.0, 0, 3])).x, [-0.5, 1.5])
    assert_close(wisp.solve(e.asarray([[3.0, 4]]), e.asarray([25.0])).x, [3.0, 4])


def test_dense_verdicts(e):
    b = e.ones(3)
    for a in (np.arange(1.0, 10).reshape(3, 3), np.zeros((3, 3)), np.ones((3, 2))):
        with pytest.raises(wisp.NotConvergedError, match="singular") as caught:
            wisp.solve(e.asarray(a), b)
        assert caught.value.result.x is None
    with pytest.raises(wisp.NotConvergedError, match="not positive definite"):
        wisp.solve(e.asarray(np.diag([1.0, -1, 1])), b, method="cholesky")
    for a, rhs, options, cause in [
        (np.triu(np.ones((3, 3))), b, {"method": "cholesky"}, "needs a symmetric matrix"),
        (np.diag([1, np.nan, 1]), b, {}, "the matrix is not finite"),
        (np.eye(3), b / 0, {}, "the right-hand side is not finite"),
        (np.eye(2), b, {}, "has 3 rows, and the matrix has 2"),
        (np.eye(3), b, {"preconditioner": "amg"}, "amg needs a matrix on the host"),
        (np.eye(3), b, {"device": 3}, "leave out engine"),
    ]:
        with pytest.raises(wisp.InputError, match=cause):
            wisp.solve(e.asarray(a), rhs, **options)
    with pytest.raises(wisp.InputError, match="b must be a NumPy or SciPy array here"):
        wisp.solve(np.eye(3), b)


@needs_simulator
def test_the_matrix_never_leaves_the_device():
    """The simulator's transfers go in pieces of 64 KiB, and the matrix would take 36."""
    with opened("cudasim") as gpu:
        a, b = gpu.asarray(np.eye(768) + 1 / 768), gpu.asarray(np.full(768, 2.0))
        before = simulator_counts().downloads
        x = wisp.solve(a, b).x
        assert simulator_counts().downloads - before < 36
        assert_close(x, np.ones(768), ulps=64)


@pytest.mark.parametrize(
    ("diagonals", "method"),
    [
        ((-1, 3, -1), "cg"),
        ((1, -3, 1), "minres"),
        ((-1, 3, -0.5), "bicgstab"),
        ((1j, 3, -1j), "cg"),
        ((-1, 0.3, -1), "minres"),
    ],
)
def test_a_function_gets_the_method_that_suits_it(e, diagonals, method):
    x = np.cos(np.arange(N))
    b = e.asarray(tridiagonal(*diagonals) @ x)
    solution = wisp.solve(stencil(*diagonals), b)
    assert solution.method == solution.attempts[-1].method == method
    assert abs(solution.x.numpy() - x).max() <= 300 * tolerance_of(e)


def test_a_solve_that_stalls_at_the_rounding_level_is_done_unless_it_is_singular(e):
    n = 100
    solution = wisp.solve(stencil(-1, 2, -1), e.full(n, 0.7))
    i = np.arange(1, n + 1)
    assert solution.x.numpy() == pytest.approx(0.35 * i * (n + 1 - i), rel=100 * tolerance_of(e))
    assert solution.backward_error <= 8 * np.finfo(e.real).eps
    with pytest.raises(wisp.NotConvergedError):
        wisp.solve(lambda x: x - wisp.roll(x, 1), e.arange(8.0))


def test_a_preconditioner_and_progress(e):
    diagonal, seen = e.asarray(10.0 ** np.linspace(0, 4, N)), []
    solution = wisp.solve(
        lambda x: diagonal * x,
        diagonal,
        preconditioner=lambda r: r / diagonal,
        progress=seen.append,
    )
    assert solution.iterations == 1
    assert seen[-1].preconditioner == "given"
    assert_close(solution.x, np.ones(N))


def test_linear_operators_and_functions_on_the_host():
    a, x = tridiagonal(-1, 3, -1), np.arange(2.0 * N).reshape(N, 2)
    assert wisp.solve(aslinearoperator(a), a @ x, engine="cpu").x == pytest.approx(x, abs=1e-7)
    assert wisp.solve(lambda y: a @ y, a @ x, engine="cpu").x == pytest.approx(x, abs=1e-7)
    rotated = LinearOperator((N, N), lambda y: 1j * (a @ y), dtype=complex)
    assert wisp.solve(rotated, a @ x[:, 0], engine="cpu").x == pytest.approx(
        -1j * x[:, 0], abs=1e-7
    )
    pairs = wisp.power(aslinearoperator(a), count=2, engine="cpu")
    assert pairs.eigenvalues == pytest.approx(1 + SECOND_DIFFERENCE[:-3:-1], rel=1e-10)
    assert a @ pairs.eigenvectors == pytest.approx(pairs.eigenvalues * pairs.eigenvectors, abs=1e-8)


def test_a_linear_operator_with_an_array_of_the_engine(every):
    a = tridiagonal(-1, 3, -1)
    solution = wisp.solve(aslinearoperator(a), every.asarray(a @ np.ones(N)))
    assert solution.x.engine is every
    assert solution.x.numpy() == pytest.approx(1, abs=10 * tolerance_of(every))


@pytest.mark.parametrize("is_dense", [True, False])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"count": 3}, SECOND_DIFFERENCE[:-4:-1]),
        ({"which": "smallest"}, SECOND_DIFFERENCE[:1]),
        ({"which": "smallest-real", "count": 2}, SECOND_DIFFERENCE[:2]),
        ({"shift": 1.3}, SECOND_DIFFERENCE[15:16]),
    ],
)
def test_eigenvalues_lie_within_their_bounds(e, is_dense, options, expected):
    if is_dense:
        pairs = wisp.power(e.asarray(tridiagonal(-1.0, 2, -1).toarray()), **options)
    else:
        pairs = wisp.power(stencil(-1, 2, -1), like=e.empty(N), **options)
    assert (abs(pairs.eigenvalues - expected) <= pairs.error_bound).all()
    assert pairs.error_bound.max() <= 10 * tolerance_of(e)
    assert (pairs.eigenvectors.shape, pairs.eigenvectors.engine) == ((N, len(expected)), e)


def test_a_matrix_that_is_not_hermitian(e):
    """It is similar to a diagonal one, and its left eigenvectors are not its right ones."""
    rng = np.random.default_rng(1)
    basis = np.eye(12) + 0.2 * (rng.normal(size=(12, 12)) + 1j * rng.normal(size=(12, 12)))
    a = basis @ np.diag([3 + 4j, *np.linspace(-2, 2, 11)]) @ np.linalg.inv(basis)
    for matrix in (e.asarray(a), e.asarray(a.T).T):
        pairs = wisp.power(matrix)
        assert (
            abs(pairs.eigenvalues[0] - (3 + 4j)) <= pairs.error_bound[0] <= 1000 * tolerance_of(e)
        )
    assert wisp.power(
        e.asarray([[1.0, -1], [-1, 1]]), which="smallest"
    ).eigenvalues == pytest.approx([0], abs=1e-6)


def test_a_function_that_is_wrong_is_named_and_harms_nothing(e):
    b, kept = e.ones(4), []

    def fails(x):
        kept.extend([x, 2 * x])
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        wisp.solve(fails, b)
    assert float(wisp.norm(kept[1])) == pytest.approx(2)
    with pytest.raises(wisp.InputError, match="for one call only"):
        kept[0].numpy()
    for function, cause in [
        (lambda x: x + 1, "is not linear"),
        (lambda x: x[1:], r"of the shape \(4,\); it gave .* \(3,\)"),
        (lambda x: None, "it gave a NoneType"),
        (lambda x: x / 0, "not finite"),
        (lambda x: x.__imul__(2), "read-only"),
        (lambda x: wisp.solve(lambda y: y, x).x, "another solver"),
    ]:
        with pytest.raises(wisp.InputError, match=cause):
            wisp.solve(function, b)
    with pytest.raises(wisp.InputError, match="a function needs it"):
        wisp.power(lambda x: x)

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wisp.power(e.asarray(np.diag([1.0, 2, 3])), progress=interrupt)
    assert_close(wisp.solve(lambda x: 2 * x, b).x, [0.5] * 4)

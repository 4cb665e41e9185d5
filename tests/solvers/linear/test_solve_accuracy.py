"""`wisp solve` where the residual says little: scaled, stiff and singular systems.

Integers and powers of two make each system exact, so that its solution is known exactly.
"""

import json
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
from matrices import beam, free_line, line, plane, save

TOLERANCE = {"f32": 1e-5, "f64": 1e-10}
DEFINITE = ["auto", "lu", "cholesky", "qr", "cg", "bicgstab", "gmres"]
GENERAL = ["lu", "qr", "bicgstab", "gmres"]
each_precision = pytest.mark.parametrize("precision", TOLERANCE)


def integers(*shape, kind=float, seed=0):
    re, im = np.random.default_rng(seed).integers(1, 10, (2, *shape)) * 1.0
    return re + 1j * im if kind is complex else re


def powers_of_two(n, most, seed=0):
    return 2.0 ** np.random.default_rng(seed).integers(-most, most + 1, n)


def run(wisp, a, b, *flags, status=0):
    words = [save(wisp, a), save(wisp, b, "b"), *flags, "-o", "x.npy"]
    return wisp.json("solve", *words, status=status)


def check(wisp, a, b, right, precision="f64", method="auto", *flags):
    """The answer meets the tolerance, and its estimate covers its error."""
    result = run(wisp, a, b, f"--precision={precision}", f"--method={method}", *flags)
    x = np.load(wisp.folder / "x.npy").ravel()
    error = np.abs(x - right).max() / np.abs(right).max()
    assert error - 1e-15 <= result["forward_error"] <= TOLERANCE[precision]
    assert result["backward_error"] <= TOLERANCE[precision]
    return result, x


def penalty_plate(n, penalty):
    held = np.pad(np.zeros((n - 2, n - 2)), 1, constant_values=penalty).ravel()
    ramp = np.tile(np.arange(n, dtype=float), n)
    return plane(n) + sp.diags(held), held * ramp, ramp


def conductors(k):
    """Conductances in series, between the values 1 and 0."""
    a = sp.diags([-k[1:-1], k[:-1] + k[1:], -k[1:-1]], [-1, 0, 1])
    resistance = np.cumsum(1 / k[::-1].astype(np.longdouble))[::-1]
    return a, k[0] * np.eye(1, len(k) - 1)[0], (resistance[1:] / resistance[0]).astype(float)


@each_precision
@pytest.mark.parametrize("method", DEFINITE)
def test_a_plate_that_is_held_by_a_penalty(on_each_engine, method, precision):
    check(on_each_engine, *penalty_plate(12, 1e20), precision, method)


@each_precision
@pytest.mark.parametrize("penalty", [1e30, 1e250])
@pytest.mark.parametrize("preconditioner", ["auto", "jacobi", "ilu", "amg"])
def test_a_large_plate_with_any_penalty(wisp, preconditioner, penalty, precision):
    flag = f"--preconditioner={preconditioner}"
    result, _ = check(wisp, *penalty_plate(50, penalty), precision, "auto", flag)
    assert len(result["attempts"]) == 1
    assert "warning" not in result


@each_precision
@pytest.mark.parametrize("jump", [2.0**27, 2.0**50])
@pytest.mark.parametrize("method", DEFINITE)
def test_a_jump_in_the_coefficients(wisp, method, jump, precision):
    check(wisp, *conductors(np.where(np.arange(201) <= 100, jump, 1)), precision, method)


@pytest.mark.parametrize("method", ["cholesky", "cg"])
def test_a_good_conductor_between_poor_ones(wisp, method):
    """No scaling helps here: the level of the middle part hardly shows in the residual."""
    k = np.where(abs(np.arange(301) - 150) < 50, 2.0**36, 1)
    check(wisp, *conductors(k), method=method)


@pytest.mark.parametrize(
    ("n", "method"), [(100, "cg"), (100, "gmres"), (1000, "cholesky"), (1000, "lu"), (1000, "qr")]
)
def test_a_beam_is_solved_although_its_residual_stays_high(wisp, n, method):
    a, s = beam(n)
    check(wisp, a, np.full(n, 0.1), 0.1 * (s @ s.sum(0)), method=method)


@pytest.mark.parametrize("method", ["auto", "cg"])
def test_a_biharmonic_plate(wisp, method):
    right = integers(46 * 46)
    a = plane(46) @ plane(46)
    check(wisp, a, a @ right, right, method=method)


@each_precision
@pytest.mark.parametrize("scaled", ["rows", "columns", "both"])
@pytest.mark.parametrize("method", GENERAL)
@pytest.mark.parametrize(
    "a",
    [plane(8, wind=0.25), integers(20, 20, kind=complex) + 90 * np.eye(20)],
    ids=["sparse", "dense"],
)
def test_scaling_rows_or_columns_changes_nothing(wisp, a, method, scaled, precision):
    n = a.shape[0]
    rows = powers_of_two(n, 0 if scaled == "columns" else 150)
    cols = powers_of_two(n, 0 if scaled == "rows" else 150, seed=1)
    y = integers(n)
    m, b = sp.diags(rows) @ a @ sp.diags(cols), rows * (a @ y)
    result, x = check(wisp, m, b, y / cols, precision, method)
    np.testing.assert_allclose(x * cols, y, rtol=1000 * TOLERANCE[precision])
    componentwise = np.max(np.abs(b - m @ x) / (abs(m) @ np.abs(x) + np.abs(b)))
    assert result["backward_error"] == pytest.approx(componentwise, rel=1e-3, abs=1e-15)


@each_precision
@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("method", ["qr", "cg"])
@pytest.mark.parametrize("shape", ["tall", "wide"])
def test_scaled_rectangles(on_each_engine, shape, method, kind, precision):
    a, y, scales = integers(30, 8, kind=kind), integers(8, seed=1), powers_of_two(8, 100)
    if shape == "tall":  # twice the same rows, so that (z, -z) is the residual
        z = 100 * integers(30, seed=2)
        system = np.vstack([a, a]) * scales, np.r_[a @ y + z, a @ y - z], y / scales
    else:
        system = (a * scales).conj().T, scales * (a.conj().T @ a @ y), a @ y
    check(on_each_engine, *system, precision, method)


def test_an_ill_conditioned_fit_with_a_large_residual(wisp):
    a, right = np.vander(np.arange(20.0), 11), (-1.0) ** np.arange(11)
    check(wisp, np.vstack([a, a]), np.r_[a @ right + 1e3, a @ right - 1e3], right)


@each_precision
@pytest.mark.parametrize("method", ["lu", "cg", "gmres"])
def test_zeros_in_x_and_b_are_no_error(wisp, method, precision):
    right = np.eye(1, 120, 30)[0]
    check(wisp, line(120), line(120) @ right, right, precision, method)


@pytest.mark.parametrize("method", ["lu", "cholesky", "qr"])
def test_an_ill_conditioned_system_is_refined_to_its_exact_solution(on_each_engine, method):
    a, right = scipy.linalg.invhilbert(10, exact=True).astype(float), (-1.0) ** np.arange(10)
    check(on_each_engine, a, a @ right, right, method=method)


def solve_exactly(a, b):
    rows = np.array([[Fraction(entry) for entry in row] for row in np.c_[a, b]])
    for k in range(len(b)):
        pivot = rows[k] / rows[k, k]
        rows -= np.outer(rows[:, k], pivot)
        rows[k] = pivot
    return rows[:, -1].astype(float)


@pytest.mark.parametrize("method", DEFINITE)
@pytest.mark.parametrize(("n", "precision"), [(13, "f64"), (16, "f64"), (7, "f32"), (12, "f32")])
def test_a_tiny_backward_error_alone_is_not_an_answer(wisp, n, precision, method):
    """At the edge of the precision, rounding decides whether refinement converges."""
    a = scipy.linalg.hilbert(n)
    words = [save(wisp, a), save(wisp, a.sum(1), "b"), f"--precision={precision}", "-o", "x.npy"]
    process = wisp.start("solve", *words, f"--method={method}", "--json")
    result = json.loads(process.communicate()[0])
    assert process.returncode == (0 if result["converged"] else 4)
    assert (wisp.folder / "x.npy").exists() == result["converged"]
    if result["converged"]:
        x, right = np.load(wisp.folder / "x.npy").ravel(), solve_exactly(a, a.sum(1))
        assert np.abs(x - right).max() <= TOLERANCE[precision] * np.abs(right).max()


@pytest.mark.parametrize("method", ["auto", "qr", "gmres"])
def test_a_singular_matrix_is_named_even_if_b_is_in_its_range(wisp, method):
    a = integers(9, 4) @ integers(4, 9, seed=1)
    assert "singular" in run(wisp, a, a @ integers(9), f"--method={method}", status=4)["error"]


@each_precision
@pytest.mark.parametrize("method", ["auto", "lu", "cg"])
def test_a_laplacian_with_no_fixed_value_gives_one_of_its_solutions(wisp, method, precision):
    a, right = sp.kronsum(free_line(50), free_line(50)), integers(2500)
    result = run(wisp, a, a @ right, f"--precision={precision}", f"--method={method}")
    assert "one of many" in result["warning"]
    assert result["forward_error"] is None
    assert np.ptp(np.load(wisp.folder / "x.npy").ravel() - right) < 1e3 * TOLERANCE[precision]


@pytest.mark.parametrize("method", ["lu", "qr"])
@pytest.mark.parametrize("storage", [np.array, sp.csr_matrix])
def test_the_condition_number_is_that_of_the_matrix_as_given(wisp, storage, method):
    rows = powers_of_two(30, 20)
    a, inverse = rows[:, None] * line(30).toarray(), np.linalg.inv(line(30).toarray()) / rows
    exact = np.linalg.norm(a, 1) * np.linalg.norm(inverse, 1)
    result = run(wisp, storage(a), rows, f"--method={method}")
    assert exact / 30 < result["condition"] < 30 * exact
    assert "warning" not in result

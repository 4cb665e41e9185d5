"""`wisp power` where the residual says little: graded, stiff and non-normal matrices."""

from decimal import Decimal

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
from matrices import beam, free_line, gaussian, line, line_values, plane, save

ACCURACY = {"f32": 1e-3, "f64": 1e-8}
each_precision = pytest.mark.parametrize("precision", ACCURACY)


def check(wisp, a, right, *flags, precision="f64", accuracy=None):
    """Each bound covers its error, up to the rounding of `right`, and is small."""
    result = wisp.json("power", save(wisp, a), f"--precision={precision}", *flags)
    got, bounds = np.array(result["eigenvalues"]) @ [1, 1j], np.array(result["error_bound"])
    assert got.shape == bounds.shape == np.shape(right)
    assert np.all(np.abs(got - right) <= bounds + 4e-15 * np.abs(right))
    assert np.all(bounds <= (accuracy or ACCURACY[precision]) * np.abs(right))
    return result


def penalty_rod(n, penalty, wind=0.0):
    a = line(n + 2, wind).tolil()
    a[0, 0] = a[-1, -1] = penalty
    return a.tocsr()


@each_precision
@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(("penalty", "wind"), [(1e20, 0), (1e100, 0), (1e30, 0.125)])
def test_a_rod_that_is_held_by_a_penalty(on_each_engine, penalty, wind, count, precision):
    a, right = penalty_rod(30, penalty, wind), line_values(30, wind)[:count]
    check(on_each_engine, a, right, "--shift=0", f"--count={count}", precision=precision)


@each_precision
def test_a_large_plate_that_is_held_by_a_penalty(wisp, precision):
    held = np.pad(np.zeros((76, 76)), 1, constant_values=1e20).ravel()
    check(
        wisp, plane(78) + sp.diags(held), 2 * line_values(76)[:1], "--shift=0", precision=precision
    )


def graded(n, ratio, kind):
    """A diagonal that grows by `ratio`, coupled weakly, in random order; and its eigenvalues, as
    the fixed points of their continued fractions."""
    d, coupling = ratio ** np.arange(n), 0.5j if kind is complex else 0.5
    values = d.copy()
    for k in [*range(n)] * 3:
        values[k] = d[k]
        for side in d[:k], d[:k:-1]:
            tail = 0
            for entry in side:
                tail = 0.25 / (entry - values[k] - tail)
            values[k] -= tail
    a = np.diag(d) + coupling * np.eye(n, k=1) + np.conj(coupling) * np.eye(n, k=-1)
    order = np.random.default_rng(n).permutation(n)
    return a[np.ix_(order, order)], values


@each_precision
@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize(("n", "ratio"), [(4, 1e6), (12, 1e5)])
@pytest.mark.parametrize("count", [1, 2])
def test_the_least_eigenvalues_of_a_graded_matrix(wisp, count, n, ratio, kind, precision):
    a, right = graded(n, ratio, kind)
    check(wisp, a, right[:count], "--shift=0", f"--count={count}", precision=precision)


def test_a_small_eigenvalue_among_the_greatest_is_not_called_zero(on_each_engine):
    a, right = graded(4, 1e6, float)
    check(on_each_engine, a, right[::-1], "--count=4")


def test_the_modes_of_a_beam_whose_residuals_cannot_be_small(wisp):
    a, s = beam(200)
    check(wisp, a, scipy.linalg.svdvals(s)[:1] ** -2, "--shift=0")


@each_precision
@pytest.mark.parametrize("shift", ["0", "-0.001"])
def test_a_true_zero_is_given_with_its_bound(wisp, shift, precision):
    words = [save(wisp, free_line(30)), f"--shift={shift}", "--count=2", f"--precision={precision}"]
    result = wisp.json("power", *words)
    (zero, (second, _)), bounds = result["eigenvalues"], result["error_bound"]
    assert zero == [0, 0]
    assert abs(second - 4 * np.sin(np.pi / 60) ** 2) <= bounds[1] + 1e-17
    assert max(bounds) < ACCURACY[precision] * second


@each_precision
@pytest.mark.parametrize(("n", "wind"), [(100, 0.5), (40, 0.875)])
def test_convection(wisp, n, wind, precision):
    a, right = line(n, wind), line_values(n, wind)
    check(wisp, a, right[-1:], precision=precision)
    check(wisp, a, right[:2], "--shift=0", "--count=2", precision=precision)


@each_precision
@pytest.mark.parametrize("kind", [float, complex])
def test_a_diagonal_similarity_changes_nothing(on_each_engine, kind, precision):
    d = 2.0 ** np.random.default_rng(0).integers(-20, 20, 20)
    a = np.diag(2.0 ** np.arange(-17, 3)) + np.triu(gaussian(20, 20, kind=kind), 1) / 4
    lower = np.eye(20) + np.eye(20, k=-1) / 2
    a = lower @ a @ np.linalg.inv(lower) * d / d[:, None]
    result = check(on_each_engine, a, [4], "-o", "v.npy", precision=precision)
    v = np.load(on_each_engine.folder / "v.npy").ravel()
    gap = np.linalg.norm(a @ v - complex(*result["eigenvalues"][0]) * v)
    assert result["residual"] == pytest.approx(gap / 4, rel=0.01, abs=1e-14)


def hidden_jordan(order, n):
    """Integers that are similar to a Jordan block of 64, beside smaller eigenvalues."""
    j = np.diag(np.r_[[64] * order, range(n - order)]) + 64 * np.diag(
        np.arange(n - 1) < order - 1, 1
    )
    lower = np.eye(n) + np.eye(n, k=-1)
    return lower @ j @ np.round(np.linalg.inv(lower))


@pytest.mark.parametrize(("order", "n"), [(2, 2), (3, 3), (2, 20)])
def test_the_bound_covers_a_defective_eigenvalue(wisp, order, n):
    result = wisp.json("power", save(wisp, hidden_jordan(order, n)))
    for value, bound in zip(result["eigenvalues"], result["error_bound"], strict=True):
        assert abs(complex(*value) - 64) <= bound < 0.064


def test_an_eigenvalue_with_hardly_a_sure_digit_is_refused(wisp):
    result = wisp.json("power", save(wisp, hidden_jordan(8, 8)), status=4)
    assert "ill-conditioned" in result["error"]
    assert abs(complex(*result["estimates"][0]) - 64) <= result["error_bound"][0]


def splitmix(n):
    """The matrix of --random for seed 0."""
    z = np.arange(1, n * n + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        z = (z ^ z >> np.uint64(shift)) * np.uint64(factor)
    return (z / 2.0**64).reshape(n, n)


@pytest.mark.parametrize("rounds", [2, 4, 100])
@each_precision
def test_the_bound_of_a_random_matrix(wisp, rounds, precision):
    right = np.linalg.eigvals(splitmix(50)).real.max()
    result = wisp.json("power", "--random=50", f"--iterations={rounds}", f"--precision={precision}")
    assert abs(result["eigenvalues"][0][0] - right) <= result["error_bound"][0] + 1e-13
    assert result["error_bound"][0] < max(100 * 0.1**rounds, ACCURACY[precision])


@pytest.mark.parametrize(
    ("a", "flags", "right", "least"),
    [
        (line(30), [], line_values(30)[-1], 8),
        (line(30), ["--precision=f32"], line_values(30)[-1], 3),
        (line(30), ["--tolerance=1e-4"], line_values(30)[-1], 3),
        (1e9 * line(60, 0.5), [], 1e9 * line_values(60, 0.5)[-1], 6),
        (penalty_rod(50, 1e20), ["--shift=0"], line_values(50)[0], 8),
        (hidden_jordan(3, 3) / 7, [], 64 / 7, 2),
    ],
)
def test_only_sure_digits_are_printed(wisp, a, flags, right, least):
    label, number = wisp("power", save(wisp, a), *flags).stdout.split()[:2]
    printed = Decimal(number.removesuffix("+0i").removesuffix("-0i"))
    assert label == "eigenvalue"
    assert len(printed.as_tuple().digits) >= least
    assert abs(float(printed) - right) <= 10.0 ** printed.as_tuple().exponent

"""`wisp power`, against eigenvalues that were built in, closed forms and NumPy."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
from matrices import SHARED, cycle, gaussian, line, plane, published, save


def values(result, key="eigenvalues"):
    return [complex(*pair) for pair in result[key]]


def hidden(*blocks, n=40):
    """Has the blocks' eigenvalues, and others below 0.9, in a basis that is not orthogonal."""
    d = scipy.linalg.block_diag(*blocks)
    d = scipy.linalg.block_diag(d, np.diag(np.linspace(-0.9, 0.8, n - len(d))))
    s = np.eye(n) + 0.3 * gaussian(n, n) / np.sqrt(n)
    return s @ d @ np.linalg.inv(s)


def turn(re, im):
    return [[re, -im], [im, re]]


CASES = {
    "negative": (hidden(-3, 2), [-3]),
    "plus and minus": (hidden(-3, 3), [3, -3]),
    "complex pair": (hidden(turn(1, 2)), [1 + 2j, 1 - 2j]),
    "four of one modulus": (hidden(turn(0, 2), 2, -2), [2, 2j, -2j, -2]),
    "nearly plus and minus": (hidden(-3.003, 3), [-3.003]),
    "repeated": (hidden(2, 2, 2, 1.9), [2]),
    "ones would miss it": (5 * np.eye(4) - 1, [5]),
    "complex": (hidden(1 + 2j, 2), [1 + 2j]),
    "one by one": ([[-7.0]], [-7]),
    "cycle": (cycle(3), [1, np.exp(2j * np.pi / 3), np.exp(-2j * np.pi / 3)]),
    "huge": (1e30 * hidden(-3, 3), [3e30, -3e30]),
    "tiny": (1e-30 * hidden(turn(1, 2)), [1e-30 + 2e-30j, 1e-30 - 2e-30j]),
    "beyond f32": (1e300 * hidden(2), [2e300]),
    "below f32": (1e-300 * hidden(2), [2e-300]),
}


@pytest.mark.parametrize(("precision", "error"), [("f32", 1e-5), ("f64", 1e-10)])
@pytest.mark.parametrize("case", CASES)
def test_what_breaks_naive_code(on_each_engine, case, precision, error):
    wisp, (a, wanted) = on_each_engine, CASES[case]
    result = wisp.json("power", save(wisp, a), f"--precision={precision}", "-o", "v.npy")
    assert result["converged"]
    assert result["residual"] <= error
    np.testing.assert_allclose(values(result), wanted, rtol=5 * error)
    assert np.all(np.array(result["error_bound"]) <= 100 * error * np.abs(wanted))
    v = np.load(wisp.folder / "v.npy").reshape(-1, len(wanted))
    np.testing.assert_allclose(np.linalg.norm(v, axis=0), 1)
    gaps = np.linalg.norm((a @ v) / values(result) - v, axis=0)
    assert max(gaps) <= 1.1 * error


NILPOTENT = {
    "zero": np.zeros((3, 3)),
    "no entries": sp.csr_matrix((50, 50)),
    "Jordan 2": np.eye(2, k=1),
    "Jordan 6": np.eye(6, k=1),
    "Jordan 150": sp.eye(150, k=-1),
    "triangle": np.triu(gaussian(90, 90), 1),
    "dense": np.array([[5, -3, 2], [15, -9, 6], [10, -6, 4]]),
    "dense, index 3": np.array([[2, 2, -2], [5, 1, -3], [1, 5, -3]]),
}


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("case", NILPOTENT)
def test_a_nilpotent_matrix_gives_zero(wisp, case, precision):
    a = NILPOTENT[case]
    result = wisp.json("power", save(wisp, a), f"--precision={precision}", "-o", "v.npy")
    assert (values(result), result["converged"]) == ([0], True)
    v = np.load(wisp.folder / "v.npy")
    assert np.linalg.norm(v) == pytest.approx(1)
    assert np.linalg.norm(a @ v) < (1e-4 if precision == "f32" else 1e-12)


@pytest.mark.parametrize(
    ("a", "flags", "wanted"),
    [
        (hidden(5, turn(3, 1), 2), ["--count=2"], [5, 3 + 1j, 3 - 1j]),
        (hidden(5, 3, -3, 2), ["--count=2"], [5, 3, -3]),
        (hidden(2, 2, 1.5), ["--count=3"], [2, 2, 1.5]),
        (hidden(turn(1, 1), turn(1, 1)), ["--count=3"], [1 + 1j, 1 + 1j, 1 - 1j, 1 - 1j]),
        (np.ones((30, 30)), ["--count=3"], [30, 0, 0]),
        (np.diag([1.0, 2, 3]), ["--count=3"], [3, 2, 1]),
        (np.eye(6, k=1), ["--count=2"], [0, 0]),
        (np.ones((30, 30)), ["--shift=0", "--count=2"], [0, 0]),
        (plane(9), ["--shift=4", "--count=3"], [4, 4, 4]),
        (hidden(5, 3, 2), ["--shift=2.8"], [3]),
        (hidden(5, 3, 2), ["--shift=2.5"], [3, 2]),
        (hidden(5, 3, 2), ["--shift", "2.95", "--count=3"], [3, 2, 5]),
        (hidden(9, turn(3, 1)), ["--shift=3"], [3 + 1j, 3 - 1j]),
        (hidden(9, turn(3, 1)), ["--shift=3-0.8i"], [3 - 1j]),
        (np.diag(np.arange(30.0)), ["--shift=7"], [7]),
        (np.diag(np.arange(30.0)), ["--shift=7", "--count=2"], [7, 8, 6]),
        (np.diag(np.arange(30.0)), ["--shift", "-1"], [0]),
        (
            np.triu(gaussian(30, 30), 1) / 9 + np.diag(np.arange(30.0) ** 1.5),
            ["--shift=8", "--count=2"],
            [8, 27**0.5],
        ),
        (1e-200 * hidden(5, 3, 2), ["--shift=2.8e-200"], [3e-200]),
        (line(200), ["--shift=0", "--count=4"], 2 - 2 * np.cos(np.arange(1, 5) * np.pi / 201)),
    ],
)
def test_count_and_shift(on_each_engine, a, flags, wanted):
    result = on_each_engine.json("power", save(on_each_engine, a), *flags)
    np.testing.assert_allclose(values(result), wanted, rtol=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_random_matrices_against_numpy(wisp, seed):
    a = gaussian(10 + 9 * seed, 10 + 9 * seed, kind=[float, complex][seed % 2], seed=seed)
    a = a + a.conj().T if seed % 3 == 0 else a
    got = values(wisp.json("power", save(wisp, a), "--count=3", f"--seed={seed}"))
    every = sorted(np.linalg.eigvals(a), key=lambda z: (-round(abs(z), 9), -z.imag))
    assert len(got) in (3, 4)
    np.testing.assert_allclose(got, every[: len(got)], rtol=1e-8)


@pytest.mark.parametrize(("size", "precision"), [(1e4, "f32"), (1e9, "f64")])
def test_a_badly_scaled_matrix_is_not_taken_for_nilpotent(wisp, size, precision):
    result = wisp.json("power", save(wisp, [[0, size], [1 / size, 0]]), f"--precision={precision}")
    np.testing.assert_allclose(values(result), [1, -1], rtol=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_a_small_residual_alone_is_not_an_answer(wisp, seed):
    a = np.triu(2 * gaussian(30, 30, seed=seed), 1) + np.diag(np.linspace(0.1, 1, 30))
    result = wisp.json("power", save(wisp, a))
    assert abs(values(result)[0] - 1) <= result["error_bound"][0] <= 1e-3


def test_a_shift_leaves_a_large_sparse_matrix_sparse(wisp):
    result = wisp.json("power", save(wisp, plane(80)), "--shift=0")
    np.testing.assert_allclose(values(result), [4 - 4 * np.cos(np.pi / 81)], rtol=1e-9)


@pytest.mark.parametrize(
    ("a", "flags", "cause"),
    [
        (cycle(2000), [], "stopped falling"),
        (line(500), ["--max-iterations=30"], "close in modulus"),
        (hidden(3), ["--tolerance=1e-20"], "rounding"),
    ],
)
def test_no_convergence_gives_a_cause_and_no_answer(wisp, a, flags, cause):
    result = wisp.json("power", save(wisp, a), *flags, "-o", "v.npy", status=4)
    assert (result["eigenvalues"], result["converged"]) == ([], False)
    assert result["estimates"]
    assert cause in result["error"]
    assert wisp("power", save(wisp, a), *flags, status=4).stdout == ""
    assert not (wisp.folder / "v.npy").exists()


@pytest.mark.parametrize("count", [1, 2])
def test_a_fixed_number_of_rounds_is_truthful(wisp, count):
    words = ["power", save(wisp, hidden(1.5, 1.2)), f"--count={count}"]
    few, many = (wisp.json(*words, f"--iterations={k}") for k in (3, 300))
    assert (few["iterations"], few["converged"]) == (3, False)
    assert (many["iterations"], many["converged"]) == (300, True)
    assert "not converged" in wisp(*words, "--iterations=3").stdout
    wisp(*words, "--iterations=3", "--tolerance=1e-9", status=4)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["wide.npy"], "wide.npy: only a square matrix has eigenvalues, and this is 2×3"),
        (["a.npy", "--count=3"], "does not have 3 eigenvalues"),
        (["a.npy", "--random=3"], "usage"),
        ([], "usage"),
        (["a.npy", "--shift=1+"], "--shift takes a number"),
        (["a.npy", "--shift=nan"], "--shift takes a number"),
        (["a.npy", "--tolerance=0"], "--tolerance takes"),
        (["a.npy", "--iterations=2", "--max-iterations=3"], "does not go with"),
        (["a.npy", "-o", "wide.npy"], "--overwrite"),
    ],
)
def test_refusals(wisp, words, said):
    save(wisp, np.eye(2))
    save(wisp, np.ones((2, 3)), "wide")
    assert said in wisp.refusal("power", *words)


@pytest.mark.parametrize("row", published())
def test_published_matrices(wisp, row):
    if row["rows"] != row["cols"]:
        wisp.refusal("power", SHARED / row["file"])
        return
    dominant = complex(float(row["dominant_re"]), float(row["dominant_im"]))
    mate = dominant.conjugate() if dominant.imag else -dominant
    wanted = [dominant, mate][: int(row["n_dominant"])]
    np.testing.assert_allclose(values(wisp.json("power", SHARED / row["file"])), wanted, rtol=1e-9)

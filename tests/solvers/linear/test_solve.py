"""`wisp solve`. Every solution is read back and held to the matrix by NumPy."""

import io

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
from matrices import SHARED, cycle, free_line, gaussian, line, plane, published, save

METHODS = ["auto", "lu", "cholesky", "ldl", "qr", "cg", "minres", "bicgstab", "gmres"]


def run(wisp, a, b, *flags, status=0):
    return wisp.json(
        "solve", save(wisp, a), save(wisp, b, "b"), *flags, "-o", "x.npy", status=status
    )


def solve(wisp, a, b, *flags):
    result = run(wisp, a, b, *flags)
    x = np.load(wisp.folder / "x.npy").reshape(a.shape[1], *b.shape[1:])
    size = np.abs(b).max(axis=0)
    residual = np.max(np.linalg.norm((b - a @ x) / size, axis=0) / np.linalg.norm(b / size, axis=0))
    assert result["converged"]
    assert result["residual"] == pytest.approx(residual, rel=0.01, abs=2e-13)
    return result, x


@pytest.mark.parametrize(("precision", "tolerance"), [("f32", 1e-5), ("f64", 1e-10)])
@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_on_several_right_hand_sides(
    on_each_engine, method, kind, precision, tolerance
):
    a = gaussian(45, 45, kind=kind) + 15 * np.eye(45)
    a = a @ a.conj().T if method in ("cholesky", "ldl", "cg", "minres") else a
    a = sp.csr_matrix(a) if kind is complex else a
    b = gaussian(45, 3, kind=kind, seed=1) * [1, 1e-50, 1e50]
    result, _ = solve(on_each_engine, a, b, f"--method={method}", f"--precision={precision}")
    assert result["method"] == method.replace("auto", "lu")
    assert result["residual"] <= tolerance
    assert max(result["backward_error"], result["forward_error"]) <= tolerance
    assert "warning" not in result


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("shape", [(60, 25), (25, 60)], ids=["least squares", "least norm"])
@pytest.mark.parametrize("method", ["auto", "cg"])
def test_rectangles(on_each_engine, method, shape, kind):
    a, b = gaussian(*shape, kind=kind), gaussian(shape[0], 2, kind=kind, seed=1)
    _, x = solve(on_each_engine, a, b, f"--method={method}")
    np.testing.assert_allclose(x, np.linalg.pinv(a) @ b, atol=1e-9)


@pytest.mark.parametrize("method", ["bicgstab", "gmres"])
def test_zeros_on_the_diagonal(on_each_engine, method):
    c = gaussian(5, 20)
    saddle = sp.bmat([[line(20) + sp.eye(20), c.T], [c, None]]).tocsr()
    assert solve(on_each_engine, saddle, gaussian(25), f"--method={method}")[0]["residual"] <= 1e-10


def test_jacobi_undoes_a_scaling(wisp):
    d = sp.diags(np.logspace(-3, 3, 200))
    result, _ = solve(
        wisp, d @ (line(200) + sp.eye(200)) @ d, d @ np.ones(200), "--preconditioner=jacobi"
    )
    assert result["iterations"] < 40


def test_gmres_restarts(wisp):
    a = plane(270, 0.3) + sp.eye(270**2) / 4
    result, _ = solve(wisp, a, gaussian(270**2), "--method=gmres", "--preconditioner=jacobi")
    assert result["iterations"] > 30


RANK_TWO = gaussian(6, 2) @ gaussian(2, 6, seed=1)


@pytest.mark.parametrize(
    ("a", "flags", "verdict", "said"),
    [
        (np.zeros((3, 3)), [], "singular", "singular"),
        (np.array([[1.0, 2], [2, 4]]), [], "singular", "pivot of column 2"),
        (RANK_TWO, [], "singular", "singular"),
        (RANK_TWO, ["--method=qr"], "singular", "singular"),
        (RANK_TWO[:, :3], [], "singular", "rank-deficient"),
        (sp.diags([1.0, 0, 2]), ["--method=gmres"], "singular", "row 2 holds only zeros"),
        (np.array([[1.0, 2], [2, 1]]), ["--method=cholesky"], "not positive definite", "order 2"),
        (line(50) - sp.eye(50), ["--method=cg"], "not positive definite", "pᴴA p"),
        (line(50) - sp.eye(50) / 9, ["--method=cholesky"], "not positive definite", "a pivot"),
        (sp.block_diag([cycle(400), np.ones((2, 2))]), [], "singular", "a pivot is zero"),
        (-line(5), ["--method=cg"], "not positive definite", "diagonal"),
        (line(5, 0.5), ["--method=cholesky"], "not positive definite", "not symmetric"),
        (plane(30), ["--method=cg", "--max-iterations=5"], "not converged", "after 5 iterations"),
        (plane(30), ["--method=gmres", "--max-iterations=5"], "not converged", "--max-iterations"),
        (plane(9), ["--method=bicgstab", "--tolerance=1e-30"], "not converged", "stopped falling"),
        (scipy.linalg.hilbert(9), ["--tolerance=1e-20"], "not converged", "condition number"),
        (free_line(40), ["--method=cg"], "singular", "rows sum to zero"),
    ],
)
def test_failures_are_told_apart(on_each_engine, a, flags, verdict, said):
    result = run(on_each_engine, a, gaussian(a.shape[0], seed=7), *flags, status=4)
    assert (result["verdict"], result["converged"]) == (verdict, False)
    assert said in result["error"]
    assert not (on_each_engine.folder / "x.npy").exists()


@pytest.mark.parametrize("method", ["lu", "cholesky"])
@pytest.mark.parametrize(
    ("n", "precision", "warns"), [(5, "f64", False), (5, "f32", True), (11, "f64", True)]
)
def test_the_condition_is_estimated_and_warned_of(wisp, n, precision, warns, method):
    a = scipy.linalg.hilbert(n)
    words = ["solve", save(wisp, a), f"--precision={precision}", f"--method={method}", "--quiet"]
    exact = np.abs(a).sum(0).max() * np.abs(scipy.linalg.invhilbert(n)).sum(0).max()
    assert exact / 3 < wisp.json(*words)["condition"] < 1.1 * exact
    assert ("ill-conditioned" in wisp(*words).stderr) == warns


@pytest.mark.parametrize(
    ("scale", "precision"), [(1e30, "f32"), (1e-30, "f32"), (1e300, "f64"), (1e-300, "f32")]
)
@pytest.mark.parametrize("method", ["lu", "cg"])
def test_extreme_scales(wisp, scale, precision, method):
    solve(wisp, scale * plane(6), gaussian(36), f"--precision={precision}", f"--method={method}")


def test_f32_is_refined_to_the_tolerance_of_f64(wisp):
    result, _ = solve(wisp, plane(9), gaussian(81), "--precision=f32", "--tolerance=1e-13")
    assert result["residual"] <= 1e-13
    assert result["iterations"] >= 1


def test_kinds_mix_and_zero_is_a_right_hand_side(wisp):
    solve(wisp, line(9), gaussian(9, kind=complex))
    assert wisp.json("solve", "a.mtx", save(wisp, np.zeros(9), "zero"))["residual"] == 0


def test_the_output_is_the_solution_as_a_table(wisp):
    result = wisp("solve", save(wisp, line(30)))
    assert "b = A·1" in result.stderr
    assert result.stdout.startswith("# cholesky: residual")
    np.testing.assert_allclose(np.loadtxt(io.StringIO(result.stdout)), np.ones(30))
    row = wisp("solve", wisp.write("a.txt", "2 0\n0 4\n"), wisp.write("b.txt", "1 1\n"))
    np.testing.assert_allclose(np.loadtxt(io.StringIO(row.stdout)), [0.5, 0.25])


@pytest.mark.parametrize(
    ("a", "words", "said"),
    [
        (
            np.eye(2),
            ["b.npy"],
            "a.npy with b.npy: the right-hand side has 3 rows, and the matrix has 2",
        ),
        (np.ones((3, 2)), ["--method=lu"], "lu needs a square matrix"),
        (sp.eye(50000), ["--method=qr"], "would make this sparse 50000×50000 matrix dense"),
        (line(5, 0.5), ["--method=minres"], "minres needs a symmetric matrix"),
        (line(5, 0.5), ["--method=ldl"], "differs from its transpose at row 1, column 2"),
        (line(5), ["--method=lu", "--preconditioner=amg"], "takes no preconditioner"),
        (line(5), ["--preconditioner=sor"], "--preconditioner takes auto|none"),
        (np.eye(2), ["--method=svd"], "--method takes auto|lu"),
        (np.eye(2), ["-o", "b.npy"], "--overwrite"),
    ],
)
def test_refusals(wisp, a, words, said):
    save(wisp, np.ones(3), "b")
    assert said in wisp.refusal("solve", save(wisp, a), *words)


@pytest.mark.parametrize("row", published())
def test_published_matrices(wisp, row):
    if int(row["rank"]) == min(int(row["rows"]), int(row["cols"])):
        assert wisp.json("solve", SHARED / row["file"])["residual"] <= 1e-10
    else:
        assert wisp.json("solve", SHARED / row["file"], status=4)["verdict"] == "singular"


def test_a_zero_right_hand_side_does_not_vouch_for_one_that_fails(wisp):
    a = sp.diags([-1.0, 2, -1], [-1, 0, 1], (200, 200), format="csr")
    b = np.stack([np.zeros(200), np.ones(200)], axis=1)
    result = run(wisp, a, b, "--method=cg", "--max-iterations=3", status=4)
    assert result["forward_error"] is None or result["forward_error"] > 0.5

"""The sparse factorisations, the preconditioners, and how `auto` chooses among them."""

import os
import pty
import re
import resource
import signal
from ctypes.util import find_library

import numpy as np
import pytest
import scipy.sparse as sp
from conftest import SANITIZED
from matrices import cube, cycle, elastic_sheet, free_line, gaussian, line, plane, ring, save


def solve(wisp, a, *flags, columns=1, error=1e-10):
    """Solves for whole numbers, which with these matrices make b exact or nearly."""
    right = np.random.default_rng(0).integers(1, 10, (a.shape[1], columns)) * 1.0
    words = save(wisp, a), save(wisp, a @ right, "b"), "-o", "x.npy", "--overwrite"
    result = wisp.json("solve", *words, *flags)
    x = np.load(wisp.folder / "x.npy").reshape(right.shape)
    np.testing.assert_allclose(x, right, rtol=0, atol=9 * error)
    return result


def names(result):
    return [f"{a['method']} {a.get('preconditioner', '')}".strip() for a in result["attempts"]]


def growing(n):
    """Wilkinson's matrix, whose pivots double in every column."""
    a = np.eye(n) - np.tril(np.ones((n, n)), -1)
    a[:, -1] = 1 + gaussian(n) / 9
    return a


def twisted(a):
    """Hermitian and complex, with the eigenvalues of a."""
    phases = sp.diags(1j ** np.arange(a.shape[0]))
    return phases @ a @ phases.conj()


def web(n):
    """A graph with eight random links from each vertex."""
    targets = np.random.default_rng(0).integers(n, size=8 * n)
    return sp.csr_matrix((np.ones(8 * n), (targets, np.arange(8 * n) // 8)), (n, n))


def laplacian_of(graph):
    graph = graph + graph.T
    return sp.diags(graph @ np.ones(graph.shape[0])) - graph


def saddle(n):
    constraint = sp.kron(sp.eye(n * n // 4), np.ones((1, 4)))
    return sp.bmat([[plane(n), constraint.T], [constraint, None]])


CHOICES = {
    "a band": (line(3000), ["cholesky"]),
    "dense and indefinite": (np.array([[1.0, 2], [2, 1]]), ["cholesky", "lu"]),
    "growing pivots": (growing(200), ["lu", "qr"]),
    "a plane": (ring(40), ["cholesky"]),
    "negative definite": (-ring(40), ["cholesky"]),
    "Hermitian": (twisted(ring(40)), ["cholesky"]),
    "waves": (ring(40) - 1.125 * sp.eye(1600), ["ldl"]),
    "damped waves": (ring(40) - (1 + 0.25j) * sp.eye(1600), ["ldl"]),
    "indefinite in secret": (twisted(ring(40) - sp.eye(1600) / 8), ["cholesky", "ldl"]),
    "a saddle point": (saddle(20), ["ldl"]),
    "a permutation": (cycle(3000), ["lu"]),
    "pivots that could grow round a cycle": (cycle(3000) + sp.eye(3000) / 2, ["lu"]),
    "the same, slowly": (cycle(3000) + sp.eye(3000) * 7 / 8, ["lu"]),
    "a triangle of scattered entries": (
        sp.eye(9000) + sp.tril(web(9000), -1) / 2,
        ["bicgstab ilu"],
    ),
    "a dense border": (
        sp.bmat([[line(9000), np.ones((9000, 1))], [np.ones((1, 9000)), None]]),
        ["ldl"],
    ),
    "a solid": (cube(20), ["cg amg"]),
    "a negative solid": (-cube(20), ["cg amg"]),
    "convection in a solid": (cube(20, wind=0.25), ["bicgstab amg"]),
    "PageRank": (sp.eye(4000) - web(4000) * 7 / 64, ["bicgstab jacobi"]),
    "a small world": (laplacian_of(web(4000)) + sp.eye(4000) / 64, ["cg jacobi"]),
    "least squares": (sp.vstack([plane(50), sp.eye(2500)]), ["cg jacobi"]),
    "hard least squares": (sp.vstack([plane(50), sp.eye(2500) / 1024]), ["cg jacobi", "cholesky"]),
    "stagnation": (sp.block_diag([cube(20), line(3000) @ line(3000)]), ["cg amg", "cholesky"]),
}


@pytest.mark.parametrize("case", CHOICES)
def test_auto_picks_falls_back_early_and_says_why(wisp, case):
    a, methods = CHOICES[case]
    result = solve(wisp, a)
    assert names(result) == methods
    assert result["method"] == methods[-1].split()[0]
    assert all(attempt["reason"] for attempt in result["attempts"])
    assert ["failure" in attempt for attempt in result["attempts"]][::-1] == [False, True][
        : len(methods)
    ]
    assert sum(attempt["iterations"] for attempt in result["attempts"]) < 300
    if len(methods) > 1:
        said = wisp("solve", save(wisp, a), "b.npy").stderr
        assert re.findall(r"(\w+)(?: with \w+)? failed, so", said) == [methods[0].split()[0]]


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("method", ["lu", "cholesky", "ldl"])
@pytest.mark.parametrize("a", [ring(15), twisted(plane(15))], ids=["real", "complex"])
def test_factors_take_many_right_hand_sides(on_each_engine, a, method, precision):
    flags = f"--method={method}", f"--precision={precision}", "--tolerance=1e-10"
    result = solve(on_each_engine, a, *flags, columns=35)
    assert "on the host" in result["attempts"][0]["details"]
    assert 0.3 < result["condition"] / np.linalg.cond(a.toarray(), 1) < 1.001


def test_a_symmetric_factorisation_takes_about_half_the_work(wisp):
    def operations(method):
        details = solve(wisp, cube(12), f"--method={method}")["attempts"][0]["details"]
        return float(re.search(r"(\S+) operations", details)[1])

    assert operations("ldl") < 0.6 * operations("lu")


def test_a_graph_with_large_factors_is_dissected(wisp):
    a = laplacian_of(web(2500)) + sp.eye(2500)
    assert "METIS" in solve(wisp, a, "--method=cholesky")["attempts"][0]["details"]


def test_pivots_that_the_analysis_did_not_foresee_get_room(wisp):
    solve(wisp, cube(12) - (6 - 2.0**-20) * sp.eye(12**3), "--method=ldl")


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need a vast address space")
def test_factors_that_would_not_fit_are_not_made(wisp):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    words = "solve", save(wisp, sp.eye(20000) - web(20000) / 9), "--engine=cpu", "--method=lu"
    assert re.search(
        r"factors need .* GiB, and .* free", wisp(*words, status=2, preexec_fn=limit).stderr
    )


@pytest.mark.skipif(SANITIZED or not find_library("mpi_mpifh"), reason="it preloads Open MPI")
def test_mumps_is_not_misled_by_the_mpi_of_a_fortran_program(wisp):
    wisp.env["LD_PRELOAD"] = find_library("mpi_mpifh")
    assert "MUMPS" in solve(wisp, ring(15), "--method=lu")["attempts"][0]["details"]


KRYLOV = {
    "cg": plane(24),
    "minres": -plane(24),
    "bicgstab": plane(24, wind=0.25),
    "gmres": plane(24, wind=0.25) + 0.125j * sp.eye(576),
}


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("method", KRYLOV)
def test_each_preconditioner_beats_the_one_before(on_each_engine, method, precision):
    flags = f"--method={method}", f"--precision={precision}", "--tolerance=1e-5"
    none, ilu, amg = (
        solve(on_each_engine, KRYLOV[method], *flags, f"--preconditioner={name}", error=1e-5)[
            "iterations"
        ]
        for name in ("none", "ilu", "amg")
    )
    assert amg < ilu < 0.7 * none


def test_minres_takes_an_indefinite_matrix(on_each_engine):
    for preconditioner in "jacobi", "ilu":
        a = twisted(plane(12) - sp.eye(144) / 2)
        solve(on_each_engine, a, "--method=minres", f"--preconditioner={preconditioner}")


def test_the_incomplete_factors_of_a_tridiagonal_matrix_are_exact(wisp):
    result = solve(wisp, line(50, 0.25) + sp.eye(50), "--method=gmres", "--preconditioner=ilu")
    assert result["iterations"] == 1


def test_incomplete_cholesky_survives_a_negative_pivot(wisp):
    """Kershaw's matrix is positive definite, and its last incomplete pivot is −5."""
    a = sp.csr_matrix([[3.0, -2, 0, 2], [-2, 3, -2, 0], [0, -2, 3, -2], [2, 0, -2, 3]])
    assert (
        "raised" in solve(wisp, a, "--method=cg", "--preconditioner=ilu")["attempts"][0]["details"]
    )


def rough(n):
    """Conductances between the lines of a plane that vary by 2¹², in patches."""
    patches = 2.0 ** np.random.default_rng(0).integers(0, 13, (n // 8 + 1, n // 8 + 1))
    k = np.kron(patches, np.ones((8, 8)))
    d, one = sp.diags([1.0, -1], [0, -1], (n + 1, n)), sp.eye(n)
    across, along = sp.kron(d, one), sp.kron(one, d)
    return (
        across.T @ sp.diags(k[: n + 1, :n].ravel()) @ across
        + along.T @ sp.diags(k[:n, : n + 1].ravel()) @ along
    )


MULTIGRID = {
    "Poisson": (plane, 22),
    "anisotropic": (lambda n: sp.kronsum(line(n) / 1024, line(n)), 22),
    "rough": (rough, 50),
    "elastic": (lambda n: 36 * elastic_sheet(n // 2, n // 2)[0][n:, n:], 50),
}


@pytest.mark.parametrize("case", MULTIGRID)
def test_multigrid_hardly_slows_on_a_finer_grid(wisp, case):
    """On the finer, Jacobi's preconditioner needs several hundred iterations."""
    matrix, most = MULTIGRID[case]
    for n in 32, 128:
        result = solve(wisp, matrix(n), "--preconditioner=amg", "--tolerance=1e-8", error=1e-8)
        assert names(result) == ["cg amg"]
        assert result["iterations"] <= most


def test_the_levels_of_a_small_world_stay_sparse(wisp):
    result = solve(wisp, laplacian_of(web(45000)) + sp.eye(45000) / 64, "--preconditioner=amg")
    assert float(result["attempts"][0]["details"].split()[-1]) < 2.5


def test_the_threads_do_not_change_a_bit(wisp):
    answers = []
    for threads in 1, 3:
        solve(wisp, cube(20), f"--threads={threads}")
        answers.append(np.load(wisp.folder / "x.npy"))
    np.testing.assert_array_equal(*answers)


def test_a_hopeless_iteration_is_given_up_long_before_the_limit(wisp):
    words = save(wisp, cycle(20000)), save(wisp, gaussian(20000), "b"), "--preconditioner=none"
    result = wisp.json("solve", *words, status=4)
    assert "stopped falling" in result["error"]
    assert max(attempt["iterations"] for attempt in result["attempts"]) < 1100


@pytest.mark.parametrize("down", [1, 4])
def test_a_markov_generator_is_solved_whichever_end_holds_its_mass(wisp, down):
    rates = sp.diags([down, 2.0], [-1, 1], (2000, 2000))
    a = rates - sp.diags(rates @ np.ones(2000))
    b = a @ (np.arange(2000.0) % 7)
    wisp("solve", save(wisp, a), save(wisp, b, "b"), "-o", "x.npy")
    np.testing.assert_allclose(a @ np.load(wisp.folder / "x.npy").ravel(), b, atol=1e-8)


def test_a_net_source_with_no_outlet_is_refused_at_once(wisp):
    a = sp.kronsum(free_line(30), free_line(30))
    result = wisp.json("solve", save(wisp, a), save(wisp, np.ones(900), "b"), status=4)
    assert (result["verdict"], result["attempts"]) == ("singular", [])
    assert "subtract their mean" in result["error"]


@pytest.mark.parametrize("seed", range(16))
def test_random_systems_against_dense_lapack(wisp, seed):
    rng = np.random.default_rng(seed)
    n, kind = int(rng.integers(60, 400)), [float, complex][seed % 2]
    a = sp.csr_matrix(
        sp.random(n, n, 3 / n, random_state=seed).multiply(gaussian(n, n, kind=kind, seed=seed))
    )
    a += sp.diags(rng.normal(size=n))
    a = [a, a + a.T, a + a.conj().T, a @ a.conj().T + sp.eye(n) / 100][seed // 2 % 4]
    b = gaussian(n, 2, kind=[float, complex][seed // 8], seed=seed)
    wisp("solve", save(wisp, a), save(wisp, b, "b"), "-o", "x.npy")
    right = np.linalg.solve(a.toarray(), b)
    allowed = 1e-10 + 1e-15 * np.linalg.cond(a.toarray())
    assert np.abs(np.load(wisp.folder / "x.npy") - right).max() <= allowed * np.abs(right).max()


def test_long_work_shows_its_progress_on_a_terminal(wisp):
    words = save(wisp, line(50000) @ line(50000)), "--method=cg", "--preconditioner=none"
    reader, writer = pty.openpty()
    with wisp.start(
        "solve", *words, "--max-iterations=1000000000", "--tolerance=1e-300", stderr=writer
    ) as process:
        os.close(writer)
        shown = b""
        while not re.search(rb"\d:\d\d cg with none: iteration \d+, residual \d", shown):
            shown += os.read(reader, 1000)
        process.send_signal(signal.SIGKILL)
    os.close(reader)
    assert b"\n" not in shown

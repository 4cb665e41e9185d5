"""`wisp solve` and `wisp power` on several ranks, against one rank and against SciPy."""

import re
import sys
from functools import partial

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
from conftest import BUILD, FULL, ROOT, SANITIZED
from matrices import cycle, elastic_sheet, free_line, gaussian, line, line_values, plane, save
from ranks import NEEDS_MPI, on_ranks

pytestmark = NEEDS_MPI
RANKS = (2, 3, 4, 8)
TIGHT = "--tolerance=1e-12"


@pytest.fixture(autouse=True)
def prompt_exit(wisp):
    """Or mpirun takes a second or two to return after a failure."""
    wisp.env["OMPI_MCA_odls_base_sigkill_timeout"] = "0"


def each_case(cases):
    """A case starts with its number of ranks. The full tests run it on the others too."""
    params = [
        pytest.param(ranks, *case[1:], id=f"{name} on {ranks}")
        for name, case in cases.items()
        for ranks in (RANKS if FULL else case[:1])
    ]
    return pytest.mark.parametrize(("ranks", "a", "flags"), params)


def scattered(rows, cols, kind=float):
    """Entries anywhere, so that each rank needs different elements of every other."""
    pattern = sp.random(rows, cols, 0.04, random_state=0) != 0
    return sp.csr_matrix(pattern.multiply(gaussian(rows, cols, kind=kind))) + 6 * sp.eye(rows, cols)


def hermitian(n):
    a = scattered(n, n, complex)
    return a @ a.conj().T


def graded(a):
    sizes = 10 ** (3 * gaussian(a.shape[0], 2, seed=2))
    return sp.diags(sizes[:, 0]) @ a @ sp.diags(sizes[:, 1])


def indefinite(n):
    """No eigenvalue is near zero. A solve then takes far fewer than n iterations, so rounding does
    not decide their number."""
    return line(n) + sp.diags(np.resize([1.0, -5], n))


def spiked(n):
    """A string with a few heavy points, which give it well separated eigenvalues."""
    return line(n) + sp.coo_matrix(([9.0, 7, 5], [[n // 2, 0, n - 1]] * 2), (n, n))


def run(wisp, command, *words):
    result = wisp.json(command, *words, "-o", "out.npy", "--overwrite")
    assert result["converged"]
    return result, np.load(wisp.folder / "out.npy")


def assert_close(x, expected, tolerance=1e-10):
    """Each column, against its own greatest element."""
    size = np.abs(expected).max(axis=0)
    np.testing.assert_allclose(x / size, expected / size, rtol=0, atol=tolerance)


SYSTEMS = {
    "cg": (4, plane(17), ["--method=cg"]),
    "complex cg": (3, hermitian(101), ["--method=cg"]),
    "bicgstab": (2, plane(13, wind=0.4), ["--method=bicgstab"]),
    "complex bicgstab": (4, scattered(90, 90, complex), ["--method=bicgstab"]),
    "gmres that sends one way": (3, sp.tril(scattered(90, 90)), ["--method=gmres"]),
    "complex gmres": (8, scattered(90, 90, complex), ["--method=gmres"]),
    "no neighbours": (2, sp.block_diag([line(9), 3 * line(9)]), ["--method=cg"]),
    "least squares": (3, scattered(100, 41, complex), ["--method=cg"]),
    "least norm": (4, scattered(41, 100), ["--method=cg"]),
    "more ranks than rows": (8, line(3, wind=0.5), ["--method=gmres"]),
    "multigrid": (3, plane(30), ["--preconditioner=amg"]),
    "multigrid with convection": (4, plane(25, wind=0.4), ["--preconditioner=amg"]),
    "minres": (2, indefinite(300), ["--method=minres"]),
    "lu": (3, scattered(200, 200, complex), ["--method=lu"]),
    "factors on more ranks than rows": (4, line(3), []),
    "refined from f32": (2, plane(13), ["--method=cg", "--precision=f32"]),
}


@each_case(SYSTEMS)
def test_a_solve_gives_the_answer_of_one_rank(wisp, ranks, a, flags):
    b = gaussian(a.shape[0], 2, kind=complex if a.dtype == complex else float) * [1, 1e-30]
    words = "solve", save(wisp, a), save(wisp, b, "b"), TIGHT, *flags
    alone, expected = run(wisp, *words)
    result, x = run(on_ranks(wisp, ranks), *words)
    assert result["ranks"] == ranks
    assert_close(x, expected)
    assert_close(x, np.linalg.pinv(a.toarray()) @ b)
    assert result["iterations"] == pytest.approx(alone["iterations"], rel=0.1, abs=2)
    assert max(result["backward_error"], result["forward_error"]) <= 1e-12


def test_the_errors_are_those_of_the_whole_solution(wisp):
    """The tolerance is loose, so that a long double resolves them."""
    a = graded(scattered(90, 90))
    b = a @ gaussian(90)
    words = "solve", save(wisp, a), save(wisp, b, "b"), "--method=gmres", "--tolerance=1e-4"
    alone, _ = run(wisp, *words)
    result, x = run(on_ranks(wisp, 3), *words)
    r = (b - a.toarray().astype(np.longdouble) @ x.ravel()).astype(float)
    sizes = abs(a) @ np.abs(x.ravel()) + np.abs(b)
    assert result["backward_error"] == pytest.approx(np.max(np.abs(r) / sizes), rel=0.01, abs=0)
    assert result["residual"] == pytest.approx(np.linalg.norm(r) / np.linalg.norm(b), 0.01, 0)
    assert result["forward_error"] == pytest.approx(alone["forward_error"], rel=0.01, abs=0)


def test_auto_goes_from_one_method_to_the_next_and_prints_once(wisp):
    indefinite = abs(line(40)) - 0.9 * sp.eye(40)
    result = on_ranks(wisp, 3)("solve", save(wisp, indefinite))
    assert result.stderr.count("cholesky failed, so lu follows") == 1
    np.testing.assert_allclose(np.loadtxt(result.stdout.splitlines()), np.ones(40), atol=1e-10)


def test_a_singular_matrix_gets_its_verdict(wisp):
    words = save(wisp, free_line(30)), save(wisp, np.ones(30), "b"), "--method=cg"
    result = on_ranks(wisp, 3).json("solve", *words, "--max-iterations=100", status=4)
    assert result["verdict"] == "singular"


def eigenvalues(result):
    return np.array(result["eigenvalues"]) @ [1, 1j]


EIGENPROBLEMS = {
    "power iteration": (3, spiked(50) + sp.coo_matrix(([90.0], ([9], [9])), (50, 50)), []),
    "several": (4, spiked(101), ["--count=3"]),
    "complex": (2, hermitian(60), ["--count=2"]),
    "not symmetric": (3, scattered(70, 70) - 6 * sp.eye(70), ["--count=2"]),
    "fewer rows on a rank than vectors": (8, spiked(30), ["--count=3"]),
    "of rank two": (
        4,
        sp.coo_matrix(([3.0, 1, 1, 2], ([0, 0, 39, 39], [0, 39] * 2))),
        ["--count=2"],
    ),
    "more ranks than rows": (8, cycle(5), []),
    "a cluster, which takes a shift": (2, line(600), ["--count=2"]),
}


@each_case(EIGENPROBLEMS)
def test_eigenpairs_are_those_of_one_rank(wisp, ranks, a, flags):
    words = "power", save(wisp, a), TIGHT, *flags
    alone, expected = run(wisp, *words)
    result, vectors = run(on_ranks(wisp, ranks), *words)
    values, exact = eigenvalues(result), np.linalg.eigvals(a.toarray())
    np.testing.assert_allclose(values, eigenvalues(alone), rtol=1e-10)
    np.testing.assert_allclose(abs(values), np.sort(abs(exact))[::-1][: len(values)], rtol=1e-10)
    assert_close(vectors, expected)
    assert_close(a @ vectors.reshape(a.shape[0], -1), vectors.reshape(a.shape[0], -1) * values)
    assert result["iterations"] == pytest.approx(alone["iterations"], rel=0.1)


@pytest.mark.parametrize("count", [1, 2])
def test_the_random_start_is_that_of_one_rank(wisp, count):
    """After two iterations the vectors still show it."""
    flags = "--iterations=2", f"--count={count}", "--seed=5", "-o", "v.npy", "--overwrite"
    results = []
    for program in wisp, on_ranks(wisp, 3):
        result = program.json("power", save(wisp, hermitian(50)), *flags)
        results.append((result, np.load(wisp.folder / "v.npy")))
    (alone, expected), (result, vectors) = results
    assert result["residual"] > 0.01
    assert result["error_bound"] == pytest.approx(alone["error_bound"], rel=1e-10)
    assert_close(vectors, expected)


def test_convection_is_balanced_and_bounded(wisp):
    result, _ = run(on_ranks(wisp, 2), "power", save(wisp, line(40, wind=0.5)))
    assert abs(eigenvalues(result)[0] - line_values(40, 0.5)[-1]) <= result["error_bound"][0] < 1e-7


def test_a_free_body_has_the_modes_of_dense_lapack(wisp):
    stiffness, mass = elastic_sheet(9, 7)
    words = save(wisp, stiffness), "--mass", save(wisp, mass, "m"), "--which=smallest", "--count=6"
    result, v = run(on_ranks(wisp, 3), "power", *words)
    expected = scipy.linalg.eigvalsh(stiffness.toarray(), mass.toarray())[:6]
    np.testing.assert_allclose(eigenvalues(result), expected, atol=1e-12)
    np.testing.assert_allclose(v.T @ mass @ v, np.eye(6), atol=1e-10)


def test_each_engine(on_each_engine):
    wisp, a, b = on_ranks(on_each_engine, 3), hermitian(60), gaussian(60, kind=complex)
    _, x = run(
        wisp,
        "solve",
        save(wisp, a),
        save(wisp, b, "b"),
        "--precision=f32",
        TIGHT,
        "--preconditioner=ilu",
    )
    assert_close(x.ravel(), np.linalg.solve(a.toarray(), b))
    result, _ = run(
        wisp, "power", save(wisp, spiked(53)), "--precision=f32", "--count=2", "--shift=12"
    )
    expected = np.linalg.eigvalsh(spiked(53).toarray())[:-3:-1]
    np.testing.assert_allclose(eigenvalues(result), expected, rtol=1e-5)


def traffic(wisp, *words):
    """The bytes and the messages from each rank to each other, as Open MPI has counted them."""
    wisp.env |= {
        "OMPI_MCA_pml": "ob1,monitoring",
        "OMPI_MCA_pml_monitoring_enable": "2",
        "OMPI_MCA_pml_monitoring_enable_output": "3",
        "OMPI_MCA_pml_monitoring_filename": "sent",
    }
    wisp(*words)
    text = "".join(path.read_text() for path in wisp.folder.glob("sent.*.prof"))
    counts = np.zeros((2, 3, 3), int)
    for row in re.findall(r"^E\s+(\d+)\s+(\d+)\s+(\d+) bytes\s+(\d+) msgs", text, re.M):
        counts[:, int(row[0]), int(row[1])] = row[2:]
    return counts


def test_a_product_sends_only_the_needed_elements_in_one_message_a_neighbour(wisp):
    """Each of three ranks has four lines of a 12 × 12 grid, and needs one of each neighbour."""
    count = partial(traffic, on_ranks(wisp, 3), "power", save(wisp, plane(12)))
    sent, messages = count("--iterations=11") - count("--iterations=1")
    neighbours = np.eye(3, k=1) + np.eye(3, k=-1)
    np.testing.assert_array_equal(messages, 10 * neighbours)
    np.testing.assert_array_equal(sent, 10 * 12 * 8 * neighbours)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (
            "solve dense.npy",
            "dense.npy: the matrix is dense, and only a sparse one runs on several",
        ),
        ("solve a.mtx --method=qr", "qr is a dense factorisation, which runs on one rank only"),
        ("power --random 9", "a random matrix is dense"),
    ],
)
def test_what_stays_on_one_rank_says_so(wisp, words, cause):
    save(wisp, line(9))
    save(wisp, np.eye(3), "dense")
    assert cause in on_ranks(wisp, 2).refusal(*words.split(), "-o", "x.npy")


@pytest.mark.parametrize(
    ("other", "cause"),
    [("lost.mtx", r"lost\.mtx.*\(on rank 1\)"), ("b.mtx", "different matrices or options")],
)
def test_a_rank_with_another_file_ends_them_all(wisp, other, cause):
    save(wisp, line(10), "b")
    words = "solve", save(wisp, line(9)), ":", "-n", 1, wisp.program, "solve", other
    assert re.search(cause, on_ranks(wisp, 1).refusal(*words))


PYTHON = """
import numpy as np, scipy.sparse as sp, wisp
from mpi4py import MPI

world = MPI.COMM_WORLD
a = sp.diags([-1.0, 2, -1], [-1, 0, 1], (9, 9))
try:
    wisp.solve(a * (np.nan if world.rank == 1 else 1), np.ones(9), communicator=world)
except wisp.InputError as error:
    assert "not finite" in str(error) and "on rank 1" in str(error)
    solution = wisp.solve(a, np.ones(9), communicator=world)
    pairs = wisp.power(a, communicator=world)
    assert solution.method == "cholesky"
    np.savez(f"rank{world.rank}", x=solution.x, v=pairs.eigenvectors)
"""


@pytest.mark.skipif(SANITIZED, reason="Python cannot load such a library")
def test_python_gets_the_whole_result_on_every_rank_even_after_an_error(wisp):
    pytest.importorskip("mpi4py")
    wisp.program = sys.executable
    wisp.env |= {
        "PYTHONPATH": str(ROOT / "app/python"),
        "WISP_LIBRARY": str(BUILD / "lib/libwisp.so"),
    }
    on_ranks(wisp, 2)("-B", "-c", PYTHON)
    i = np.arange(1, 10)
    for rank in range(2):
        result = np.load(wisp.folder / f"rank{rank}.npz")
        assert_close(result["x"], i * (10 - i) / 2)
        assert_close(result["v"].ravel(), np.sin(0.9 * np.pi * i) / np.sqrt(5))

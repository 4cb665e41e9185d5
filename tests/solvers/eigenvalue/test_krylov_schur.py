"""`wisp power` on sparse matrices: the ends of the spectrum, repeated eigenvalues and a mass."""

from functools import partial, reduce

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
from matrices import cube, cycle, elastic_sheet, free_line, gaussian, line, line_values, plane, save

ACCURACY = {"f32": 1e-4, "f64": 1e-9}
each_precision = pytest.mark.parametrize("precision", ACCURACY)


def check(wisp, a, right, *flags, mass=None, precision="f64", slack=0.0):
    """The values are right and in order, each bound covers its error, and for a Hermitian problem
    the vectors are orthonormal. `slack` is the error of `right`."""
    words = [save(wisp, a), f"--count={len(right)}", f"--precision={precision}", *flags]
    words += [] if mass is None else ["--mass", save(wisp, mass, "m")]
    result = wisp.json("power", *words, "-o", "v.npy", "--overwrite")
    got, bounds = np.array(result["eigenvalues"]) @ [1, 1j], np.array(result["error_bound"])
    scale, accuracy = np.abs(right).max(), ACCURACY[precision]
    assert got.shape == np.shape(right)
    np.testing.assert_allclose(got, right, rtol=accuracy, atol=slack)
    assert np.all(np.abs(got[:, None] - right).min(axis=1) <= bounds + 4e-15 * scale + slack)
    assert bounds.max() <= 30 * accuracy * scale + slack
    v = np.load(wisp.folder / "v.npy").reshape(a.shape[0], -1)
    a = sp.csr_matrix(a)
    mv = v if mass is None else mass @ v
    assert np.abs(a @ v - mv * got).max() <= accuracy * abs(a).max() * np.abs(v).max() * 100
    if abs(a - a.conj().T).max() <= 1e-15 * abs(a).max():
        np.testing.assert_allclose(v.conj().T @ mv, np.eye(len(got)), atol=accuracy)
    return result


def grid_values(*sizes):
    return np.sort(sum(np.ix_(*map(line_values, sizes))), axis=None)


def methods(result):
    return [attempt["method"] for attempt in result["attempts"]]


@each_precision
@pytest.mark.parametrize("which", ["largest", "smallest", "largest-real", "smallest-real"])
def test_each_end_of_a_membrane_with_its_double_eigenvalues(on_each_engine, which, precision):
    values = grid_values(12, 12) - 3
    key = {"largest": -abs(values), "smallest": abs(values), "largest-real": -values}.get(
        which, values
    )
    right = values[np.argsort(key)[:4]]
    check(
        on_each_engine, plane(12) - 3 * sp.eye(144), right, f"--which={which}", precision=precision
    )


@each_precision
@pytest.mark.parametrize("flags", [[], ["--shift=13"]])
def test_a_cube_has_eigenvalues_three_and_six_times(wisp, flags, precision):
    check(wisp, cube(9), grid_values(9, 9, 9)[::-1][:17], *flags, precision=precision)


@pytest.mark.parametrize("copies", [2, 5, 9])
@pytest.mark.parametrize("flags", [[], ["--shift=3.99620665747"]])
def test_copies_that_no_rounding_couples_are_found(wisp, flags, copies):
    right = np.repeat(line_values(50)[:-3:-1], [copies, 1])
    check(wisp, sp.block_diag([line(50)] * copies), right, *flags)


def test_copies_in_a_matrix_that_is_not_hermitian(wisp):
    a = sp.block_diag([line(20, wind=0.125)] * 5)
    check(wisp, a, np.repeat(line_values(20, 0.125)[:-3:-1], [5, 1]))


def test_a_cluster_gets_a_shift_of_its_own_which_is_factored_once(wisp):
    result = check(wisp, line(20000), line_values(20000)[:-4:-1])
    assert methods(result) == ["krylov-schur", "cholesky", "krylov-schur"]
    assert "for the shift 4" in result["attempts"][1]["reason"]
    assert result["iterations"] < 100


def test_a_cluster_far_inside_gershgorins_bound(wisp):
    """The greatest of 2 cos θ − 2 cos 2θ is 9/4, and Gershgorin gives 4."""
    n = 3000
    shift = cycle(n)
    a = shift + shift.T - shift @ shift - shift.T @ shift.T
    angles = 2 * np.pi * np.arange(n) / n
    right = np.sort(2 * np.cos(angles) - 2 * np.cos(2 * angles))[:-5:-1]
    check(wisp, a, right, "--which=largest-real")


def test_a_cluster_far_from_a_shift_that_is_outside(wisp):
    check(wisp, line(5000) + sp.eye(5000), 1 + line_values(5000)[:1], "--which=smallest")


def test_a_cluster_beside_a_row_of_zeros(wisp):
    a = sp.block_diag([line(1000), sp.csr_matrix((1, 1))])
    check(wisp, a, np.r_[0, line_values(1000)[:2]], "--which=smallest-real", slack=1e-13)


def test_copies_that_differ_by_less_than_the_tolerance(wisp):
    offsets = 1000 * (1 + 1e-12 * np.arange(9) / 4)
    a = sp.kronsum(line(60), sp.diags(offsets))
    check(wisp, a, np.full(5, 1000 + line_values(60)[22]), "--shift=1001.29", slack=1e-8)


def test_one_unstable_mode_among_many_damped_ones(wisp):
    """Arnoldi's process finds the corners of this spectrum first."""
    growth = -np.random.default_rng(1).uniform(0.01, 1, 150)
    growth[75], omega = 0.05, np.linspace(1, 100, 150)
    a = sp.block_diag([[[g, w], [-w, g]] for g, w in zip(growth, omega, strict=True)])
    check(wisp, a, 0.05 + omega[75] * np.array([1j, -1j]), "--which=largest-real")


def test_a_start_that_nearly_is_an_eigenvector_is_no_answer(wisp):
    check(wisp, sp.diags(1 + np.eye(1, 100000, 7)[0] / 1024), [1 + 1 / 1024], precision="f32")


def test_clusters_at_both_ends(wisp):
    top = line_values(5000)[:-3:-1] - 2
    check(wisp, line(5000) - 2 * sp.eye(5000), [top[0], -top[0], top[1], -top[1]])


def test_the_middle_of_a_spectrum(wisp):
    values = grid_values(60, 50)
    right = values[np.argsort(abs(values - 3.1))[:3]]
    result = check(wisp, sp.kronsum(line(60), line(50)), right, "--shift=3.1")
    assert methods(result) == ["ldl", "krylov-schur"]


@each_precision
def test_a_graph_too_large_to_factor_is_inverted_by_iterating(wisp, precision):
    """The Laplacian of a hypercube in 14 dimensions has 0 once, and then 2 fourteen times."""
    graph = reduce(partial(sp.kronsum, format="csr"), [sp.csr_matrix(free_line(2))] * 14)
    result = check(wisp, graph, [0, 2, 2], "--which=smallest", precision=precision, slack=1e-12)
    assert methods(result) == ["cg", "krylov-schur"]


def test_every_eigenvalue_of_a_ring_ties(wisp):
    values = np.array(wisp.json("power", save(wisp, cycle(50)))["eigenvalues"]) @ [1, 1j]
    assert values[0] == pytest.approx(1)
    np.testing.assert_allclose(
        np.sort(np.angle(values * np.exp(0.01j))), 0.01 + np.arange(-25, 25) * np.pi / 25
    )


@each_precision
@pytest.mark.parametrize("flags", [["--which=smallest"], ["--which=smallest-real"], []])
def test_a_string_of_linear_elements(on_each_engine, flags, precision):
    mass = 1e-9 * (sp.eye(60) - line(60) / 6)
    right = 1e9 * line_values(60) / (1 - line_values(60) / 6)
    check(
        on_each_engine,
        line(60),
        right[:3] if flags else right[:-4:-1],
        *flags,
        mass=mass,
        precision=precision,
    )


@each_precision
@pytest.mark.parametrize("flag", ["--shift=0", "--which=smallest-real"])
@pytest.mark.parametrize("has_mass", [False, True])
def test_a_free_body_has_its_rigid_modes(wisp, has_mass, flag, precision):
    stiffness, mass = elastic_sheet(14, 9)
    stiffness, mass = 0.7e11 * stiffness, 2.7e-3 * mass if has_mass else None
    right = scipy.linalg.eigvalsh(stiffness.toarray(), mass.toarray() if has_mass else None)[:7]
    slack = ACCURACY[precision] * right[3]
    result = check(
        wisp,
        stiffness,
        np.r_[0, 0, 0, right[3:]],
        flag,
        mass=mass,
        precision=precision,
        slack=slack,
    )
    assert result["eigenvalues"][:3] == [[0, 0]] * 3


@each_precision
def test_a_mass_with_the_shift_on_a_repeated_eigenvalue(wisp, precision):
    scales = sp.diags(1 + np.arange(100) % 3)
    a, mass = scales @ plane(10) @ scales, scales @ scales
    check(wisp, a, [4, 4, 4], "--shift=4.00000000001", mass=mass, precision=precision)


def test_a_string_with_a_mass_on_every_other_node(wisp):
    mass = sp.diags(np.arange(101) % 2 * 1.0)
    check(wisp, line(101), line_values(50)[:3] / 2, "--which=smallest", mass=mass)
    assert "give a --shift" in wisp.refusal("power", "a.mtx", "--mass=m.mtx")


@pytest.mark.parametrize("seed", range(30))
def test_random_problems_against_dense_lapack(wisp, seed):
    rng, n, kind = np.random.default_rng(seed), 20 + 5 * seed, [float, complex][seed % 2]

    def scattered(seed):
        pattern = sp.random(n, n, 3 / n, random_state=seed) != 0
        return sp.csr_matrix(pattern.multiply(gaussian(n, n, kind=kind, seed=seed)))

    a = scattered(seed) + sp.diags(rng.normal(size=n))
    a = a if seed % 3 == 0 else a + a.conj().T
    root = scattered(99 + seed)
    mass = root @ root.conj().T + sp.eye(n) if seed % 4 < 2 else None
    values = scipy.linalg.eigvals(a.toarray(), None if mass is None else mass.toarray())
    flag, key = [
        ("--which=largest", -abs(values)),
        ("--which=smallest", abs(values)),
        ("--which=largest-real", -values.real),
        ("--which=smallest-real", values.real),
        ("--shift=0.3", abs(values - 0.3)),
    ][seed % 5]
    order = np.lexsort((-values.imag, key.round(9)))
    count = 4 + (abs(key[order[3]] - key[order[4]]) < 1e-9)
    check(wisp, a, values[order[:count]], flag, mass=mass, slack=1e-12)


@pytest.mark.parametrize(
    ("mass", "flags", "said"),
    [
        (sp.eye(3), [], "a.mtx with m.mtx: the mass matrix is 3×3, and the matrix is 60×60"),
        (line(60, 0.5), [], "not symmetric at row 1, column 2"),
        (-line(60), [], "negative diagonal entry in row 1"),
        (0 * line(60), [], "only 0 unknowns have a mass"),
        (line(60) - 1.9 * sp.eye(60), ["--shift=0"], "not positive definite"),
        (line(60), ["--which=smallest", "--shift=1"], "does not go with --which"),
        (line(60), ["--which=largest-real", "--iterations=3"], "cannot find 'largest-real'"),
        (line(60), ["--which=LM"], "--which takes largest|"),
        (line(60), ["-o", "m.mtx", "--overwrite"], "m.mtx"),
    ],
)
def test_refusals(wisp, mass, flags, said):
    assert said in wisp.refusal(
        "power", save(wisp, line(60)), "--mass", save(wisp, mass, "m"), *flags
    )

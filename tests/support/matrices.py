"""Matrices for the tests of `wisp power` and `wisp solve`."""

import csv

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from conftest import ROOT

SHARED = ROOT.parent / "shared/reference/matrices"


def published():
    """The rows of the index of outside matrices, or one case that says that it was skipped."""
    if not SHARED.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"{SHARED} is not here"))]
    rows = csv.DictReader((SHARED / "index.csv").read_text().splitlines())
    return [pytest.param(row, id=row["file"]) for row in rows]


def save(wisp, a, name="a"):
    if sp.issparse(a):
        scipy.io.mmwrite(wisp.folder / f"{name}.mtx", a, precision=17, symmetry="general")
        return f"{name}.mtx"
    np.save(wisp.folder / f"{name}.npy", np.asarray(a))
    return f"{name}.npy"


def gaussian(*shape, kind=float, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=shape) + (1j * rng.normal(size=shape) if kind is complex else 0)


def line(n, wind=0.0):
    """-u'' + wind u' in one dimension; with no wind its eigenvalues are 2 - 2 cos(k pi/(n+1))."""
    return sp.diags([-1 - wind, 2, -1 + wind], [-1, 0, 1], (n, n))


def free_line(n):
    """The same with no fixed end; its eigenvalues are 2 - 2 cos(k pi/n), from k = 0."""
    return line(n) - sp.diags(np.isin(np.arange(n), [0, n - 1]) * 1.0)


def line_values(n, wind=0.0):
    """The eigenvalues of line(n, wind) in rising order, without cancellation."""
    root = np.sqrt(1 - wind**2)
    return (
        2 * wind**2 / (1 + root) + 4 * root * np.sin(np.arange(1, n + 1) * np.pi / (2 * n + 2)) ** 2
    )


def beam(n):
    """A clamped beam by fourth differences, and the inverse of its factor: A⁻¹ = S Sᵀ."""
    curvature = sp.diags([1.0, -2, 1], [-2, -1, 0], (n, n))
    return curvature.T @ curvature, np.tri(n) @ np.tri(n)


def plane(n, wind=0.0):
    return sp.kronsum(line(n, wind), line(n, wind)).tocsr()


def cycle(n):
    return sp.csr_matrix((np.ones(n), (np.arange(n), (np.arange(n) + 1) % n)))


def cube(n, wind=0.0):
    return sp.kronsum(plane(n, wind), line(n)).tocsr()


def ring(n, wind=0.0):
    """A plane whose first and last lines are neighbours too, so that its band is wide."""
    wrap = sp.eye(n * n, k=n * n - n)
    return (plane(n, wind) - wrap - wrap.T).tocsr()


def elastic_sheet(nx, ny):
    """The stiffness and the mass of free bilinear elements in plane strain, with both of Lamé's
    constants 1. A node's two displacements are consecutive."""

    def integrals(n):
        ends = sp.diags(np.isin(np.arange(n), [0, n - 1]) * 1.0)
        mixed = sp.diags([0.5, -0.5], [-1, 1], (n, n)) + ends @ sp.diags(np.linspace(-0.5, 0.5, n))
        return sp.diags([1.0, 4, 1], [-1, 0, 1], (n, n)) / 6 - ends / 3, mixed, free_line(n)

    (mx, gx, kx), (my, gy, ky) = integrals(nx), integrals(ny)
    xx, yy, xy = sp.kron(kx, my), sp.kron(mx, ky), sp.kron(gx, gy.T)
    parts = (xx, [[3, 0], [0, 1]]), (yy, [[1, 0], [0, 3]]), (xy + xy.T, [[0, 1], [1, 0]])
    stiffness = sum(sp.kron(part, block) for part, block in parts)
    return stiffness.tocsr(), sp.kron(sp.kron(mx, my), np.eye(2)).tocsr()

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


def plane(n, wind=0.0):
    return sp.kronsum(line(n, wind), line(n, wind)).tocsr()


def cycle(n):
    return sp.csr_matrix((np.ones(n), (np.arange(n), (np.arange(n) + 1) % n)))

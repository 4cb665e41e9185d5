"""Samples a mesh's distance field, and compares it with a closed form."""

import subprocess
from types import SimpleNamespace

import numpy as np
from meshes import PROGRAM, as_obj
from scipy.spatial.transform import Rotation

BAND = 4
TURN = Rotation.from_rotvec([0.3, -0.5, 0.8]).as_matrix()


def run(mesh, *lattice):
    """The mesh is a path, or triangles."""
    is_made = isinstance(mesh, np.ndarray)
    command = [PROGRAM, "/dev/stdin" if is_made else mesh, *map(str, lattice)]
    text = as_obj(mesh).encode() if is_made else b""
    return subprocess.run(command, input=text, capture_output=True)


def sample(mesh, n=(21, 21, 21), origin=(-10, -10, -10), spacing=1, band=BAND):
    """Indexed [i, j, k]."""
    result = run(mesh, *n, *origin, spacing, band)
    assert result.returncode == 0, result.stderr
    values = np.frombuffer(result.stdout, np.float32).reshape(*n[::-1], 4).transpose(2, 1, 0, 3)
    nodes = np.moveaxis(np.indices(n), 0, -1) * spacing + origin
    return SimpleNamespace(values=values, distance=values[..., 0], normal=values[..., 1:], x=nodes)


def box_distance(x, low, high):
    q = np.maximum(np.subtract(low, x), x - high)
    return np.linalg.norm(np.maximum(q, 0), axis=-1) + np.minimum(q.max(-1), 0)


def assert_field(field, exact, spacing=1, band=BAND, tolerance=1e-5):
    """A unit normal is a true gradient if it leads back to the surface, even where two tie."""
    d = exact(field.x) / spacing
    np.testing.assert_allclose(field.distance, np.clip(d, -band, band), atol=tolerance)
    near = abs(d) < band - tolerance
    np.testing.assert_allclose(np.linalg.norm(field.normal[near], axis=-1), 1, atol=1e-6)
    feet = field.x - spacing * field.distance[..., None] * field.normal
    np.testing.assert_allclose(exact(feet[near]) / spacing, 0, atol=2 * tolerance)
    assert not field.normal[abs(d) > band + tolerance].any()

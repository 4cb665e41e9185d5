"""Meshes as arrays of triangles (count, 3 corners, 3 axes), and the program that reads them."""

import csv
import itertools

import numpy as np
import pytest
from conftest import BUILD, ROOT

PROGRAM = BUILD / "tests/sample_mesh"
SHARED = ROOT.parent / "shared/reference/meshes"


def shared(name):
    """A real mesh's path, and its row of the index."""
    if not SHARED.is_dir():
        pytest.skip("the reference meshes are not beside the repository")
    with (SHARED / "index.csv").open() as index:
        return SHARED / name, next(row for row in csv.DictReader(index) if row["file"] == name)


def area_vectors(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def patch(points):
    """Two triangles for each cell of a grid of points (rows, columns, 3)."""
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def box(low, high, cells=1):
    """Facing outward."""
    u, v = np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 2, indexing="ij")
    sides = [
        patch(np.roll(np.stack([0 * u + end, *((u, v) if end else (v, u))], -1), axis, -1))
        for axis, end in itertools.product(range(3), (0, 1))
    ]
    return low + np.concatenate(sides) * np.subtract(high, low)


def sphere(radius, cells=12):
    points = box(-1, 1, cells)
    return radius * points / np.linalg.norm(points, axis=-1, keepdims=True)


def lathe(radii, heights, sides=32):
    """Around the z axis. The seam matches only to rounding."""
    angle = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    r, z = np.asarray(radii), np.asarray(heights)
    return patch(np.stack([r * np.cos(angle), r * np.sin(angle), z + 0 * angle], -1))


def as_obj(triangles):
    vertices = "".join(f"v {x!r} {y!r} {z!r}\n" for x, y, z in triangles.reshape(-1, 3).tolist())
    return vertices + "".join(
        f"f {i + 1} {i + 2} {i + 3}\n" for i in range(0, 3 * len(triangles), 3)
    )


def shuffled(triangles, flipped=0.5, seed=0):
    rng = np.random.default_rng(seed)
    flips = rng.random(len(triangles)) < flipped
    return rng.permutation(np.where(flips[:, None, None], triangles[:, ::-1], triangles))


def joined(*meshes):
    return np.concatenate(meshes)


ARC = np.linspace(0, np.pi / 2, 12)
U, V = np.meshgrid(np.linspace(-7, 7, 15), np.linspace(-7, 7, 15))
OPEN = {
    "sail": patch(np.stack([U, V, 4 - (U**2 + V**2) / 12], -1)),
    "bowl": lathe(8 * np.sin(ARC), 4 - 8 * np.cos(ARC)),
    "ring": lathe([6, 6], [-2, 2]),
    "long tube": lathe([1.5, 1.5], [-30, 30]),
    "square tube": box([-2, -2, -30], [2, 2, 30])[:8],
    "nozzle": lathe([3, 1.5, 1.2], [-20, 0, 20]),
    "three-sided tube": lathe([4, 4], [-30, 30], 3),
    "torn tube": np.delete(lathe([2] * 5, np.linspace(-30, 30, 5)), 2, 0),
}

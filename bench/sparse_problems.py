"""The sparse problems of bench/sparse.py. Each is made from a seed, so none is stored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
import scipy.ndimage
import scipy.sparse as sp


@dataclass(frozen=True)
class Problem:
    """A linear system, or with a `count` an eigenproblem for the lowest modes or those nearest a
    `shift`. `block` is the number of unknowns of a node. `is_solid` says that factors would be
    large, so that a peer's iterative methods are tried first."""

    name: str
    matrix: Callable[[], Any]
    is_definite: bool = False
    suits_multigrid: bool = False
    is_solid: bool = False
    block: int = 1
    count: int = 0
    shift: float | None = None


def along(matrix: Any, axis: int, shape: tuple[int, ...]) -> Any:
    factors = [matrix if n == axis else sp.identity(length) for n, length in enumerate(shape)]
    return reduce(lambda a, b: sp.kron(a, b, format="csr"), factors)


def diffusion(shape: tuple[int, ...], roughness: float = 0) -> Any:
    """−∇·k∇u by finite volumes, with u = 0 outside. ln k is Gaussian with the deviation
    `roughness`, and is correlated over two cells."""
    noise = scipy.ndimage.gaussian_filter(np.random.default_rng(0).normal(size=shape), 2)
    resistance = np.exp(-roughness * noise / noise.std()).ravel()
    terms = []
    for axis, n in enumerate(shape):
        gradient = along(sp.diags([1.0, -1.0], [0, -1], (n + 1, n)), axis, shape)
        means = abs(gradient) @ resistance / (abs(gradient) @ np.ones(resistance.size))
        terms.append(gradient.T @ sp.diags(1 / means) @ gradient)
    return sp.csr_matrix(sum(terms))


def convection(shape: tuple[int, ...], peclet: float) -> Any:
    """Diffusion and upwind convection by a vortex, with this greatest Péclet number of a cell."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, n) for n in shape), indexing="ij")[-2:]
    matrix = diffusion(shape)
    for axis, wind in (len(shape) - 1, y * (1 - x * x)), (len(shape) - 2, -x * (1 - y * y)):
        for side in -1, 1:
            n = shape[axis]
            difference = along(sp.diags([1.0, -1.0], [0, side], (n, n)), axis, shape)
            matrix += sp.diags(np.maximum(-side * peclet * wind.ravel(), 0)) @ difference
    return sp.csr_matrix(matrix)


def helmholtz(shape: tuple[int, ...], absorbs: bool = False) -> Any:
    """−∇²u − k²u at ten points for each wavelength, between walls that reflect or absorb."""
    k, laplacian = 2 * np.pi / 10, diffusion(shape)
    walls = laplacian @ np.ones(laplacian.shape[0])
    return sp.csr_matrix(
        laplacian - sp.diags(k * k + (np.exp(1j * k) * walls if absorbs else 0 * walls))
    )


def element_stiffness(dimensions: int, poisson: float = 0.3) -> Any:
    """That of a unit square or cube of linear elasticity, by Gauss's rule with two points."""
    corners = np.array(list(product([-1.0, 1.0], repeat=dimensions)))
    lame, shear = poisson / (1 + poisson) / (1 - 2 * poisson), 0.5 / (1 + poisson)
    total = np.zeros((len(corners), dimensions) * 2)
    for point in corners / np.sqrt(3):
        hats = (1 + corners * point) / 2
        g = corners * hats.prod(axis=1, keepdims=True) / hats
        total += lame * np.einsum("ai,bj->aibj", g, g) + shear * np.einsum("aj,bi->aibj", g, g)
        total += shear * np.einsum("ak,bk,ij->aibj", g, g, np.eye(dimensions))
    return total.reshape(corners.size, corners.size) / len(corners)


def elasticity(nodes: tuple[int, ...]) -> Any:
    """A block of bilinear or trilinear elements, clamped at one end of its first axis."""
    d, index = len(nodes), np.arange(np.prod(nodes)).reshape(nodes)
    corners = [index[s].ravel() for s in product([slice(None, -1), slice(1, None)], repeat=d)]
    unknowns = (d * np.stack(corners, axis=1)[:, :, None] + np.arange(d)).reshape(-1, d * 2**d)
    rows, cols = np.repeat(unknowns, d * 2**d, axis=1), np.tile(unknowns, d * 2**d)
    values = np.tile(element_stiffness(d).ravel(), len(unknowns))
    clamped = d * index[0].size
    return sp.csr_matrix((values, (rows.ravel(), cols.ravel())))[clamped:, clamped:]


def links(pages: int) -> Any:
    """A surfer's step on a web with eight links a page: most within a site of 100 pages, and the
    rest to pages whose popularity follows a power law."""
    rng = np.random.default_rng(0)
    sources = np.repeat(np.arange(pages), 8)
    near = sources // 100 * 100 + rng.integers(100, size=sources.size)
    far = rng.permutation(pages)[(pages * rng.random(sources.size) ** 3).astype(int)]
    is_insular = rng.random(pages // 100) < 0.5
    leaves = rng.random(sources.size) < np.where(is_insular[sources // 100], 0.01, 0.4)
    weights = np.full(sources.size, 1 / 8)
    return sp.csr_matrix((weights, (np.where(leaves, far, near), sources)), (pages, pages))


def biharmonic(n: int) -> Any:
    return sp.csr_matrix(diffusion((n, n)) @ diffusion((n, n)))


PROBLEMS = [
    Problem("diffusion 1D", lambda: diffusion((100_000,)), True),
    Problem("rough diffusion 100²", lambda: diffusion((100, 100), 2), True),
    Problem("rough diffusion 1000²", lambda: diffusion((1000, 1000), 2), True, True),
    Problem("diffusion 100³", lambda: diffusion((100, 100, 100)), True, True, True),
    Problem("rough diffusion 64³", lambda: diffusion((64, 64, 64), 2), True, True, True),
    Problem("convection 500²", lambda: convection((500, 500), 2)),
    Problem("convection 64³", lambda: convection((64, 64, 64), 2), False, True, True),
    Problem("Helmholtz 300², absorbing", lambda: helmholtz((300, 300), absorbs=True)),
    Problem("Helmholtz 30³", lambda: helmholtz((30, 30, 30))),
    Problem("biharmonic 200²", lambda: biharmonic(200), True),
    Problem("elasticity 300×150", lambda: elasticity((301, 150)), True, block=2),
    Problem("elasticity 60×20×20", lambda: elasticity((61, 20, 20)), True, True, True, block=3),
    Problem(
        "PageRank",
        lambda: sp.csr_matrix(sp.identity(500_000) - 0.85 * links(500_000)),
        is_solid=True,
    ),
    Problem("10 lowest modes, 300²", lambda: diffusion((300, 280), 1), count=10, shift=0),
    Problem("6 interior modes, 200²", lambda: diffusion((200, 180)), count=6, shift=3.1),
    Problem("6 highest modes, 40³", lambda: diffusion((40, 41, 42)), count=6),
]

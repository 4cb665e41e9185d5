"""Linear algebra on an engine's arrays, as in the array API standard's extension."""

from . import _linear
from ._arrays.array import Array
from ._arrays.evaluation import require_array
from ._arrays.manipulation import matrix_transpose
from ._arrays.products import matmul, outer, vecdot
from ._arrays.reductions import vector_norm

__all__ = ["matmul", "matrix_transpose", "outer", "solve", "vecdot", "vector_norm"]


def solve(a: Array, b: Array, /) -> Array:
    """Only the x of `wisp.solve`."""
    return require_array(_linear.solve(require_array(a), require_array(b)).x)

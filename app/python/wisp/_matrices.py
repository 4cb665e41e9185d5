"""Between NumPy's and SciPy's matrices and WispMatrix."""

from ctypes import POINTER, c_double, c_int32
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import INT_MAX
from ._errors import InputError
from ._library import lib
from ._structs import WispMatrix

Numbers = NDArray[Any]  # float64 or complex128


def as_numbers(name: str, values: Any) -> Numbers:
    array = np.asarray(values)
    if array.dtype.kind not in "biufc":
        raise InputError(f"{name} must hold numbers, not {array.dtype}")
    return np.asfortranarray(array, np.complex128 if array.dtype.kind == "c" else np.float64)


def is_sparse(a: Any) -> bool:
    return hasattr(a, "tocsr")


def lend(name: str, a: Any) -> WispMatrix:
    """The result keeps its arrays alive, and they are the caller's own where no copy is needed."""
    if len(np.shape(a)) != 2:
        raise InputError(f"{name} must have two axes, and its shape is {np.shape(a)}")
    indices = []
    if is_sparse(a):
        a = a.tocsr()
        if not a.has_canonical_format:
            a = a.copy()
            a.sum_duplicates()
        if a.nnz > INT_MAX:
            raise InputError(f"{name} has {a.nnz} entries, and the most is {INT_MAX}")
        indices = [np.ascontiguousarray(x, np.int32) for x in (a.indptr, a.indices)]
    values = as_numbers(name, a.data if indices else a)
    matrix = WispMatrix(
        *np.shape(a),
        values.dtype.kind == "c",
        values.ctypes.data_as(POINTER(c_double)),
        *(x.ctypes.data_as(POINTER(c_int32)) for x in indices),
    )
    vars(matrix)["arrays"] = values, indices
    return matrix


def take(matrix: WispMatrix) -> Numbers:
    """A copy of a dense result, which it frees."""
    if not matrix.values:
        return np.empty((0, 0))
    doubles = matrix.rows * (2 if matrix.is_complex else 1)
    by_columns = np.ctypeslib.as_array(matrix.values, (matrix.cols, doubles)).copy()
    array = by_columns.view(np.complex128 if matrix.is_complex else np.float64).T
    lib.wisp_matrix_free(matrix)
    return array

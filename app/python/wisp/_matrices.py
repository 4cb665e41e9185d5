"""Converts between NumPy's and SciPy's matrices and WispMatrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import INT_MAX
from ._arrays.array import Array
from ._arrays.engine import Engine
from ._engines import open_engine
from ._errors import InputError
from ._library import CData, ffi, lib
from ._ranks import Ranks

Numbers = NDArray[Any]  # float64 or complex128


def as_numbers(name: str, values: Any) -> Numbers:
    array = np.asarray(values)
    if array.dtype.kind not in "biufc":
        raise InputError(f"{name} must hold numbers, not {array.dtype}")
    return np.asfortranarray(array, np.complex128 if array.dtype.kind == "c" else np.float64)


def is_sparse(a: Any) -> bool:
    return hasattr(a, "tocsr")


def require_on_host(name: str, a: Any) -> None:
    if isinstance(a, Array) or callable(a):
        raise InputError(
            f"{name} must be a NumPy or SciPy array here. Only solve and power take an engine's "
            "array or a function as a, and then no matrix from the host; see engine.asarray"
        )


class InputMatrix:
    """A matrix as the library reads it. `pointer` is valid as long as this object lives, and
    refers to the caller's own arrays unless they had to be converted or it is to `copy`."""

    def __init__(self, name: str, a: Any, copy: bool = False) -> None:
        require_on_host(name, a)
        if len(np.shape(a)) != 2:
            raise InputError(f"{name} must have two axes, and its shape is {np.shape(a)}")
        self.buffers: dict[str, CData] = {}
        if copy:
            a = a.copy() if is_sparse(a) else np.array(a, order="F")
        if is_sparse(a):
            a = a.tocsr()
            if not a.has_canonical_format:
                a = a.copy()
                a.sum_duplicates()
            if a.nnz > INT_MAX:
                raise InputError(f"{name} has {a.nnz} entries, and the most is {INT_MAX}")
            for member, indices in ("starts", a.indptr), ("columns", a.indices):
                narrowed = np.ascontiguousarray(indices, np.int32)
                self.buffers[member] = ffi.from_buffer("int32_t[]", narrowed)
        values = as_numbers(name, a.data if is_sparse(a) else a)
        self.buffers["values"] = ffi.from_buffer("double[]", values.T)  # a buffer is in C order
        self.pointer = ffi.new("WispMatrix *", self.buffers)
        self.pointer.rows, self.pointer.cols = np.shape(a)
        self.pointer.is_complex = values.dtype.kind == "c"


def move_to_numpy(matrix: CData) -> Numbers:
    """Copies a dense WispMatrix that the library allocated, and frees it."""
    if not matrix.values:
        return np.empty((0, 0))
    dtype = np.dtype(np.complex128 if matrix.is_complex else np.float64)
    values = ffi.buffer(matrix.values, matrix.rows * matrix.cols * dtype.itemsize)
    array = np.frombuffer(values, dtype).reshape(matrix.cols, matrix.rows).copy().T
    lib.wisp_matrix_free(ffi.addressof(matrix))
    return array


def open_for_matrix(
    engine: str | Engine,
    device: int | None,
    precision: str | None,
    threads: int | None,
    ranks: Ranks,
) -> CData:
    """A solver for a matrix on the host has an engine of its own, so that Ctrl-C can abandon it. An
    Engine gives only the device and the precision."""
    if isinstance(engine, Engine):
        engine._require_matching(engine, device, precision, None)
        return open_engine(engine.name, engine.index, engine.precision, threads, ranks)
    return open_engine(engine, device, precision or "f64", threads, ranks)

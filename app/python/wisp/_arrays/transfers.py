"""Copies between NumPy's arrays and an engine's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._library import ffi, lib
from . import evaluation, reductions
from .array import Array
from .elements import BOOL, COMPLEX, INT, KIND_OF_CODE, Element
from .runtime import Runtime
from .views import View, new_view


def convertible(values: NDArray[Any], element: Element) -> NDArray[Any]:
    """The values as the engine stores them, unless that would lose more than rounding does."""
    kind = KIND_OF_CODE.get(values.dtype.kind)
    if (kind is None or element.kind < 0) and values.dtype != element.dtype:
        raise InputError(f"{values.dtype} elements do not convert to {element.dtype}")
    if kind == COMPLEX and element.kind not in (BOOL, COMPLEX):
        raise InputError("that would drop the imaginary part; take the real part first")
    is_narrowed = element.kind == INT and not np.can_cast(values.dtype, np.int32) and values.size
    if is_narrowed and not -(2**31) <= values.min().item() <= values.max().item() < 2**31:
        raise InputError("the values do not fit in 32-bit integers; give dtype=float")
    return np.asarray(values, element.dtype, order="C")


def upload(runtime: Runtime, values: NDArray[Any], element: Element) -> Array:
    data = convertible(values, element)
    with runtime.lock:
        view = new_view(runtime, element, values.shape)
        source = ffi.from_buffer(data.reshape(-1).view(np.uint8))
        runtime.call(lib.wisp_memory_upload, view.address, source, data.nbytes)
    return Array.of(view)


def download_view(view: View) -> NDArray[Any]:
    """It takes any gaps along."""
    call, dtype = view.buffer.runtime.call, view.element.dtype
    if view.is_dense or 0 in view.shape:
        data = np.empty(view.shape, dtype)
        call(lib.wisp_memory_download, ffi.from_buffer(data), view.address, data.nbytes)
        return data
    extent, strides = view.extent, [s * dtype.itemsize for s in view.strides]
    data = np.empty(len(extent), np.uint8)
    call(lib.wisp_memory_download, ffi.from_buffer(data), extent.start, len(data))
    return np.ndarray(view.shape, dtype, data, view.address - extent.start, strides).copy()


def download(x: Array) -> NDArray[Any]:
    with x._runtime.lock:
        if isinstance(x._expression[0], reductions.Narrowing):
            with np.errstate(over="ignore"):
                return download_view(x._views[0]).astype(x.dtype)
        view = evaluation.stored(x)
        is_sparse = not view.is_dense and len(view.extent) > max(
            2 * x.size * x.dtype.itemsize, 2**16
        )
        return download_view(evaluation.dense(x) if is_sparse else view)

"""Shares memory with other array libraries, by DLPack.

NumPy makes the capsules, since it has the C destructors that they need. It never reads the memory,
so it can describe a card's too, and then the capsule's device is corrected.
"""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from .._arguments import INT_MAX
from .._library import lib
from . import evaluation
from .array import Array
from .elements import BOOL, OTHER
from .runtime import Buffer, Runtime
from .views import View, dense_layout

HOST, CUDA, CUDA_MANAGED = 1, 2, 13
TYPE_CODES = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
BOOL_CODE = 6
READ_ONLY_FLAG = 1
NUMPY_HAS_VERSIONS = np.lib.NumpyVersion(np.__version__) >= "2.1.0"

Deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class Managed(ctypes.Structure):
    _fields_ = (("tensor", Tensor), ("context", ctypes.c_void_p), ("deleter", Deleter))
    flags = 0


class Versioned(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", Deleter),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


# By a capsule's name: its struct, and its name once it has been taken.
CAPSULES: dict[bytes, tuple[Any, bytes]] = {
    b"dltensor": (Managed, b"used_dltensor"),
    b"dltensor_versioned": (Versioned, b"used_dltensor_versioned"),
}


def capsule_function(name: str, result: Any, *arguments: Any) -> Any:
    prototype = ctypes.PYFUNCTYPE(result, ctypes.py_object, *arguments)
    return prototype((f"PyCapsule_{name}", ctypes.pythonapi))


capsule_name = capsule_function("GetName", ctypes.c_char_p)
capsule_pointer = capsule_function("GetPointer", ctypes.c_void_p, ctypes.c_char_p)
rename_capsule = capsule_function("SetName", ctypes.c_int, ctypes.c_char_p)


def managed_in(capsule: Any) -> Any:
    name = capsule_name(capsule)
    if name not in CAPSULES:
        raise BufferError(f"that is no unused DLPack capsule, but {name!r}")
    return CAPSULES[name][0].from_address(capsule_pointer(capsule, name))


def device_of(runtime: Runtime) -> tuple[int, int]:
    """An OpenCL engine counts as the host, to which its arrays are copied."""
    is_cuda = runtime.memory.kind == lib.WISP_MEMORY_CUDA
    return (CUDA, runtime.info.index) if is_cuda else (HOST, 0)


class Loan:
    """Keeps a view's memory, and marks it as shared, for as long as another library has it."""

    def __init__(self, view: View, dtype: Any) -> None:
        self.buffer = view.buffer
        self.buffer.sharers += 1
        self.buffer.was_shared = device_of(self.buffer.runtime)[0] == CUDA
        self.buffer.runtime.retain()
        self.__array_interface__ = view.__array_interface__ | {"typestr": dtype.str}

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing():
            self.buffer.runtime.when_idle(self.end, self.buffer)

    @staticmethod
    def end(buffer: Buffer) -> None:
        buffer.sharers -= 1
        buffer.is_written = True
        buffer.runtime.release()


def export(
    x: Array, max_version: tuple[int, int] | None, device: tuple[int, int] | None, copy: bool | None
) -> Any:
    """The work so far is finished first, so the data is ready on any stream."""
    runtime, own = x._runtime, device_of(x._runtime)
    device = own if device is None else (int(device[0]), device[1])
    if x._element.kind == OTHER or device not in (own, (HOST, 0)):
        raise BufferError(f"DLPack cannot give {x.dtype} elements on {own} to the device {device}")
    dtype = np.dtype(np.uint8) if x._element.kind == BOOL else x.dtype  # old NumPy has no booleans
    with runtime.lock:
        view = evaluation.stored(x)
        is_lendable = view.is_writable and (view.buffer.is_own or view.buffer.owner is not None)
        is_reachable = device == own and runtime.memory.kind != lib.WISP_MEMORY_OPAQUE
        if copy is False and not (is_lendable and is_reachable):
            raise BufferError(
                "a read-only array, or one that must move, is exported only as a copy"
            )
        if is_reachable:
            view = view if is_lendable and not copy else evaluation.stored(x.copy())
            evaluation.before_write(view.buffer)
            runtime.synchronize()
            described = np.asarray(Loan(view, dtype))
        else:
            described = x.numpy().view(dtype)
    versions: Any = {"max_version": max_version} if NUMPY_HAS_VERSIONS else {}
    capsule = described.__dlpack__(**versions)
    tensor = managed_in(capsule).tensor
    tensor.device[:] = device
    if x._element.kind == BOOL:
        tensor.code = BOOL_CODE
    return capsule


class Borrowed:
    """Takes a capsule's tensor, and gives it back when no array needs it."""

    def __init__(self, capsule: Any) -> None:
        self.managed = managed_in(capsule)
        rename_capsule(capsule, CAPSULES[capsule_name(capsule)][1])

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing() and self.managed.deleter:
            self.managed.deleter(ctypes.addressof(self.managed))


def can_reach(runtime: Runtime, source: Any) -> bool:
    kind, index = source.__dlpack_device__()
    device = (CUDA if kind == CUDA_MANAGED else int(kind), index)
    return device == device_of(runtime) and runtime.memory.kind != lib.WISP_MEMORY_OPAQUE


def capsule_of(runtime: Runtime, source: Any) -> Any:
    stream = {"stream": runtime.memory.stream} if runtime.memory.stream else {}
    try:
        return source.__dlpack__(max_version=(1, 0), **stream)
    except TypeError:  # the protocol's way to meet a producer from before version 1
        return source.__dlpack__(**stream)


def share(runtime: Runtime, source: Any) -> Array:
    """An array over the source's own memory. It raises BufferError if there can be none."""
    if not can_reach(runtime, source):
        raise BufferError(f"{runtime.info.name} cannot use memory on {source.__dlpack_device__()}")
    capsule = capsule_of(runtime, source)
    managed = managed_in(capsule)
    t = managed.tensor
    name = f"{TYPE_CODES.get(t.code)}{t.bits // 8}"
    element = next((e for e in runtime.elements.of_kind if e.dtype.str[1:] == name), None)
    if element is None or t.lanes != 1:
        raise BufferError(f"an engine in {runtime.info.precision} cannot share elements of {name}")
    shape, address = tuple(t.shape[: t.ndim]), t.data + t.byte_offset
    strides = tuple(t.strides[: t.ndim]) if t.strides else dense_layout(shape)[1]
    strides = tuple(s if n > 1 else 1 for n, s in zip(shape, strides, strict=True))
    if address % element.dtype.itemsize or max(map(abs, strides), default=0) > INT_MAX:
        raise BufferError("its elements are not aligned, or are too far apart")
    dense_layout(shape)
    buffer = Buffer(runtime, 0, address)
    buffer.owner, buffer.sharers = Borrowed(capsule), 1
    is_writable = not managed.flags & READ_ONLY_FLAG and 0 not in strides
    return Array.of(View(buffer, address, element, shape, strides, is_writable))

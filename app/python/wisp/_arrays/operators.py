"""Hands the solvers a matrix that is on an engine, or a function."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._errors import InputError, raise_if_failed
from .._library import CData, ffi, lib
from .._session import Progress, attempt_from_c
from . import evaluation, products, transfers
from .array import Array
from .elements import COMPLEX, REAL, Element
from .engine import Engine
from .operations import require_numbers
from .runtime import Buffer, Runtime
from .views import Shape, View, dense_layout


def is_function(a: object) -> bool:
    return callable(a) or is_linear_operator(a)


def is_linear_operator(a: object) -> bool:
    return hasattr(a, "matvec") and hasattr(a, "shape")


def is_operator(a: object) -> bool:
    return isinstance(a, Array) or is_function(a)


@contextmanager
def engine_for(
    operands: tuple[Any, ...],
    engine: str | Engine,
    device: int | None,
    precision: str | None,
    threads: int | None,
    communicator: object,
) -> Iterator[Engine]:
    """The operands' own engine; or if all are on the host, the one that the keywords name."""
    if communicator is not None:
        raise InputError("several ranks need a stored matrix, not an engine's array or a function")
    arrays = [x for x in operands if isinstance(x, Array)]
    found = engine if isinstance(engine, Engine) else arrays[0].engine if arrays else None
    if found is None:
        is_single = getattr(operands[0], "dtype", None) in (np.float32, np.complex64)
        precision = precision or ("f32" if is_single else "f64")
        with Engine(str(engine), device=device, precision=precision, threads=threads) as e:
            yield e
        return
    for x in arrays:
        evaluation.require_array(x, found._runtime)
    found._require_matching(engine, device, precision, threads)
    with found._runtime.lock:
        found._runtime.require_open()
        yield found


def element_for(runtime: Runtime, *operands: Any) -> Element:
    """Complex if any operand is, and else real."""
    require_numbers("a solver", *(x._element for x in operands if isinstance(x, Array)))
    is_complex = any(np.dtype(getattr(x, "dtype", None)).kind == "c" for x in operands)
    return runtime.elements.of_kind[COMPLEX if is_complex else REAL]


class Call:
    """One call of a solver, on this thread. It keeps what the C structs point to. An exception in
    one of the user's functions, or Ctrl-C, ends the work and is raised again from here."""

    def __init__(self, runtime: Runtime, element: Element, shape: Shape, is_on_host: bool) -> None:
        """A function is given vectors of that shape, as NumPy's arrays if `is_on_host`."""
        self.runtime, self.element, self.shape, self.is_on_host = (
            runtime,
            element,
            shape,
            is_on_host,
        )
        self.views: list[View] = []
        self._callbacks: list[CData] = []
        self._raised: BaseException | None = None

    def matrix(self, x: Array) -> CData:
        if x.size == 0:
            raise InputError(f"a matrix needs a row and a column, and the shape is {x.shape}")
        view, matrix = products.as_matrix(evaluation.converted(x, self.element))
        self.views.append(view)
        return matrix

    def operator(self, name: str, a: Any) -> CData:
        size = math.prod(self.shape)
        if isinstance(a, Array):
            if a.ndim != 2:
                raise InputError(f"{name} must have two axes, and its shape is {a.shape}")
            return ffi.new("WispOperator *", {"matrix": self.matrix(a)[0]})
        if is_linear_operator(a) and tuple(a.shape) != (size, size):
            raise InputError(f"{name} must be square, of {size} rows, and its shape is {a.shape}")
        matrix = {"rows": size, "cols": size, "is_complex": self.element.kind == COMPLEX}
        apply = self._callback("WispApply", lambda _, y, x: self._apply(name, a, y, x))
        return ffi.new("WispOperator *", {"matrix": matrix, "apply": apply})

    def _callback(self, c_type: str, function: Callable[..., Any]) -> CData:
        def stop(_: object, error: BaseException, trace: Any) -> None:
            self._raised = self._raised or error.with_traceback(trace)
            lib.wisp_engine_interrupt(self.runtime.handle)

        self._callbacks.append(ffi.callback(c_type, function, onerror=stop))
        return self._callbacks[-1]

    def _lent(self, address: int, is_writable: bool) -> View:
        buffer, strides = Buffer(self.runtime, 0, address), dense_layout(self.shape)[1]
        return View(buffer, address, self.element, self.shape, strides, is_writable)

    def _result_of(self, a: Any, x: Array) -> Any:
        if is_linear_operator(a):
            return np.reshape(a.matvec(x.numpy().reshape(-1)), self.shape)
        return a(x.numpy() if self.is_on_host else x)

    def _apply(self, name: str, a: Any, y: int, x: int) -> bool:
        given, target = self._lent(x, False), self._lent(y, True)
        try:
            result = self._result_of(a, Array.of(given))
            if isinstance(result, np.ndarray) and (self.is_on_host or is_linear_operator(a)):
                result = transfers.upload(self.runtime, result, self.element)
            if not isinstance(result, Array) or result.shape != self.shape:
                found = getattr(result, "shape", None)
                raise InputError(
                    f"{name} must return an array like its argument, of the shape {self.shape}; "
                    f"it gave a {type(result).__name__}" + f" of the shape {found}" * bool(found)
                )
            evaluation.assign(target, result)
            del result
        finally:
            for view in (given, target):
                self._take_back(view.buffer)
        return True

    @staticmethod
    def _take_back(buffer: Buffer) -> None:
        try:
            evaluation.before_write(buffer)
        finally:
            buffer.sharers = -1

    def run(self, progress: Progress | None, function: Callable[..., Any], *arguments: Any) -> None:
        """The monitor also gives Ctrl-C its chance at each iteration."""
        runtime = self.runtime

        def report(_: CData, attempt: CData) -> None:
            if progress is not None and self._raised is None:
                progress(attempt_from_c(attempt))

        runtime.require_open()
        if runtime.is_solving:
            raise InputError("a solver's function cannot start another solver on the same engine")
        error = ffi.new("WispError *")
        with runtime.solving():
            lib.wisp_engine_monitor(runtime.handle, self._callback("WispMonitor", report), ffi.NULL)
            function(runtime.handle, *arguments, error)
        if self._raised:
            raise self._raised
        raise_if_failed(error)
        evaluation.settle(tuple(self.views))

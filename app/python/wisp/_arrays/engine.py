"""The Engine class, which makes arrays and kernels."""

from __future__ import annotations

import math
import operator
import weakref
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from .._arguments import integer_in_range
from .._engines import EngineInfo, open_engine
from .._errors import InputError
from . import dlpack, evaluation, kernels, structs, transfers
from .array import Array, Operand
from .elements import COMPLEX, INT, OTHER, REAL, DType, Element, kind_of_scalar
from .operations import Step
from .runtime import Runtime
from .views import Shape, as_shape, dense_layout, new_view

SEEDS = 2**64


class Engine(EngineInfo):
    """An open engine. `name`, `device`, `precision` and `threads` are the command's flags, and
    `seed` starts its random numbers. Its real and complex arrays have its precision.

    Arrays of two engines do not mix, even on one device. It is closed when it and its arrays are
    gone, or by `close`."""

    _runtime: Runtime

    def __init__(
        self,
        name: str = "auto",
        *,
        device: int | None = None,
        precision: str = "f32",
        threads: int | None = None,
        seed: int = 0,
    ) -> None:
        seed = integer_in_range("seed", seed, 0, SEEDS - 1)
        self._attach(Runtime(open_engine(name, device, precision, threads)))
        self._runtime.seed = seed

    def _attach(self, runtime: Runtime) -> None:
        super().__init__(**asdict(runtime.info))
        self._runtime = runtime
        runtime.engine = weakref.ref(self)

    @staticmethod
    def of(runtime: Runtime) -> Engine:
        engine = runtime.engine()
        if engine is None:
            engine = Engine.__new__(Engine)
            engine._attach(runtime)
        return engine

    def __eq__(self, other: object) -> bool:
        return self is other if isinstance(other, Engine) else self._runtime.info == other

    def __hash__(self) -> int:
        return hash(self._runtime.info)

    def __reduce__(self) -> tuple[Any, ...]:
        """Only its description can go to another process."""
        return EngineInfo, tuple(asdict(self).values())

    def _require_matching(
        self, engine: object, device: int | None, precision: str | None, threads: int | None
    ) -> None:
        """Checks a call's keywords, which cannot change an engine that is open."""
        names = ("auto", self.name, "gpu" if self.is_gpu else self.name)
        if (
            (engine is not self and engine not in names)
            or device not in (None, self.index)
            or precision not in (None, self.precision)
            or threads is not None
        ):
            raise InputError(
                f"the engine is already {self.name}, on device {self.index} in {self.precision}; "
                "leave out engine, device, precision and threads"
            )

    def close(self) -> None:
        """Frees the engine, and ends the use of its arrays. Memory that another library has from
        DLPack stays until that lets go of it."""
        self._runtime.close()

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def synchronize(self) -> None:
        """Computes all arrays that have been put off, and waits for the device."""
        with self._runtime.lock:
            for x in evaluation.waiting(self._runtime):
                evaluation.stored(x)
            self._runtime.synchronize()

    @property
    def real(self) -> DType:
        return self._runtime.elements.of_kind[REAL].dtype

    @property
    def complex(self) -> DType:
        return self._runtime.elements.of_kind[COMPLEX].dtype

    @property
    def dual(self) -> DType:
        """The kernel language's Dual, with the members `value` and `slope`."""
        return structs.named("Dual", [("value", self.real), ("slope", self.real)])

    def struct(self, name: str, /, **members: Any) -> DType:
        """Declares a struct for this engine's kernels, and returns its dtype. A member is a type,
        or (type, length)."""
        return structs.declare(self._runtime, name, members)

    def kernel(
        self,
        text: str,
        /,
        *,
        header: str = "",
        reduce: str | kernels.Reduction | None = None,
        **parameters: Any,
    ) -> kernels.Kernel:
        """Compiles the body of a kernel, for the Point `at`. Each parameter is wisp.Array, float,
        int, bool, complex, a struct, or a Tag. `header` holds types and functions. With `reduce`,
        the body returns the values to combine."""
        return kernels.Kernel(self._runtime, text, header, reduce, parameters)

    def _element(self, dtype: Any, kind: int = REAL) -> Element:
        elements = self._runtime.elements
        return elements.of_kind[kind] if dtype is None else elements.named(dtype)

    def asarray(self, values: Any, /, *, dtype: Any = None, copy: bool | None = None) -> Array:
        """Takes numbers, lists, or any library's array, and converts them to the engine's types.
        It shares the memory of a DLPack array where it can; a NumPy array's only if `copy` is
        False."""
        self._runtime.require_open()
        is_own = isinstance(values, Array) and values._runtime is self._runtime
        is_copied = isinstance(values, np.ndarray | Array) and copy is not False
        shared: Array | None = None
        if is_own:
            shared = values
        elif hasattr(values, "__dlpack__") and not is_copied:
            shared = self._shared(values, copy)
        if shared is not None and (dtype is None or self._element(dtype) is shared._element):
            return shared.copy() if copy else shared
        if copy is False:
            raise InputError(f"that {type(values).__name__} can come to the engine only as a copy")
        if shared is not None:
            return shared.astype(dtype)
        element = None if dtype is None else self._element(dtype)
        if hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
            values = np.from_dlpack(values)
        host = np.asarray(values, element.dtype if element and element.kind == OTHER else None)
        element = element or self._runtime.elements.nearest(host.dtype)
        return transfers.upload(self._runtime, host, element)

    def _shared(self, values: Any, copy: bool | None) -> Array | None:
        """None if it is on the host, and may be copied from there instead."""
        try:
            return dlpack.share(self._runtime, values)
        except BufferError as error:
            if copy is False or values.__dlpack_device__()[0] != dlpack.HOST:
                raise InputError(
                    f"that {type(values).__name__} cannot be shared: {error}"
                ) from error
            return None

    def from_dlpack(self, values: Any, /, *, copy: bool | None = None) -> Array:
        """Shares the memory of any array that offers DLPack, NumPy's too, where it can."""
        self._runtime.require_open()
        if not hasattr(values, "__dlpack__"):
            raise InputError(f"a {type(values).__name__} does not offer DLPack; use asarray")
        shared = self._shared(values, copy)
        return self.asarray(values if shared is None else shared, copy=copy)

    def empty(self, shape: int | Sequence[int], *, dtype: Any = None) -> Array:
        with self._runtime.lock:
            return Array.of(new_view(self._runtime, self._element(dtype), as_shape(shape)))

    def full(self, shape: int | Sequence[int], fill_value: Operand, *, dtype: Any = None) -> Array:
        kind = (
            fill_value._element.kind
            if isinstance(fill_value, Array)
            else kind_of_scalar(fill_value)
        )
        if kind is None or kind == OTHER:
            raise InputError(f"the fill value must be a number, not {fill_value!r}")
        x = self.empty(shape, dtype=self._element(dtype, kind).dtype)
        x[...] = fill_value
        return x

    def zeros(self, shape: int | Sequence[int], *, dtype: Any = None) -> Array:
        element = self._element(dtype)
        if element.kind != OTHER:
            return self.full(shape, 0, dtype=element.dtype)
        x = self.empty(shape, dtype=dtype)
        x[...] = self.asarray(np.zeros((), element.dtype))
        return x

    def ones(self, shape: int | Sequence[int], *, dtype: Any = None) -> Array:
        return self.full(shape, 1, dtype=self._element(dtype).dtype)

    def _generate(
        self, template: str, element: Element, shape: Shape, *numbers: tuple[Any, Element]
    ) -> Array:
        """The template has an element's index as {0}, and then the numbers."""
        runtime = self._runtime
        operands = [evaluation.of_index(runtime, shape, dense_layout(shape)[1])]
        operands += [evaluation.of_scalar(runtime, *number) for number in numbers]
        x = evaluation.derive(step_for(template, element), operands)
        evaluation.stored(x)
        return x

    def arange(
        self, start: float, /, stop: float | None = None, step: float = 1, *, dtype: Any = None
    ) -> Array:
        start, stop = (0, start) if stop is None else (start, stop)
        if step == 0:
            raise InputError("arange needs a step other than 0")
        count = max(math.ceil((stop - start) / step), 0)
        if all(kind_of_scalar(number) == INT for number in (start, stop, step)):
            integer = self._element(int)
            evaluation.of_scalar(self._runtime, start + max(count - 1, 0) * step, integer)
            template = "(int)({1} + {0} * {2})"
            x = self._generate(template, integer, (count,), (start, integer), (step, integer))
        else:
            x = self._steps("{1} + (Wide){0} * {2}", count, start, step)
        return x if dtype is None else x.astype(dtype, copy=False)

    def _steps(self, value: str, count: int, *numbers: float) -> Array:
        wide = [(float(number), self._runtime.elements.wide) for number in numbers]
        return self._generate(f"(Real)({value})", self._element(float), (count,), *wide)

    def linspace(
        self, start: float, stop: float, /, num: int, *, dtype: Any = None, endpoint: bool = True
    ) -> Array:
        if COMPLEX in (kind_of_scalar(start), kind_of_scalar(stop)):
            ends = ((start.real, stop.real), (start.imag, stop.imag))
            real, imag = (self.linspace(*pair, num, endpoint=endpoint) for pair in ends)
            return (real + 1j * imag).astype(dtype or complex)
        steps = max(operator.index(num) - bool(endpoint), 1)
        value = "(Wide){0} == {3} ? {4} : {1} + (Wide){0} * {2}"
        x = self._steps(value, num, start, (stop - start) / steps, steps, stop)
        return x if dtype is None else x.astype(dtype, copy=False)

    def eye(self, rows: int, cols: int | None = None, /, *, k: int = 0, dtype: Any = None) -> Array:
        is_one = self.arange(rows)[:, None] + k == self.arange(rows if cols is None else cols)
        return evaluation.converted(is_one, self._element(dtype)).copy()

    def _draw(self, name: str, draws: int, shape: Shape, seed: int | None, dtype: Any) -> Array:
        """`draws` is how many of the sequence's numbers each real value takes."""
        runtime, element = self._runtime, self._element(dtype)
        if element.kind < REAL:
            raise InputError(f"random numbers are real or complex, not {element.dtype}")
        parts = 2 if element.kind == COMPLEX else 1
        each = parts * draws
        values = [f"{name}({{1}}, {{2}} + {each} * {{0}} + {n * draws})" for n in range(parts)]
        template = values[0] if parts == 1 else "complex_of({}, {})".format(*values)
        with runtime.lock:
            if seed is None:
                seed, first = runtime.seed, runtime.draws
                runtime.draws += each * dense_layout(shape)[0]
            else:
                seed, first = integer_in_range("seed", seed, 0, SEEDS - 1), 0
            counter = runtime.elements.counter
            return self._generate(template, element, shape, (seed, counter), (first, counter))

    def random(
        self, shape: int | Sequence[int] = (), *, seed: int | None = None, dtype: Any = None
    ) -> Array:
        """Uniform in [0, 1), and the same on every engine. With no `seed`, it goes on in the
        engine's own sequence."""
        return self._draw("random_uniform", 1, as_shape(shape), seed, dtype)

    def normal(
        self, shape: int | Sequence[int] = (), *, seed: int | None = None, dtype: Any = None
    ) -> Array:
        """As `random`, but standard normal."""
        return self._draw("random_normal", 2, as_shape(shape), seed, dtype)


step_for = cache(Step)

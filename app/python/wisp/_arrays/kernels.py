"""Kernels that the user writes."""

from __future__ import annotations

import itertools
import math
import operator
import re
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from .._arguments import INT_MAX, integer_in_range
from .._errors import InputError
from .._library import CData, ffi, lib
from . import evaluation, reductions, structs
from .array import Array
from .diagnostics import Origin, located
from .elements import (
    KIND_NAMES,
    KIND_OF_TYPE,
    OTHER,
    REAL,
    DType,
    Element,
    kind_of_scalar,
    operands_of_scalar,
)
from .operations import Step
from .runtime import Runtime
from .source import Monoid, Parameter, Source, compiled
from .usage import usage_of
from .views import View, checked_axes, new_view

Points: TypeAlias = int | range | Sequence[int | range]
Variant: TypeAlias = tuple[Any, ...]  # for each parameter: a tag's value, or whether it is an Array

INCLUDED_ALREADY = (
    r'#[ \t]*include[ \t]*"engine/'
    r'(axis|complex|dual|elementwise|fixed|grid|kernel|norm|random|real|sample)\.h"'
)


@dataclass(frozen=True)
class Tag:
    """An integer parameter from 0 to count − 1. The kernel is compiled for each value that is used,
    so a test of it costs nothing."""

    count: int


@dataclass(frozen=True)
class Reduction:
    """`combine` is "sum", "max" or "min" for real values. Or it names a function of two values of
    `dtype`, associative and commutative, whose neutral value is the expression `identity`. With an
    `axis`, the result has a value for each line of points along it."""

    combine: str
    identity: str | None = None
    dtype: Any = float
    axis: int | None = None


def monoid_of(runtime: Runtime, r: Reduction) -> tuple[Monoid, Element, Step | None]:
    """With the element that the result is stored as, and what is then left to do."""
    if r.identity is None:
        if r.combine not in ("sum", "max", "min"):
            raise InputError(
                f"reduce is sum, max, min or a Reduction with an identity, not {r.combine!r}"
            )
        form = reductions.form_of(runtime.elements, r.combine, runtime.elements.named(r.dtype))
        return form.monoid, form.monoid.element, form.finish
    name, dtype, _ = structs.type_of(runtime, r.dtype)
    monoid = Monoid(Element(OTHER, dtype, name, name), r.identity, r.combine)
    return monoid, runtime.elements.named(dtype), None


@lru_cache(maxsize=256)
def box_of(points: tuple[int | range, ...], axis: int | None) -> tuple[CData, Any, tuple[int, ...]]:
    """The box, the first point, and the shape of a reduction's result. Its i is the last axis."""
    ranges = [
        p if isinstance(p, range) else range(integer_in_range("a length", p, 0)) for p in points
    ]
    if any(r.step != 1 or max(abs(r.start), abs(r.stop)) > INT_MAX for r in ranges):
        raise InputError(
            f"a kernel runs over ranges of 32-bit integers with a step of 1, not {points}"
        )
    shape: tuple[int, ...] = ()
    if axis is not None:
        (axis,) = checked_axes(axis, len(ranges))
        shape = tuple(len(r) for a, r in enumerate(ranges) if a != axis)
    if len(ranges) == 4 and axis is None and ranges[0].start == ranges[1].start == 0:
        ranges[:2] = [range(len(ranges[0]) * len(ranges[1]))]
    if len(ranges) > 3:
        raise InputError(f"a kernel's points have three axes, and {points} has more")
    ranges = [*ranges[::-1], range(1), range(1), range(1)][:3]
    first, lengths = [r.start for r in ranges], list(map(len, ranges))
    if axis is None:
        return ffi.new("WispBox *", [first, list(map(operator.add, first, lengths))]), (), shape
    if len(points) - axis == 3:
        lengths[1:] = lengths[2], lengths[1]
    return ffi.new("WispBox *", {"high": lengths}), first, shape


def grid_size(shape: tuple[int, ...]) -> tuple[int, ...]:
    *planes, rows, length = (1, 1, *shape)
    return length, rows, math.prod(planes)


class Kernel:
    """Call it with its points and its arguments: `kernel(y.shape, y=y, a=2.0)`. The points are a
    shape, in which any length may be a range instead. `at.i` counts along its last axis, `at.j`
    along the one before, and `at.k` along the one before that. Indices are not checked."""

    def __init__(
        self,
        runtime: Runtime,
        text: str,
        header: str,
        reduce: str | Reduction | None,
        parameters: Mapping[str, Any],
    ) -> None:
        self._runtime, self._text, self._origin = runtime, text, Origin.of_caller()
        self._header = re.sub(INCLUDED_ALREADY, "", header)
        self._types = {name: self._checked(name, given) for name, given in parameters.items()}
        self._reduction = Reduction(reduce) if isinstance(reduce, str) else reduce
        self._result = self._reduction and monoid_of(runtime, self._reduction)
        self._axis = self._reduction.axis if self._reduction else None
        names = [
            f"{text} {header}",
            *(
                structs.type_of(runtime, t)[0]
                for t in self._types.values()
                if isinstance(t, np.dtype)
            ),
        ]
        names += [self._result[0].element.stored] if self._result else []
        self._structs = structs.declarations(runtime, " ".join(names))
        self._usage = usage_of(text, header)
        self._variants: dict[Variant, tuple[CData, Callable[..., bytes]]] = {}
        with runtime.lock:
            self._compiled((0,) * len(self._types), 0)

    def _checked(self, name: str, given: Any) -> Any:
        """Array, a Tag, a struct's dtype, or the kind of a number."""
        structs.require_identifier(name)
        if name == "at" or name.startswith("runtime"):
            raise InputError(f"the kernel language keeps the name {name!r} for itself")
        if (
            given is Array
            or isinstance(given, Tag)
            or (isinstance(given, np.dtype) and given.names)
        ):
            return given
        if isinstance(given, type) and given in KIND_OF_TYPE:
            return KIND_OF_TYPE[given]
        raise InputError(
            f"the parameter {name} is wisp.Array, float, int, bool, complex, a struct or a "
            f"wisp.Tag, not {given!r}"
        )

    def _declared(
        self, name: str, given: Any, choice: int
    ) -> list[tuple[Parameter, DType | None, int]]:
        """The names that one parameter brings, with the dtype and alignment of any argument."""
        address, integer = np.dtype(np.uintp), np.dtype(np.int32)
        if given is Array:
            size = f"runtime_size_{name}"
            return [
                (Parameter("View", name), address, 8),
                (Parameter("Point", size), np.dtype((integer, 3)), 4),
                (Parameter("Grid", f"{name}_grid", f"grid_dense({size})"), None, 0),
            ]
        if isinstance(given, Tag):
            return [(Parameter("int", name, str(choice)), None, 0)]
        if isinstance(given, np.dtype):
            c_type, dtype, alignment = structs.type_of(self._runtime, given)
            return [(Parameter(c_type, name), dtype, alignment)]
        element = self._runtime.elements.of_kind[given]
        if choice:
            value = f"AT_AS({element.stored}, runtime_{name}, 0)"
            return [
                (Parameter("View", f"runtime_{name}"), address, 8),
                (Parameter(element.value, name, value), None, 0),
            ]
        dtype = element.dtype if given >= REAL else integer
        return [(Parameter(element.value, name), dtype, dtype.itemsize)]

    def _compiled(self, variant: Variant, lines_along: int) -> tuple[CData, Callable[..., bytes]]:
        """`lines_along` is the axis of a reduction among i, j and k."""
        if (variant, lines_along) in self._variants:
            return self._variants[variant, lines_along]
        choices = zip(self._types.items(), variant, strict=True)
        names = [
            n for (name, given), choice in choices for n in self._declared(name, given, choice)
        ]
        body, extent = self._text, lib.WISP_OVER_BOX
        if self._axis is not None:  # such a box starts at 0, and has no lines along k
            names.append((Parameter("Point", "runtime_first"), np.dtype((np.int32, 3)), 4))
            extent = lib.WISP_ALONG_J if lines_along else lib.WISP_ALONG_I
            j, k = "kj" if lines_along == 2 else "jk"
            moved = f"runtime_first.i + at.i, runtime_first.j + at.{j}, runtime_first.k + at.{k}"
            body = f'at = point_of({moved});\n#line 1 "kernel"\n{body}'
        packer = packer_of({p.name: (dtype, a) for p, dtype, a in names if dtype is not None})
        parameters = tuple(p for p, _, _ in names)
        monoid = self._result[0] if self._result else None
        header = f'{self._structs}\n#line 1 "header"\n{self._header}'
        try:
            kernel = compiled(
                self._runtime, Source(header, body, parameters, packer.size, monoid, extent)
            )
        except InputError as error:
            texts = {"kernel": self._text, "header": self._header}
            raise InputError(located(str(error), self._origin, texts)) from None
        self._variants[variant, lines_along] = kernel, packer.pack
        return kernel, packer.pack

    def _array(self, name: str, value: Any) -> View:
        x = evaluation.require_array(value, self._runtime)
        if name in self._usage.as_reals and x._element.kind < REAL and x._element.kind != OTHER:
            raise InputError(
                f"the kernel reads {name} as Reals, and it holds {x.dtype}; convert it, or use "
                f"AT_AS({x._element.stored}, {name}, …)"
            )
        view = evaluation.stored(x)
        if view.is_writable:
            evaluation.before_write(view.buffer)
        elif name in self._usage.assigned:
            raise InputError(f"the kernel writes to {name}, which is read-only; pass a copy of it")
        return view

    def _points(self, points: Points, arrays: Mapping[str, View]) -> tuple[int | range, ...]:
        lengths = tuple(points) if isinstance(points, tuple | list) else (points,)
        if len(lengths) > 1 and self._usage.is_flat and self._axis is None:
            if any(isinstance(n, range) for n in lengths):
                raise InputError(
                    f"the kernel uses only at.i, so each row of {points} would do the same"
                )
            return (math.prod(integer_in_range("a length", n, 0) for n in lengths),)
        for name, view in arrays.items():
            if len(lengths) == len(view.shape) == 4 and lengths[1] != view.shape[1]:
                raise InputError(
                    "at.k counts through the first two of four axes, so the second length must be "
                    f"that of {name}, {view.shape[1]}"
                )
        return lengths

    def _number(self, name: str, kind: int, value: Any) -> tuple[Any, ...]:
        own = kind_of_scalar(value)
        if own is None or own > kind:
            raise InputError(
                f"the argument {name} must be one {KIND_NAMES[kind]} number, not {value!r}"
            )
        return operands_of_scalar(value, kind)

    def __call__(self, points: Points, /, **arguments: Any) -> Any:
        """Returns a reduction's result, as an array."""
        if arguments.keys() != self._types.keys():
            raise InputError(
                f"the kernel takes {list(self._types)}, and was given {list(arguments)}"
            )
        runtime, axis = self._runtime, self._axis
        with runtime.lock:
            arrays = {n: self._array(n, arguments[n]) for n, t in self._types.items() if t is Array}
            lengths = self._points(points, arrays)
            box, first, shape = box_of(lengths, axis)
            dense = dense_copies(arrays)
            variant, values, held = self._packed(arguments, dense)
            along = 0 if axis is None else len(lengths) - 1 - axis % len(lengths)
            kernel, pack = self._compiled(variant, along)
            result = self._result and new_view(runtime, self._result[1], shape)
            address = result.address if result else 0
            runtime.call(lib.wisp_kernel_launch, kernel, box, pack(*values, *first), address)
            evaluation.settle((*arrays.values(), *held))
            for name, view in arrays.items():
                if dense[name] is not view and view.is_writable:
                    evaluation.assign(view, Array.of(dense[name]))
            if not result or not self._result:
                return None
            x, finish = Array.of(result), self._result[2]
            return evaluation.derive(finish, [x]) if finish else x

    def _packed(
        self, arguments: Mapping[str, Any], arrays: Mapping[str, View]
    ) -> tuple[Variant, list[Any], list[View]]:
        """Also returns the views of the numbers that are on the engine."""
        variant: list[int] = []
        values: list[Any] = []
        held: list[View] = []
        for name, given in self._types.items():
            value, choice = arguments[name], 0
            if given is Array:
                values += [arrays[name].address, *grid_size(arrays[name].shape)]
            elif isinstance(given, Tag):
                choice = integer_in_range(name, value, 0, given.count - 1)
            elif isinstance(given, np.dtype):
                values.append(np.asarray(value, given).reshape(()).tobytes())
            elif isinstance(value, Array) and not value.shape:
                element = self._runtime.elements.of_kind[given]
                view = evaluation.stored(evaluation.as_operand(self._runtime, value, element))
                if any(map(view.may_overlap, arrays.values())):  # the kernel may write over it
                    view = evaluation.stored(Array.of(view).copy())
                held.append(view)
                values.append(view.address)
                choice = 1
            else:
                values += self._number(name, given, value)
            variant.append(choice)
        return tuple(variant), values, held


def dense_copies(arrays: Mapping[str, View]) -> Mapping[str, View]:
    """A kernel indexes its arrays as if they had no gaps, and nothing stops it writing to them. So
    a view that has gaps, or is read-only, goes through a copy."""
    copied = [name for name, view in arrays.items() if not (view.is_dense and view.is_writable)]
    for name, other in itertools.product(copied, arrays):
        pair = np.asarray(arrays[name]), np.asarray(arrays[other])
        if name != other and arrays[name].is_writable and np.shares_memory(*pair):
            raise InputError(
                f"{name} is a view with gaps, and shares memory with {other}; pass a copy of the "
                "one that is only read, or the whole array and a range of points"
            )
    return {**arrays, **{name: evaluation.stored(Array.of(arrays[name]).copy()) for name in copied}}


def packer_of(fields: Mapping[str, tuple[DType, int]]) -> struct.Struct:
    whole: Any = structs.layout(fields)[0]
    codes, end = "=", 0
    for name, (dtype, _) in fields.items():
        offset = whole.fields[name][1]
        code = {"u": "Q", "c": 2 * dtype.char.lower()}.get(dtype.kind, dtype.char)
        code = "3i" if dtype.shape else f"{dtype.itemsize}s" if dtype.names else code
        codes, end = f"{codes}{offset - end}x{code}", offset + dtype.itemsize
    return struct.Struct(codes)

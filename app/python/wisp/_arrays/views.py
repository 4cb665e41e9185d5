"""Where an array's elements lie in a buffer. Strides count elements."""

import math
import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np

from .._arguments import INT_MAX
from .._errors import InputError
from .elements import Element
from .runtime import Buffer, Runtime

Shape: TypeAlias = tuple[int, ...]
Axes: TypeAlias = int | Sequence[int] | None
Index: TypeAlias = int | slice | EllipsisType | None

MOST_AXES = 4


class View:
    __slots__ = ("address", "buffer", "element", "is_writable", "key", "shape", "strides")

    def __init__(
        self,
        buffer: Buffer,
        address: int,
        element: Element,
        shape: Shape,
        strides: Shape,
        is_writable: bool = True,
    ) -> None:
        self.buffer, self.address, self.element = buffer, address, element
        self.shape, self.strides, self.is_writable = shape, strides, is_writable
        self.key = ("load", element, shape, strides)

    def relaid(self, shape: Iterable[int], strides: Iterable[int], first: int = 0) -> "View":
        """Another view of the same memory, which starts `first` elements on."""
        address = self.address + first * self.element.dtype.itemsize
        lengths = tuple(shape)
        dense_layout(lengths)
        return View(self.buffer, address, self.element, lengths, tuple(strides), self.is_writable)

    def permuted(self, axes: Sequence[int]) -> "View":
        return self.relaid((self.shape[a] for a in axes), (self.strides[a] for a in axes))

    @property
    def is_dense(self) -> bool:
        """Whether it has no gaps, and its last axis varies fastest."""
        dense = dense_layout(self.shape)[1]
        return self.strides == dense or all(
            n == 1 or own == usual
            for n, own, usual in zip(self.shape, self.strides, dense, strict=True)
        )

    @property
    def extent(self) -> range:
        """The addresses of the bytes from its first element in memory to its last."""
        size = self.element.dtype.itemsize
        ends = [(n - 1) * s * size for n, s in zip(self.shape, self.strides, strict=True)]
        first = self.address + sum(end for end in ends if end < 0)
        return range(first, first + (sum(map(abs, ends)) + size) * (0 not in self.shape))

    def is_same(self, other: "View") -> bool:
        return self.address == other.address and self.key == other.key

    def may_overlap(self, other: "View") -> bool:
        if self.buffer is not other.buffer and self.buffer.is_own and other.buffer.is_own:
            return False
        own, others = self.extent, other.extent
        return own.start < others.stop and others.start < own.stop

    @property
    def __array_interface__(self) -> dict[str, Any]:
        """Lets NumPy reason about the layout. Only the engine may read the memory."""
        size = self.element.dtype.itemsize
        return {
            "version": 3,
            "data": (self.address, False),
            "typestr": f"|V{size}",
            "shape": self.shape,
            "strides": tuple(s * size for s in self.strides),
        }


@lru_cache(maxsize=1024)
def dense_layout(shape: Shape) -> tuple[int, Shape]:
    """The number of elements, and the strides with no gaps. It checks the shape."""
    if len(shape) > MOST_AXES:
        raise InputError(f"an array has at most {MOST_AXES} axes, and the shape {shape} has more")
    if min(shape, default=0) < 0 or math.prod(max(n, 1) for n in shape) > INT_MAX:
        raise InputError(f"an array has from 0 to {INT_MAX} elements, so not the shape {shape}")
    return math.prod(shape), tuple(math.prod(shape[a + 1 :]) for a in range(len(shape)))


def new_view(runtime: Runtime, element: Element, shape: Shape) -> View:
    count, strides = dense_layout(shape)
    buffer = Buffer(runtime, count * element.dtype.itemsize)
    return View(buffer, buffer.address, element, shape, strides)


def as_shape(shape: int | Sequence[int]) -> Shape:
    if type(shape) is int:
        return (shape,)
    is_many = isinstance(shape, Sequence) or getattr(shape, "ndim", 0) > 0
    lengths: Any = shape if is_many else (shape,)
    return tuple(map(operator.index, lengths))


@lru_cache(maxsize=1024)
def broadcast_shapes(first: Shape, second: Shape) -> Shape:
    axes = max(len(first), len(second))
    pairs = list(zip(*((1,) * (axes - len(s)) + s for s in (first, second)), strict=True))
    if any(m != n and 1 not in (m, n) for m, n in pairs):
        raise InputError(f"the shapes {first} and {second} do not broadcast together")
    shape = tuple(n if m == 1 else m for m, n in pairs)
    dense_layout(shape)
    return shape


def broadcast_strides(shape: Shape, strides: Shape, axes: int) -> Shape:
    own = tuple(0 if n == 1 else s for n, s in zip(shape, strides, strict=True))
    return (0,) * (axes - len(shape)) + own


def checked_axes(axes: Axes, count: int) -> tuple[int, ...]:
    """The axes of an array that has `count`, from 0; for None, all of them."""
    given = range(count) if axes is None else as_shape(axes)
    for axis in given:
        if not -count <= axis < count:
            raise InputError(f"axis {axis} is out of range for an array with {count} axes")
    found = tuple(axis % count for axis in given)
    if len(set(found)) < len(found):
        raise InputError(f"an axis is repeated in {axes}")
    return found


def position(index: Any, length: int, axis: int) -> int:
    if isinstance(index, bool) or getattr(index, "ndim", 0) > 0 or not hasattr(index, "__index__"):
        raise IndexError(
            f"an index is an integer, a slice, None or ..., not a {type(index).__name__}; "
            "to choose by a mask, use wisp.where"
        )
    n = operator.index(index)
    if not -length <= n < length:
        raise IndexError(f"index {n} is out of range for axis {axis}, of length {length}")
    return n % length


def indexed(view: View, index: Index | tuple[Index, ...]) -> View:
    items = index if isinstance(index, tuple) else (index,)
    spare = len(view.shape) - sum(item is not None and item is not ... for item in items)
    if spare < 0 or sum(item is ... for item in items) > 1:
        raise IndexError(f"too many indices for an array of the shape {view.shape}")
    shape: list[int] = []
    strides: list[int] = []
    first = axis = 0
    for item in items:
        if item is None:
            shape.append(1)
            strides.append(0)
        elif item is ...:
            shape += view.shape[axis : axis + spare]
            strides += view.strides[axis : axis + spare]
            axis += spare
        elif isinstance(item, slice):
            taken = range(view.shape[axis])[item]
            shape.append(len(taken))
            strides.append(view.strides[axis] * (taken.step if len(taken) > 1 else 1))
            first += view.strides[axis] * (taken.start if taken else 0)
            axis += 1
        else:
            first += view.strides[axis] * position(item, view.shape[axis], axis)
            axis += 1
    return view.relaid((*shape, *view.shape[axis:]), (*strides, *view.strides[axis:]), first)


def member(view: View, name: str) -> View:
    """One member of each struct, or the "real" or "imag" part of each complex number."""
    whole = view.element.dtype
    if whole.kind == "c":
        whole = np.dtype([(part, f"f{whole.itemsize // 2}") for part in ("real", "imag")])
    if not whole.fields or name not in whole.fields:
        raise IndexError(f"the elements have no member {name!r}; they are {whole}")
    dtype, offset = whole.fields[name][:2]
    element = view.buffer.runtime.elements.named(dtype.base)
    size = element.dtype.itemsize
    if whole.itemsize % size or offset % size:
        raise InputError(f"the member {name!r} does not lie on a multiple of its size")
    shape = view.shape + dtype.shape
    strides = tuple(s * whole.itemsize // size for s in view.strides) + dense_layout(dtype.shape)[1]
    if dense_layout(view.shape)[0] * whole.itemsize // size > INT_MAX:
        raise InputError(f"the array is too large for a view of its member {name!r}")
    dense_layout(shape)
    return View(view.buffer, view.address + offset, element, shape, strides, view.is_writable)

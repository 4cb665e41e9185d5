"""Functions that rearrange elements. All but concat, stack and roll give views."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from .._errors import InputError
from .array import Array
from .evaluation import assign, require_array, stored
from .views import (
    Axes,
    View,
    as_shape,
    broadcast_shapes,
    broadcast_strides,
    checked_axes,
    dense_layout,
    new_view,
)


def view_of(x: Array) -> View:
    return stored(require_array(x))


def along(axis: int, index: Any) -> tuple[Any, ...]:
    return (*[slice(None)] * axis, index)


def regrouped_strides(view: View, shape: tuple[int, ...]) -> list[int] | None:
    """The strides of the same elements in another shape, if there are any."""
    old = [(n, s) for n, s in zip(view.shape, view.strides, strict=True) if n != 1]
    strides: list[int] = []
    left, stride = 1, 1  # of the run of evenly spaced elements that is being shared out
    for length in reversed(shape):
        while left % length:
            n, s = old.pop()
            if left > 1 and s != left * stride:
                return None
            left, stride = left * n, stride if left > 1 else s
        strides.insert(0, stride)
        left, stride = left // length, stride * length
    return strides


def reshape(x: Array, /, shape: int | Sequence[int], *, copy: bool | None = None) -> Array:
    """A view if there can be one, and else a copy. One length may be −1."""
    given = as_shape(shape)
    known = math.prod(n for n in given if n != -1)
    lengths = tuple(require_array(x).size // max(known, 1) if n == -1 else n for n in given)
    if given.count(-1) > 1 or dense_layout(lengths)[0] != x.size:
        raise InputError(f"an array of the shape {x.shape} cannot take the shape {given}")
    view = view_of(x.copy() if copy else x)
    strides = regrouped_strides(view, lengths) if x.size else dense_layout(lengths)[1]
    if strides is not None:
        return Array.of(view.relaid(lengths, strides))
    if copy is False:
        raise InputError(f"this view can take the shape {lengths} only as a copy")
    return reshape(x, lengths, copy=True)


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    order = checked_axes(axes, require_array(x).ndim)
    if len(order) != x.ndim:
        raise InputError(f"{axes} must name each of the array's {x.ndim} axes")
    return Array.of(stored(x).permuted(order))


def moveaxis(x: Array, source: Axes, destination: Axes, /) -> Array:
    sources, places = (checked_axes(a, require_array(x).ndim) for a in (source, destination))
    if len(sources) != len(places):
        raise InputError(f"the axes {source} cannot move to the places {destination}")
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for place, axis in sorted(zip(places, sources, strict=True)):
        order.insert(place, axis)
    return permute_dims(x, order)


def matrix_transpose(x: Array, /) -> Array:
    return moveaxis(x, -1, -2)


def expand_dims(x: Array, /, axis: int = 0) -> Array:
    return x[along(checked_axes(axis, require_array(x).ndim + 1)[0], None)]


def squeeze(x: Array, /, axis: int | Sequence[int]) -> Array:
    axes = checked_axes(axis, require_array(x).ndim)
    if any(x.shape[a] != 1 for a in axes):
        raise InputError(f"only axes of length 1 can be dropped, and the shape is {x.shape}")
    return x[tuple(0 if a in axes else slice(None) for a in range(x.ndim))]


def flip(x: Array, /, *, axis: Axes = None) -> Array:
    axes = checked_axes(axis, require_array(x).ndim)
    return x[tuple(slice(None, None, -1 if a in axes else 1) for a in range(x.ndim))]


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    (a,) = checked_axes(axis, require_array(x).ndim)
    return tuple(x[along(a, n)] for n in range(x.shape[a]))


def broadcast_to(x: Array, /, shape: int | Sequence[int]) -> Array:
    """A read-only view."""
    view, lengths = view_of(x), as_shape(shape)
    if broadcast_shapes(x.shape, lengths) != lengths:
        raise InputError(f"the shape {x.shape} does not broadcast to {lengths}")
    result = view.relaid(lengths, broadcast_strides(x.shape, view.strides, len(lengths)))
    result.is_writable = False
    return Array.of(result)


def broadcast_arrays(*arrays: Array) -> list[Array]:
    shape: tuple[int, ...] = ()
    for x in arrays:
        shape = broadcast_shapes(shape, require_array(x).shape)
    return [broadcast_to(x, shape) for x in arrays]


def meshgrid(*arrays: Array, indexing: str = "xy") -> list[Array]:
    """Read-only views, which take no memory of their own."""
    if indexing not in ("xy", "ij"):
        raise InputError(f"indexing must be xy or ij, not {indexing!r}")
    axes = list(range(len(arrays)))
    axes[:2] = axes[:2][:: -1 if indexing == "xy" else 1]
    shapes = [[-1 if a == axis else 1 for a in range(len(axes))] for axis in axes]
    return broadcast_arrays(*map(reshape, arrays, shapes))


def room_for(arrays: Sequence[Array], shape: tuple[int, ...]) -> Array:
    element = max((require_array(x)._element for x in arrays), key=lambda e: e.kind)
    with arrays[0]._runtime.lock:
        return Array.of(new_view(arrays[0]._runtime, element, shape))


def shapes_of(name: str, arrays: Sequence[Array]) -> list[tuple[int, ...]]:
    if isinstance(arrays, Array) or not arrays:
        raise InputError(f"{name} needs a list of at least one array")
    return [require_array(x).shape for x in arrays]


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    if axis is None:
        return concat([reshape(x, -1) for x in arrays])
    shapes = shapes_of("concat", arrays)
    (a,) = checked_axes(axis, len(shapes[0]))
    if len({(len(shape), shape[:a], shape[a + 1 :]) for shape in shapes}) > 1:
        raise InputError(f"the shapes {shapes} may differ only along axis {axis}")
    ends = [0, *itertools.accumulate(shape[a] for shape in shapes)]
    result = room_for(arrays, (*shapes[0][:a], ends[-1], *shapes[0][a + 1 :]))
    for x, first, end in zip(arrays, ends, ends[1:], strict=False):
        result[along(a, slice(first, end))] = x
    return result


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    shapes = shapes_of("stack", arrays)
    (a,) = checked_axes(axis, len(shapes[0]) + 1)
    if len(set(shapes)) > 1:
        raise InputError(f"the arrays to stack must have one shape, not {shapes}")
    result = room_for(arrays, (*shapes[0][:a], len(arrays), *shapes[0][a:]))
    for n, x in enumerate(arrays):
        result[along(a, n)] = x
    return result


def roll(x: Array, /, shift: int | Sequence[int], *, axis: Axes = None) -> Array:
    if axis is None:
        return reshape(roll(reshape(x, -1), shift, axis=0), x.shape)
    axes, shifts = checked_axes(axis, require_array(x).ndim), as_shape(shift)
    if len(shifts) not in (1, len(axes)):
        raise InputError(f"the shifts {shift} do not match the axes {axis}")
    moves = [[(slice(None), slice(None))] for _ in x.shape]  # on each axis: to where, from where
    for a, by in zip(axes, itertools.cycle(shifts)):
        n = x.shape[a]
        cut = by % max(n, 1)
        moves[a] = [(slice(cut, n), slice(0, n - cut)), (slice(0, cut), slice(n - cut, n))]
    result = room_for([x], x.shape)
    for block in itertools.product(*moves):
        assign(stored(result[tuple(to for to, _ in block)]), x[tuple(part for _, part in block)])
    return result


def empty_like(x: Array, /, *, dtype: Any = None) -> Array:
    return require_array(x).engine.empty(x.shape, dtype=x.dtype if dtype is None else dtype)


def full_like(x: Array, /, fill_value: Any, *, dtype: Any = None) -> Array:
    engine = require_array(x).engine
    return engine.full(x.shape, fill_value, dtype=x.dtype if dtype is None else dtype)


def zeros_like(x: Array, /, *, dtype: Any = None) -> Array:
    return require_array(x).engine.zeros(x.shape, dtype=x.dtype if dtype is None else dtype)


def ones_like(x: Array, /, *, dtype: Any = None) -> Array:
    return full_like(x, 1, dtype=dtype)

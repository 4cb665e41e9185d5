"""Products of matrices and vectors."""

import itertools
from operator import attrgetter
from typing import Any

from .._errors import InputError
from .._library import CData, ffi, lib
from . import evaluation, manipulation, reductions
from .array import Array
from .elements import BOOL, COMPLEX, REAL
from .operations import require_numbers
from .views import View, broadcast_shapes, checked_axes, new_view

MOST_TINY_TERMS = 4096
kind_of = attrgetter("kind")


def blas_layout(view: View, is_row: bool) -> list[Any] | None:
    """The members of a WispArray, if BLAS can read the view as it lies. A vector is a column,
    unless it `is_row`."""
    shape, strides = view.shape, view.strides
    if len(shape) == 1:
        shape, strides = (1, *shape) if is_row else (*shape, 1), strides * 2
    (rows, cols), (down, across) = shape, strides
    is_complex = view.element.kind == COMPLEX
    if (rows == 1 or down == 1) and (cols == 1 or across >= rows):
        return [view.address, rows, cols, rows if cols == 1 else across, False, is_complex]
    if (cols == 1 or across == 1) and (rows == 1 or down >= cols):
        return [view.address, rows, cols, cols if rows == 1 else down, True, is_complex]
    return None


def as_matrix(x: Array, is_row: bool = False) -> tuple[View, CData]:
    """The view that keeps the memory, and a WispArray for it."""
    view = evaluation.stored(x)
    if not (members := blas_layout(view, is_row)):
        return as_matrix(x.copy(), is_row)
    return view, ffi.new("WispArray *", members)


def multiply(product: Array, first: Array, second: Array) -> None:
    """Of matrices or vectors that are not empty, and have one real or complex type."""
    is_row = len(first.shape) == 1
    (_, c), (left, a), (right, b) = (
        as_matrix(product, is_row),
        as_matrix(first, is_row),
        as_matrix(second),
    )
    product._runtime.call(lib.wisp_array_multiply, c, a, b)
    evaluation.settle((left, right))


def sum_of_products(x: Array, y: Array, axis: int) -> Array:
    terms = x * y
    return reductions.reduced("any" if terms._element.kind == BOOL else "sum", terms, axis, False)


def multiply_stacks(first: Array, second: Array) -> Array:
    """Both have at least two axes. BLAS has no integers, and a call for each of many tiny matrices
    would cost more than their arithmetic; there the product is a reduction."""
    element = max(first._element, second._element, key=kind_of)
    stack = broadcast_shapes(first.shape[:-2], second.shape[:-2])
    rows, inner, cols = first.shape[-2], first.shape[-1], second.shape[-1]
    is_reduced = element.kind < REAL or rows * inner * cols <= MOST_TINY_TERMS
    if is_reduced and len(stack) < 2:
        return sum_of_products(first[..., None], second[..., None, :, :], -2)
    result = Array.of(new_view(first._runtime, element, (*stack, rows, cols)))
    first, second = (
        manipulation.broadcast_to(evaluation.converted(x, element), stack + x.shape[-2:])
        for x in (first, second)
    )
    for index in itertools.product(*map(range, stack[:1] if is_reduced else stack)):
        if is_reduced:
            result[index] = multiply_stacks(first[index], second[index])
        else:
            multiply(result[index], first[index], second[index])
    return result


def matmul(x: Array, y: Array, /) -> Array:
    """The matrix product, as `@`: of vectors, matrices, or stacks of matrices."""
    if not isinstance(x, Array) or not isinstance(y, Array):
        raise evaluation.not_on_engine(y if isinstance(x, Array) else x)
    runtime, element = x._runtime, max(x._element, y._element, key=kind_of)
    evaluation.require_array(y, runtime)
    require_numbers("matmul", x._element, y._element)
    axes = len(x.shape), len(y.shape)
    if 0 in axes or x.shape[-1] != y.shape[-min(axes[1], 2)]:
        raise InputError(f"there is no matrix product of the shapes {x.shape} and {y.shape}")
    if axes == (1, 1):
        return sum_of_products(x, y, -1)
    with runtime.lock:
        if max(axes) == 2 and element.kind >= REAL and 0 not in x.shape + y.shape:
            product = Array.of(new_view(runtime, element, x.shape[:-1] + y.shape[1:]))
            multiply(product, evaluation.converted(x, element), evaluation.converted(y, element))
            return product
        product = multiply_stacks(x[None] if axes[0] == 1 else x, y[:, None] if axes[1] == 1 else y)
        return product[..., 0, :] if axes[0] == 1 else product[..., 0] if axes[1] == 1 else product


def dot(x: Array, y: Array, /) -> Array:
    """As NumPy's for vectors and matrices. It conjugates neither; `vecdot` does the first."""
    if max(getattr(operand, "ndim", 0) for operand in (x, y)) > 2:
        raise InputError("dot takes vectors and matrices; use (x * y).sum(), vecdot or @")
    return matmul(x, y)


def vecdot(x: Array, y: Array, /, *, axis: int = -1) -> Array:
    """Σ conj(x) y along one axis. The other axes broadcast."""
    lengths = {evaluation.require_array(z).shape[checked_axes(axis, z.ndim)[0]] for z in (x, y)}
    if len(lengths) > 1 or (axis >= 0 and x.ndim != y.ndim):
        raise InputError(f"the shapes {x.shape} and {y.shape} differ along axis {axis}")
    return reductions.sum((x.conj() if x._element.kind == COMPLEX else x) * y, axis=axis)


def outer(x: Array, y: Array, /) -> Array:
    if {evaluation.require_array(z).ndim for z in (x, y)} != {1}:
        raise InputError(f"outer takes two vectors, not the shapes {x.shape} and {y.shape}")
    return x[:, None] * y

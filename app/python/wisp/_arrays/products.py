"""Products of matrices and vectors."""

import itertools
from typing import Any

from .._errors import InputError
from .._library import CData, ffi, lib
from . import evaluation, manipulation, reductions
from .array import Array
from .elements import COMPLEX, REAL
from .operations import require_numbers
from .views import View, broadcast_shapes, checked_axes, new_view


def blas_layout(view: View) -> list[Any] | None:
    """The members of a WispArray for a view with two axes, if BLAS can read it as it lies."""
    (rows, cols), (down, across) = view.shape, view.strides
    is_complex = view.element.kind == COMPLEX
    if (rows == 1 or down == 1) and (cols == 1 or across >= rows):
        return [view.address, rows, cols, rows if cols == 1 else across, False, is_complex]
    if (cols == 1 or across == 1) and (rows == 1 or down >= cols):
        return [view.address, rows, cols, cols if rows == 1 else down, True, is_complex]
    return None


def as_matrix(x: Array) -> tuple[View, CData]:
    """A WispArray for an array with two axes, and the view that keeps its memory."""
    view = evaluation.stored(x)
    if not (members := blas_layout(view)):
        return as_matrix(x.copy())
    return view, ffi.new("WispArray *", members)


def multiply(product: Array, first: Array, second: Array) -> None:
    views, matrices = zip(*map(as_matrix, (product, first, second)), strict=True)
    product._runtime.call(lib.wisp_array_multiply, *matrices)
    evaluation.settle(views)


def multiply_stacks(first: Array, second: Array) -> Array:
    """Both have at least two axes. BLAS has no integers, and a call for each of many tiny matrices
    would cost more than their arithmetic; there the product is a reduction."""
    runtime, kind = first._runtime, max(first._element.kind, second._element.kind)
    stack = broadcast_shapes(first.shape[:-2], second.shape[:-2])
    rows, inner, cols = first.shape[-2], first.shape[-1], second.shape[-1]
    if len(stack) == 2 and (kind < REAL or rows * inner * cols <= 4096) and 0 not in stack:
        pairs = (manipulation.broadcast_to(x, stack + x.shape[-2:]) for x in (first, second))
        return manipulation.stack(list(map(multiply_stacks, *map(manipulation.unstack, pairs))))
    if len(stack) < 2 and (kind < REAL or (stack and rows * inner * cols <= 4096)):
        terms = first[..., None] * second[..., None, :, :]
        return terms.any(-2) if kind == 0 else terms.sum(-2)
    element = runtime.elements.of_kind[kind]
    result = Array.of(new_view(runtime, element, (*stack, rows, cols)))
    if inner == 0 or result.size == 0:
        result[...] = 0
        return result
    first, second = (evaluation.converted(x, element) for x in (first, second))
    if not stack:
        multiply(result, first, second)
        return result
    first, second = (manipulation.broadcast_to(x, stack + x.shape[-2:]) for x in (first, second))
    for index in itertools.product(*map(range, stack)):
        multiply(result[index], first[index], second[index])
    return result


def matmul(x: Array, y: Array, /) -> Array:
    """The matrix product, as `@`: of vectors, matrices, or stacks of matrices."""
    for operand in (x, y):
        if not isinstance(operand, Array):
            raise evaluation.not_on_engine(operand)
    evaluation.require_array(y, x._runtime)
    require_numbers("matmul", x._element, y._element)
    if not x.shape or not y.shape or x.shape[-1] != y.shape[-min(y.ndim, 2)]:
        raise InputError(f"there is no matrix product of the shapes {x.shape} and {y.shape}")
    if x.ndim == y.ndim == 1:
        terms = x * y
        return terms.any() if terms._element.kind == 0 else terms.sum()
    with x._runtime.lock:
        product = multiply_stacks(x[None] if x.ndim == 1 else x, y[:, None] if y.ndim == 1 else y)
        return product[..., 0, :] if x.ndim == 1 else product[..., 0] if y.ndim == 1 else product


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

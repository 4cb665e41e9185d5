"""Fourier transforms, as in the array API standard's extension and in numpy.fft."""

import math
from collections.abc import Sequence

from ._arguments import index_of_choice, integer_in_range
from ._arrays import evaluation, manipulation
from ._arrays.array import Array
from ._arrays.elements import COMPLEX, REAL
from ._arrays.engine import Engine
from ._arrays.operations import require_numbers
from ._arrays.views import Axes, checked_axes, new_view
from ._errors import InputError
from ._library import ffi, lib

__all__ = [
    "fft",
    "fftfreq",
    "fftn",
    "fftshift",
    "ifft",
    "ifftn",
    "ifftshift",
    "irfft",
    "irfftn",
    "rfft",
    "rfftfreq",
    "rfftn",
]

Lengths = Sequence[int] | None
NORMS = ("backward", "ortho", "forward")
MOST_AXES = 3  # of one transform


def _fitted(x: Array, kind: int, lengths: Sequence[int], is_consumed: bool) -> Array:
    """x with no gaps, and its last axes cut or padded with zeros to those lengths."""
    shape = (*x.shape[: -len(lengths)], *lengths)
    element = x._runtime.elements.of_kind[kind]
    x = evaluation.converted(x, element)
    view = evaluation.stored(x)
    is_aligned = view.address % (2 * x.engine.real.itemsize) == 0
    if shape == x.shape and view.is_dense and is_aligned and not is_consumed:
        return x
    common = tuple(slice(min(m, n)) for m, n in zip(shape, x.shape, strict=True))
    is_padded = any(m > n for m, n in zip(shape, x.shape, strict=True))
    result = (x.engine.zeros if is_padded else x.engine.empty)(shape, dtype=element.dtype)
    result[common] = x[common]
    return result


def _transform(
    x: Array, lengths: Sequence[int], axes: Sequence[int], is_real: bool, is_inverse: bool
) -> Array:
    """Not normalised. A real transform halves the last of the axes."""
    if len(axes) > MOST_AXES and is_inverse:
        x = _transform(x, lengths[:1], axes[:1], False, True)
        return _transform(x, lengths[1:], axes[1:], is_real, True)
    if len(axes) > MOST_AXES:
        x = _transform(x, lengths[1:], axes[1:], is_real, False)
        return _transform(x, lengths[:1], axes[:1], False, False)
    runtime, last = x._runtime, range(-len(axes), 0)
    sides = [(REAL if is_real else COMPLEX, tuple(lengths))]
    sides.append((COMPLEX, (*lengths[:-1], lengths[-1] // 2 + 1 if is_real else lengths[-1])))
    given, (kind, made) = sides[::-1] if is_inverse else sides
    source = _fitted(manipulation.moveaxis(x, axes, last), *given, is_real and is_inverse)
    stack = source.shape[: -len(axes)]
    result = new_view(runtime, runtime.elements.of_kind[kind], (*stack, *made))
    if 0 not in stack:
        sizes, view = [*lengths[::-1], 1, 1][:3], evaluation.stored(source)
        transform = ffi.new("WispTransform *", [sizes, math.prod(stack), is_real, is_inverse])
        runtime.call(lib.wisp_array_transform, result.address, view.address, transform)
        evaluation.settle((view,))
    return manipulation.moveaxis(Array.of(result), last, axes)


def _normalised(
    x: Array, s: Lengths, axes: Axes, norm: str, is_real: bool, is_inverse: bool
) -> Array:
    require_numbers("a transform", evaluation.require_array(x)._element)
    power = index_of_choice("norm", norm, NORMS) / 2
    chosen = checked_axes(range(-len(s), 0) if axes is None and s is not None else axes, x.ndim)
    usual = [x.shape[axis] for axis in chosen]
    if is_real and is_inverse and usual:
        usual[-1] = 2 * (usual[-1] - 1)
    if not chosen or len(usual if s is None else s) != len(chosen):
        raise InputError(f"a transform needs an axis, and a length for each; not {axes} and {s}")
    if is_real and not is_inverse and x._element.kind == COMPLEX:
        raise InputError("a real transform does not take complex arrays")
    lengths = [
        integer_in_range("a transform's length", own if n == -1 else n, 1)
        for n, own in zip(usual if s is None else s, usual, strict=True)
    ]
    with x._runtime.lock:
        result = _transform(x, lengths, chosen, is_real, is_inverse)
    divisor = math.prod(lengths) ** (1 - power if is_inverse else power)
    return result if divisor == 1 else result * (1 / divisor)


def _one(n: int | None) -> Lengths:
    return None if n is None else [n]


def fftn(x: Array, /, *, s: Lengths = None, axes: Axes = None, norm: str = "backward") -> Array:
    return _normalised(x, s, axes, norm, is_real=False, is_inverse=False)


def ifftn(x: Array, /, *, s: Lengths = None, axes: Axes = None, norm: str = "backward") -> Array:
    return _normalised(x, s, axes, norm, is_real=False, is_inverse=True)


def rfftn(x: Array, /, *, s: Lengths = None, axes: Axes = None, norm: str = "backward") -> Array:
    return _normalised(x, s, axes, norm, is_real=True, is_inverse=False)


def irfftn(x: Array, /, *, s: Lengths = None, axes: Axes = None, norm: str = "backward") -> Array:
    return _normalised(x, s, axes, norm, is_real=True, is_inverse=True)


def fft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    return fftn(x, s=_one(n), axes=axis, norm=norm)


def ifft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    return ifftn(x, s=_one(n), axes=axis, norm=norm)


def rfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    return rfftn(x, s=_one(n), axes=axis, norm=norm)


def irfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    return irfftn(x, s=_one(n), axes=axis, norm=norm)


def fftfreq(n: int, /, *, d: float = 1.0, device: Engine) -> Array:
    """The frequency of each wave of `fft`, for samples that are `d` apart."""
    return ((device.arange(integer_in_range("n", n, 1)) + n // 2) % n - n // 2) / (n * d)


def rfftfreq(n: int, /, *, d: float = 1.0, device: Engine) -> Array:
    return device.arange(integer_in_range("n", n, 1) // 2 + 1) / (n * d)


def _shifted(x: Array, axes: Axes, sign: int) -> Array:
    chosen = checked_axes(axes, evaluation.require_array(x).ndim)
    return manipulation.roll(x, [sign * (x.shape[axis] // 2) for axis in chosen], axis=chosen)


def fftshift(x: Array, /, *, axes: Axes = None) -> Array:
    """Moves frequency 0 to the middle."""
    return _shifted(x, axes, 1)


def ifftshift(x: Array, /, *, axes: Axes = None) -> Array:
    return _shifted(x, axes, -1)

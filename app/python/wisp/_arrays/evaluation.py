"""Builds expressions, and decides when they are computed.

An elementwise operation only records its expression. That is computed when its memory is needed,
when it is used a second time, when a loop comes round to the operation that made it, and before
anything writes to memory that it reads. No write by another library can be seen coming, so an
expression that reads shared memory is computed at once.
"""

import sys
from typing import Any
from weakref import ref

from .._errors import InputError
from . import fusion
from .array import Array
from .elements import KIND_NAMES, Element, kind_of_scalar, operands_of_scalar
from .fusion import MOST_OPERANDS, MOST_STEPS, Expression
from .operations import Step, conversion, step_of
from .runtime import LARGE_BYTES, Buffer, Runtime
from .views import Shape, View, broadcast_shapes, new_view

MOST_DEFERRED = 32  # each keeps its operands' memory, and each write looks at all of them


def mixed_engines(first: Runtime, second: Runtime) -> InputError:
    one, other = (f"{r.info.name} in {r.info.precision}" for r in (first, second))
    return InputError(
        f"the arrays are on different engines ({one}, and {'another ' * (one == other)}{other}); "
        "copy one over with engine.asarray"
    )


def not_on_engine(value: object) -> Exception:
    if hasattr(value, "__len__") and not isinstance(value, str | bytes):
        return InputError(
            f"a {type(value).__name__} is on the host, and does not mix with an engine's arrays; "
            "copy it over with engine.asarray, or copy the array back with .numpy()"
        )
    return TypeError(f"an operand is an array or a number, not a {type(value).__name__}")


def require_array(x: object, runtime: Runtime | None = None) -> Array:
    if not isinstance(x, Array):
        raise InputError(f"this needs a wisp array, not a {type(x).__name__}; see engine.asarray")
    if runtime and x._runtime is not runtime:
        raise mixed_engines(runtime, x._runtime)
    return x


def require_valid(buffer: Buffer) -> None:
    buffer.runtime.require_open()
    if buffer.sharers < 0:
        raise InputError("a solver lent this array for one call only; keep x.copy() instead")


def stored(x: Array) -> View:
    """Where the array is in memory, once it has been computed."""
    runtime = x._runtime
    with runtime.lock:
        view = x._view
        if view is None:
            view = new_view(runtime, x._element, x.shape)
            fusion.store(runtime, view, x._expression, x._operands)
            x._point_at(view)
        elif view.buffer.sharers or runtime.is_closed:
            require_valid(view.buffer)
        return view


def dense(x: Array) -> View:
    view = stored(x)
    return view if view.is_dense else stored(x.copy())


def settle(views: tuple[View, ...]) -> None:
    """Another library may use shared memory as soon as the call returns, on a stream of its own."""
    for view in views:
        if view.buffer.sharers:
            view.buffer.runtime.synchronize()
            return


def use(x: Array, site: int) -> bool:
    """Readies an operand. Returns whether its memory is shared."""
    if x._view is not None:
        if x._view.buffer.sharers:
            require_valid(x._view.buffer)
            return True
    elif x._is_used or site in x._sites:
        stored(x)
    else:
        x._is_used = True
    return False


def waiting(runtime: Runtime) -> list[Array]:
    """The arrays that are alive and not computed, oldest first. It forgets the others."""
    arrays = [x for weak in runtime.deferred if (x := weak()) is not None and x._view is None]
    runtime.deferred = list(map(ref, arrays))
    return arrays


def release_large_operands(runtime: Runtime) -> None:
    """A small result that is kept, such as abs(u[0]) in a log, must not keep all of u."""
    runtime.has_grown = False
    for x in waiting(runtime):
        least = max(LARGE_BYTES, 16 * x.size * x.dtype.itemsize)
        if any(runtime.size_at(view.buffer.address) >= least for view in x._views):
            stored(x)


def defer(x: Array) -> Array:
    runtime = x._runtime
    if runtime.has_grown:
        release_large_operands(runtime)
    runtime.deferred.append(ref(x))
    if len(runtime.deferred) > 2 * MOST_DEFERRED:
        for old in waiting(runtime)[:-MOST_DEFERRED]:
            stored(old)
    return x


def before_write(buffer: Buffer, spared: Array | None = None) -> None:
    """Computes each array that still needs the buffer's present values."""
    buffer.is_written = True
    if buffer.runtime.deferred:
        for x in waiting(buffer.runtime):
            if x is not spared and any(view.buffer is buffer for view in x._views):
                stored(x)


def of_scalar(runtime: Runtime, value: Any, element: Element) -> Array:
    operands = (value,) if element.kind < 0 else operands_of_scalar(value, element.kind)
    return Array(runtime, element, (), ("scalar", element), operands)


def of_index(runtime: Runtime, shape: Shape, strides: Shape) -> Array:
    return Array(runtime, runtime.elements.counter, shape, ("index", shape, strides), ())


def shorten(operands: list[Array]) -> None:
    """Computes the longest operands, until the rest fit in one kernel."""
    for x in sorted(operands, key=lambda x: -len(x._operands) - len(x._sites)):
        count, steps = (
            sum(map(len, parts))
            for parts in zip(*((y._operands, y._sites) for y in operands), strict=True)
        )
        if x._sites and (count > MOST_OPERANDS or steps >= MOST_STEPS):
            stored(x)


def joined(step: Step, operands: list[Array], site: int) -> Array:
    x = operands[0]
    shape, values, views, sites = x.shape, x._operands, x._views, x._sites
    expression: Expression = (step, x._expression)
    for y in operands[1:]:
        if y.shape != shape and y.shape:
            shape = broadcast_shapes(shape, y.shape)
        expression += (y._expression,)
        values += y._operands
        views += y._views
        sites += y._sites
    if len(values) > MOST_OPERANDS or len(sites) >= MOST_STEPS:
        shorten(operands)
        return joined(step, operands, site)
    return Array(x._runtime, step.element, shape, expression, values, views, (*sites, site))


def derive(step: Step, operands: list[Array], site: int = -1) -> Array:
    """The result of one step. `site` stands for the place in the user's code that asked for it."""
    runtime = operands[0]._runtime
    with runtime.lock:
        if runtime.is_closed:
            runtime.require_open()
        is_shared = False
        for x in operands:
            if x._runtime is not runtime:
                raise mixed_engines(runtime, x._runtime)
            is_shared |= use(x, site)
        result = joined(step, operands, max(site, 0))
        if not is_shared:
            return defer(result)
        views = result._views
        stored(result)
        settle(views)
        return result


def apply(name: str, *arguments: Any) -> Array:
    """An elementwise operation, for a function that the user calls directly. A number takes the
    type of the arrays, unless it is of a higher kind."""
    runtime, kind = None, 0
    for x in arguments:
        if isinstance(x, Array):
            runtime = x._runtime
            kind = max(kind, x._element.kind)
    if runtime is None:
        raise InputError(f"wisp.{name} needs a wisp array; make one with engine.asarray")
    operands: list[Array] = []
    order: tuple[int, ...] = ()
    elements: tuple[Element, ...] = ()
    for x in arguments:
        if not isinstance(x, Array):
            own = kind_of_scalar(x)
            if own is None:
                raise not_on_engine(x)
            x = of_scalar(runtime, x, runtime.elements.of_kind[max(own, kind)])
        if not operands or x is not operands[-1]:
            operands.append(x)
            elements += (x._element,)
        order += (len(operands) - 1,)
    caller = sys._getframe(2)
    site = id(caller.f_code) + caller.f_lasti
    return derive(step_of(runtime.elements, name, elements, order), operands, site)


def converted(x: Array, element: Element) -> Array:
    return x if x._element is element else derive(conversion(x._element, element), [x])


def as_operand(runtime: Runtime, value: Any, element: Element) -> Array:
    """A value that is to be stored in elements of that type, which must lose nothing."""
    kind = value._element.kind if isinstance(value, Array) else kind_of_scalar(value)
    if kind is None:
        raise not_on_engine(value)
    if element.kind < 0 or kind < 0:
        if getattr(value, "_element", None) is not element:
            raise InputError(f"{element.dtype} elements cannot be set to those of another type")
    elif kind > element.kind and not (kind == 1 and isinstance(value, int) and value in (0, 1)):
        raise InputError(
            f"{KIND_NAMES[kind]} values do not fit in a {KIND_NAMES[element.kind]} array; "
            "convert them with astype"
        )
    if isinstance(value, Array):
        return converted(require_array(value, runtime), element)
    return of_scalar(runtime, value, element)


def assign(target: View, value: Any) -> None:
    """target[...] = value, as if all of the value were read first."""
    buffer, runtime = target.buffer, target.buffer.runtime
    with runtime.lock:
        require_valid(buffer)
        if not target.is_writable:
            raise InputError("this array is read-only; change a copy of it")
        x = as_operand(runtime, value, target.element)
        if x.shape != target.shape and broadcast_shapes(target.shape, x.shape) != target.shape:
            raise InputError(f"the shape {x.shape} does not broadcast to {target.shape}")
        if x._view is not None and stored(x).is_same(target):
            return
        if any(view.may_overlap(target) and not view.is_same(target) for view in x._views):
            x = x if x._view is None else x.copy()
            stored(x)
        # An expression that is stored over its own operand can later be read back from there.
        can_follow = x._view is None and x.shape == target.shape and not buffer.sharers
        before_write(buffer, x if can_follow else None)
        fusion.store(runtime, target, x._expression, x._operands)
        settle((target, *x._views))
        if can_follow:
            x._expression, x._operands, x._views = target.key, (target.address,), (target,)
            x._sites = (0,)


def copied(x: Array) -> Array:
    """A dense array with memory of its own."""
    runtime = x._runtime
    with runtime.lock:
        use(x, -1)
        view = new_view(runtime, x._element, x.shape)
        fusion.store(runtime, view, x._expression, x._operands)
        settle(x._views)
        return Array.of(view)

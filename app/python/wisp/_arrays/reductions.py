"""Reductions. Each runs at once, in one kernel with its operand's expression, and its result stays
on the engine."""

import builtins
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from .._errors import InputError
from . import evaluation, fusion
from .array import Array
from .elements import BOOL, COMPLEX, INT, KIND_NAMES, REAL, Element, Elements
from .fusion import Expression
from .operations import Step, converted, require_numbers
from .source import Monoid
from .views import Axes, Shape, as_shape, checked_axes, dense_layout, new_view


@dataclass(frozen=True)
class Form:
    """One reduction of one type. `finish` makes the result of what the monoid gives."""

    monoid: Monoid
    term: Step
    finish: Step | None = None


def form(element: Element, identity: str, combine: str, term: str, finish: Step | None) -> Form:
    return Form(Monoid(element, identity, combine), Step(term, element), finish)


class Narrowing(Step):
    """Only converts a wider type, which the host can do too if it is the one to read the result."""


def arithmetic(types: Elements, kind: int, operation: str, identity: int) -> Form:
    result = types.of_kind[builtins.max(kind, INT)]
    if kind == COMPLEX:
        finish = Narrowing("complex_of((Real){0}.re, (Real){0}.im)", result)
        term, start = "wide_complex((Wide){0}.re, (Wide){0}.im)", f"wide_complex({identity}, 0)"
        return form(types.wide_complex, start, f"wide_complex_{operation}", term, finish)
    if kind == REAL:
        finish = Narrowing("(Real){0}", result)
        return form(types.wide, f"(Wide){identity}", f"wide_{operation}", "(Wide){0}", finish)
    return form(result, str(identity), f"int_{operation}", "{0}", None)


def averaging(types: Elements, kind: int) -> Form:
    total = arithmetic(types, builtins.max(kind, REAL), "add", 0)
    finish = "complex_of((Real)({0}.re / {1}), (Real)({0}.im / {1}))"
    step = Step(
        finish if kind == COMPLEX else "(Real)({0} / {1})", types.of_kind[builtins.max(kind, REAL)]
    )
    return Form(total.monoid, total.term, step)


def extreme(types: Elements, kind: int, name: str) -> Form:
    if kind == REAL:
        identity = "(Real)-INFINITY" if name == "max" else "(Real)INFINITY"
        return form(types.of_kind[REAL], identity, f"real_{name}imum", "{0}", None)
    if kind == BOOL:
        return truth(types, kind, name)
    identity = "-2147483647 - 1" if name == "max" else "2147483647"
    return form(types.of_kind[INT], identity, f"int_{name}", "{0}", None)


def truth(types: Elements, kind: int, name: str) -> Form:
    term, finish = converted("{0}", kind, BOOL), Narrowing("{0}", types.of_kind[BOOL])
    return form(types.of_kind[INT], str(int(name == "min")), f"int_{name}", term, finish)


def place(types: Elements, sign: str) -> Form:
    term, finish = (
        f"candidate_of({sign}(Wide){{0}}, {{1}})",
        Step("(int){0}.index", types.of_kind[INT]),
    )
    return form(
        types.candidate, "candidate_of((Wide)-INFINITY, -1)", "candidate_best", term, finish
    )


def length(types: Elements, kind: int) -> Form:
    term = "squares_add(squares_term({0}.re), squares_term({0}.im))"
    term = term if kind == COMPLEX else "squares_term((Real){0})"
    finish = Step("(Real)squares_root({0})", types.of_kind[REAL])
    return form(types.squares, "squares_of(0, 0, 0)", "squares_add", term, finish)


FORMS: dict[str, Callable[[Elements, int], Form]] = {
    "sum": lambda types, kind: arithmetic(types, kind, "add", 0),
    "prod": lambda types, kind: arithmetic(types, kind, "multiply", 1),
    "mean": averaging,
    "max": lambda types, kind: extreme(types, kind, "max"),
    "min": lambda types, kind: extreme(types, kind, "min"),
    "any": lambda types, kind: truth(types, kind, "max"),
    "all": lambda types, kind: truth(types, kind, "min"),
    "argmax": lambda types, _: place(types, ""),
    "argmin": lambda types, _: place(types, "-"),
    "norm": length,
}
NEED_ORDER = ("max", "min", "argmax", "argmin")


@cache
def form_of(types: Elements, name: str, element: Element) -> Form:
    require_numbers(name, element)
    if name in NEED_ORDER and element.kind == COMPLEX:
        raise InputError(f"{name} does not take {KIND_NAMES[COMPLEX]} arrays")
    return FORMS[name](types, element.kind)


@lru_cache(maxsize=1024)
def index_along(shape: Shape, axes: Shape) -> Expression:
    strides = dense_layout(tuple(shape[a] if a in axes else 1 for a in range(len(shape))))[1]
    return ("index", shape, tuple(s if a in axes else 0 for a, s in enumerate(strides)))


@lru_cache(maxsize=1024)
def layout_of(shape: Shape, axis: Shape | None, keepdims: bool) -> tuple[Shape, int, Shape]:
    """The axes, the terms in each result, and the shape of the results."""
    axes = checked_axes(axis, len(shape))
    kept = tuple(1 if a in axes else n for a, n in enumerate(shape) if keepdims or a not in axes)
    return axes, math.prod(shape[a] for a in axes), kept


def reduced(name: str, x: Array, axis: Axes, keepdims: bool) -> Array:
    runtime = evaluation.require_array(x)._runtime
    chosen = form_of(runtime.elements, name, x._element)
    axes, count, shape = layout_of(x.shape, axis if axis is None else as_shape(axis), keepdims)
    if count == 0 and name in NEED_ORDER:
        raise InputError(f"{name} needs at least one element, and the shape is {x.shape}")
    with runtime.lock:
        evaluation.use(x, -1)
        expression: Expression = (chosen.term, x._expression)
        if name.startswith("arg"):
            expression += (index_along(x.shape, axes),)
        view = new_view(runtime, chosen.monoid.element, shape)
        fusion.reduce(view, chosen.monoid, expression, x._operands, x.shape, axes)
        evaluation.settle(x._views)
        operands = [Array.of(view)]
        if name == "mean":
            operands.append(evaluation.of_scalar(runtime, count, runtime.elements.wide))
        return evaluation.derive(chosen.finish, operands) if chosen.finish else operands[0]


def sum(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """Real terms are added in double, on any device that has it."""
    return reduced("sum", x, axis, keepdims)


def prod(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return reduced("prod", x, axis, keepdims)


def mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return reduced("mean", x, axis, keepdims)


def max(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return reduced("max", x, axis, keepdims)


def min(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return reduced("min", x, axis, keepdims)


def any(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return reduced("any", x, axis, keepdims)


def all(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return reduced("all", x, axis, keepdims)


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return reduced("argmax", x, axis, keepdims)


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return reduced("argmin", x, axis, keepdims)


def var(x: Array, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    """The mean of |x − its mean|², in two passes. The divisor is the count less `correction`."""
    count = math.prod(x.shape[a] for a in checked_axes(axis, evaluation.require_array(x).ndim))
    squares = abs(x - mean(x, axis=axis, keepdims=True)) ** 2
    return sum(squares, axis=axis, keepdims=keepdims) / builtins.max(count - correction, 0)


def std(x: Array, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    return var(x, axis=axis, correction=correction, keepdims=keepdims) ** 0.5


def norm(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: float | str | None = None
) -> Array:
    """As NumPy's, for vectors. A matrix has only the Frobenius norm."""
    if ord is None or ord == "fro":
        return vector_norm(x, axis=axis, keepdims=keepdims)
    if isinstance(ord, str) or len(checked_axes(axis, evaluation.require_array(x).ndim)) > 1:
        raise InputError(
            f"there is no matrix norm of order {ord!r}; wisp.linalg.vector_norm takes the elements "
            "as one vector"
        )
    return vector_norm(x, axis=axis, keepdims=keepdims, ord=ord)


def vector_norm(x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    """The norm of the elements as a vector. In the 2-norm no square overflows or underflows."""
    if ord == 2:
        result = reduced("norm", x, axis, keepdims)
        evaluation.stored(result)  # or a kernel that divides by it would take a root at each point
        return result
    size = abs(evaluation.require_array(x)).astype(float, copy=False)
    if math.isinf(ord):
        return reduced("max" if ord > 0 else "min", size, axis, keepdims)
    if ord == 0:
        return reduced("sum", size != 0, axis, keepdims).astype(float)
    if ord == 1:
        return reduced("sum", size, axis, keepdims)
    return reduced("sum", size**ord, axis, keepdims) ** (1 / ord)

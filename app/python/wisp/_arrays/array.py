"""The Array class."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .elements import BOOL, COMPLEX, INT, REAL, DType, Element, kind_of_scalar
from .fusion import Expression
from .runtime import Runtime
from .views import Axes, Index, Shape, View, indexed, member

if TYPE_CHECKING:
    from .engine import Engine

Operand: TypeAlias = Union["Array", complex, np.number[Any], np.bool_]
Subscript: TypeAlias = Index | tuple[Index, ...] | str

# Powers that are far faster as products, with the lowest kind of array that each suits.
SIMPLE_POWERS = {
    2: ("square", INT),
    3: ("cube", INT),
    0.5: ("sqrt", REAL),
    -1: ("reciprocal", REAL),
}


def unary(name: str) -> Callable[[Array], Array]:
    return lambda x: evaluation.apply(name, x)


def binary(name: str) -> Callable[[Array, Operand], Array]:
    return lambda x, y: evaluation.apply(name, x, y)


def reflected(name: str) -> Callable[[Array, Operand], Array]:
    return lambda x, y: evaluation.apply(name, y, x)


def in_place(operator: Callable[[Array, Any], Array]) -> Callable[[Array, Operand], Array]:
    def update(x: Array, y: Operand) -> Array:
        target = evaluation.stored(x)
        evaluation.assign(target, operator(x, y))
        return x

    return update


def operators(name: str) -> tuple[Callable[[Array, Operand], Array], ...]:
    return binary(name), reflected(name), in_place(binary(name))


def reduction(name: str) -> Callable[..., Array]:
    """As a method. It takes the keywords that NumPy's function of that name passes on."""

    def method(
        x: Array, axis: Axes = None, *, dtype: None = None, out: None = None, **options: Any
    ) -> Array:
        if dtype is not None or out is not None:
            raise InputError(f"{name} takes no dtype or out; convert or assign its result")
        if "ddof" in options:
            options["correction"] = options.pop("ddof")
        result: Array = getattr(reductions, name)(x, axis=axis, **options)
        return result

    return method


def power_of(x: Array, power: Operand) -> tuple[Any, ...]:
    """The operation for x ** power, and its arguments."""
    kind = kind_of_scalar(power)
    if kind is not None and (simple := SIMPLE_POWERS.get(complex(power))):  # type: ignore[call-overload]
        name, lowest = simple
        if x._element.kind >= max(kind, lowest):
            return name, x
    return "pow", x, power


class Array:
    """Up to four axes of numbers or structs, which stay on an Engine. Make one by the engine's
    methods, such as `asarray` and `zeros`. It follows the Python array API standard."""

    __slots__ = (
        "__weakref__",
        "_element",
        "_expression",
        "_is_used",
        "_operands",
        "_runtime",
        "_sites",
        "_view",
        "_views",
        "shape",
    )
    __array_ufunc__ = None  # so that NumPy's operators leave a mixed expression to these
    __hash__ = None  # type: ignore[assignment]

    def __init__(
        self,
        runtime: Runtime,
        element: Element,
        shape: Shape,
        expression: Expression,
        operands: tuple[Any, ...],
        views: tuple[View, ...] = (),
        sites: tuple[int, ...] = (),
    ) -> None:
        self.shape = shape
        self._runtime, self._element = runtime, element
        self._expression, self._operands = expression, operands
        self._views = views  # that the expression reads
        self._sites = sites  # of each of its steps
        self._view: View | None = None  # of its own values, once they are computed
        self._is_used = False

    @staticmethod
    def of(view: View) -> Array:
        x = Array(view.buffer.runtime, view.element, view.shape, view.key, (view.address,), (view,))
        x._view = view
        return x

    def _point_at(self, view: View) -> None:
        self._view, self._expression, self._operands = view, view.key, (view.address,)
        self._views, self._sites = (view,), ()

    @property
    def dtype(self) -> DType:
        return self._element.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def engine(self) -> Engine:
        return engines.Engine.of(self._runtime)

    device = engine  # as the standard calls it

    def to_device(self, engine: Engine, /) -> Array:
        return engine.asarray(self)

    def numpy(self) -> NDArray[Any]:
        """A copy on the host. It waits for the engine."""
        return transfers.download(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InputError("NumPy gets a copy this way; np.from_dlpack shares the memory")
        return np.asarray(self.numpy(), dtype)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return dlpack.export(self, max_version, dl_device, copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        return dlpack.device_of(self._runtime)

    def item(self) -> Any:
        """The only element, as a Python number. It waits for the engine."""
        if self.size != 1:
            raise InputError(
                f"an array of the shape {self.shape} is not one value; "
                "reduce it first, as by sum, any or all"
            )
        return self.numpy().item()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item(), digits)

    def __index__(self) -> int:
        if self.shape or self._element.kind != INT:
            raise TypeError("only an integer array with no axes can be an index")
        return int(self)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> NoReturn:
        raise TypeError(
            "a loop over an engine's array would wait for the engine at every element; "
            "write an expression or a kernel, or loop over a copy on the host from .numpy()"
        )

    def __contains__(self, _: object) -> NoReturn:
        self.__iter__()

    def __reduce__(self) -> NoReturn:
        raise TypeError("an engine's array cannot be pickled; pickle its .numpy()")

    def __repr__(self) -> str:
        where = f"{self.dtype}, on {self._runtime.info.name}"
        if self._runtime.is_closed or (self._view and self._view.buffer.sharers < 0):
            return f"Array(shape={self.shape}, {where}, closed)"
        values = np.array2string(self.numpy(), separator=", ", prefix="Array(")
        return f"Array({values}, {where})"

    def __str__(self) -> str:
        return repr(self) if self._runtime.is_closed else str(self.numpy())

    def __format__(self, specification: str) -> str:
        return format(self.item(), specification) if specification else str(self)

    def _select(self, index: Any) -> View:
        view = evaluation.stored(self)
        return member(view, index) if isinstance(index, str) else indexed(view, index)

    def __getitem__(self, index: Subscript) -> Array:
        return Array.of(self._select(index))

    def __setitem__(self, index: Subscript | Array, value: Operand) -> None:
        if not (isinstance(index, Array) and index._element.kind == BOOL):
            evaluation.assign(self._select(index), value)
        elif index.shape != self.shape or np.shape(value):
            raise InputError("a mask has the array's shape, and sets one value; see wisp.where")
        else:
            target = evaluation.stored(self)
            chosen = evaluation.as_operand(self._runtime, value, self._element)
            evaluation.assign(target, evaluation.apply("where", index, chosen, self))

    def copy(self) -> Array:
        """A new array with no gaps, computed now."""
        return evaluation.copied(self)

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Array:
        return self.copy()

    def astype(self, dtype: Any, /, *, copy: bool = True) -> Array:
        element = self._runtime.elements.named(dtype)
        return (
            self.copy()
            if copy and element is self._element
            else evaluation.converted(self, element)
        )

    def reshape(self, *shape: Any, copy: bool | None = None) -> Array:
        return manipulation.reshape(self, shape[0] if len(shape) == 1 else shape, copy=copy)

    def transpose(self, *axes: Any) -> Array:
        order = axes[0] if len(axes) == 1 else axes or None
        return manipulation.permute_dims(self, range(self.ndim)[::-1] if order is None else order)

    @property
    def T(self) -> Array:
        return self.transpose()

    @property
    def mT(self) -> Array:
        return manipulation.matrix_transpose(self)

    @property
    def real(self) -> Array:
        """A view, unlike wisp.real."""
        return self["real"] if self._element.kind == COMPLEX else self

    @property
    def imag(self) -> Array:
        if self._element.kind == COMPLEX:
            return self["imag"]
        return manipulation.broadcast_to(self.engine.zeros((), dtype=self.dtype), self.shape)

    sum, prod, mean, var, std = map(reduction, ("sum", "prod", "mean", "var", "std"))
    max, min, argmax, argmin = map(reduction, ("max", "min", "argmax", "argmin"))
    any, all = map(reduction, ("any", "all"))

    def dot(self, other: Array) -> Array:
        return products.dot(self, other)

    def __matmul__(self, other: Array) -> Array:
        return products.matmul(self, other)

    def __rmatmul__(self, other: Array) -> Array:
        return products.matmul(other, self)

    def __pow__(self, power: Operand) -> Array:
        return evaluation.apply(*power_of(self, power))

    __rpow__, __ipow__, __imatmul__ = reflected("pow"), in_place(__pow__), in_place(__matmul__)
    __add__, __radd__, __iadd__ = operators("add")
    __sub__, __rsub__, __isub__ = operators("subtract")
    __mul__, __rmul__, __imul__ = operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = operators("floor_divide")
    __mod__, __rmod__, __imod__ = operators("remainder")
    __and__, __rand__, __iand__ = operators("bitwise_and")
    __or__, __ror__, __ior__ = operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = operators("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = operators("bitwise_right_shift")
    __lt__, __le__ = binary("less"), binary("less_equal")
    __gt__, __ge__ = binary("greater"), binary("greater_equal")
    __neg__, __pos__, __abs__ = unary("negative"), unary("positive"), unary("abs")
    __invert__, conj = unary("bitwise_invert"), unary("conj")

    def __eq__(self, other: Any) -> Any:
        return evaluation.apply("equal", self, other) if is_comparable(other) else NotImplemented

    def __ne__(self, other: Any) -> Any:
        return (
            evaluation.apply("not_equal", self, other) if is_comparable(other) else NotImplemented
        )


def is_comparable(other: object) -> bool:
    return isinstance(other, Array | np.ndarray | list | tuple) or kind_of_scalar(other) is not None


# They need the class, and its methods need them.
from . import dlpack, evaluation, manipulation, products, reductions, transfers  # noqa: E402
from . import engine as engines  # noqa: E402

"""The elementwise functions of the array API standard."""

from collections.abc import Callable
from typing import Any

from .array import Array, Operand, power_of
from .evaluation import apply, require_array


def named(function: Any, name: str) -> None:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"The array API standard's `{name}`, of each element."


def unary(name: str) -> Callable[[Array], Array]:
    def function(x: Array, /) -> Array:
        return apply(name, x)

    named(function, name)
    return function


def binary(name: str) -> Callable[[Operand, Operand], Array]:
    def function(x: Operand, y: Operand, /) -> Array:
        return apply(name, x, y)

    named(function, name)
    return function


abs = unary("abs")
negative = unary("negative")
positive = unary("positive")
sign = unary("sign")
square = unary("square")
reciprocal = unary("reciprocal")
sqrt = unary("sqrt")
exp = unary("exp")
expm1 = unary("expm1")
log = unary("log")
log1p = unary("log1p")
log2 = unary("log2")
log10 = unary("log10")
sin = unary("sin")
cos = unary("cos")
tan = unary("tan")
asin = unary("asin")
acos = unary("acos")
atan = unary("atan")
sinh = unary("sinh")
cosh = unary("cosh")
tanh = unary("tanh")
asinh = unary("asinh")
acosh = unary("acosh")
atanh = unary("atanh")
floor = unary("floor")
ceil = unary("ceil")
trunc = unary("trunc")
round = unary("round")
real = unary("real")
imag = unary("imag")
conj = unary("conj")
isnan = unary("isnan")
isinf = unary("isinf")
isfinite = unary("isfinite")
signbit = unary("signbit")
bitwise_invert = unary("bitwise_invert")
logical_not = unary("logical_not")

add = binary("add")
subtract = binary("subtract")
multiply = binary("multiply")
divide = binary("divide")
floor_divide = binary("floor_divide")
remainder = binary("remainder")
maximum = binary("maximum")
minimum = binary("minimum")
atan2 = binary("atan2")
hypot = binary("hypot")
copysign = binary("copysign")
logaddexp = binary("logaddexp")
equal = binary("equal")
not_equal = binary("not_equal")
less = binary("less")
less_equal = binary("less_equal")
greater = binary("greater")
greater_equal = binary("greater_equal")
bitwise_and = binary("bitwise_and")
bitwise_or = binary("bitwise_or")
bitwise_xor = binary("bitwise_xor")
bitwise_left_shift = binary("bitwise_left_shift")
bitwise_right_shift = binary("bitwise_right_shift")
logical_and = binary("logical_and")
logical_or = binary("logical_or")
logical_xor = binary("logical_xor")


def pow(x: Operand, power: Operand, /) -> Array:
    return apply(*power_of(x, power)) if isinstance(x, Array) else apply("pow", x, power)


def where(condition: Array, x: Operand, y: Operand, /) -> Array:
    """x where the condition holds, and y elsewhere."""
    return apply("where", require_array(condition), x, y)


def clip(x: Array, /, min: Operand | None = None, max: Operand | None = None) -> Array:
    if min is None:
        return apply("positive", x) if max is None else apply("minimum", x, max)
    return apply("maximum", x, min) if max is None else apply("clip", x, min, max)


def astype(x: Array, dtype: Any, /, *, copy: bool = True) -> Array:
    return require_array(x).astype(dtype, copy=copy)

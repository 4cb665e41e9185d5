"""The elementwise operations, as text in the kernel language. engine/elementwise.h defines them."""

from dataclasses import dataclass
from functools import cache

from .._errors import InputError
from .elements import BOOL, COMPLEX, INT, KIND_NAMES, OTHER, REAL, Element, Elements


@dataclass(frozen=True, eq=False)
class Step:
    """One operation on operands of known types, which its template calls {0}, {1} and so on."""

    template: str
    element: Element


@dataclass(frozen=True)
class Operation:
    """Operands are promoted to the first kind that has a form."""

    forms: dict[int, str]
    highest_result: int = COMPLEX


def by_name(name: str, *kinds: int, arguments: str = "{0}") -> dict[int, str]:
    prefixes = {INT: "int", REAL: "real", COMPLEX: "complex"}
    return {kind: f"{prefixes[kind]}_{name}({arguments})" for kind in kinds}


def binary(name: str, *kinds: int) -> dict[int, str]:
    return by_name(name, *kinds, arguments="{0}, {1}")


def each(form: str, *kinds: int) -> dict[int, str]:
    return dict.fromkeys(kinds, form)


ORDERED = (BOOL, INT, REAL)
ALL = (*ORDERED, COMPLEX)
TIMES = {INT: "int_multiply({0}, {1})", REAL: "{0} * {1}", COMPLEX: "complex_times({0}, {1})"}
SQUARE = {kind: form.format("{0}", "{0}") for kind, form in TIMES.items()}

ARITHMETIC = {
    "add": {BOOL: "{0} | {1}", **binary("add", INT, REAL, COMPLEX)},
    "subtract": {**binary("subtract", INT), REAL: "{0} - {1}", **binary("minus", COMPLEX)},
    "multiply": {BOOL: "{0} & {1}", **TIMES},
    "divide": {REAL: "{0} / {1}", **binary("divide", COMPLEX)},
    "floor_divide": binary("floor_divide", INT, REAL),
    "remainder": binary("remainder", INT, REAL),
    "pow": binary("pow", INT, REAL, COMPLEX),
    "square": SQUARE,
    "cube": {kind: TIMES[kind].format(SQUARE[kind], "{0}") for kind in TIMES},
    "reciprocal": {REAL: "1 / {0}", COMPLEX: "complex_divide(complex_of(1, 0), {0})"},
    "negative": {INT: "int_subtract(0, {0})", REAL: "-{0}", **by_name("negative", COMPLEX)},
    "positive": each("{0}", *ALL),
    "sign": {INT: "({0} > 0) - ({0} < 0)", **by_name("sign", REAL, COMPLEX)},
    "conj": {**each("{0}", *ORDERED), **by_name("conj", COMPLEX)},
    "maximum": {**each("int_max({0}, {1})", BOOL, INT), **binary("maximum", REAL)},
    "minimum": {**each("int_min({0}, {1})", BOOL, INT), **binary("minimum", REAL)},
    "clip": {
        **each("int_min(int_max({0}, {1}), {2})", BOOL, INT),
        REAL: "real_minimum(real_maximum({0}, {1}), {2})",
    },
    "where": each("{0} ? {1} : {2}", *ALL),
    "bitwise_and": each("{0} & {1}", BOOL, INT),
    "bitwise_or": each("{0} | {1}", BOOL, INT),
    "bitwise_xor": each("{0} ^ {1}", BOOL, INT),
    "bitwise_invert": {BOOL: "!{0}", INT: "~{0}"},
    "bitwise_left_shift": binary("left_shift", INT),
    "bitwise_right_shift": binary("right_shift", INT),
    "logical_and": {BOOL: "{0} & {1}"},
    "logical_or": {BOOL: "{0} | {1}"},
    "logical_xor": {BOOL: "{0} ^ {1}"},
    "logical_not": {BOOL: "!{0}"},
    "round": {
        **each("{0}", BOOL, INT),
        **by_name("round", REAL),
        COMPLEX: "complex_of(real_round({0}.re), real_round({0}.im))",
    },
}
for _name in ("floor", "ceil", "trunc"):
    ARITHMETIC[_name] = {**each("{0}", BOOL, INT), **by_name(_name, REAL)}
for _name in ("sqrt", "exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh"):
    ARITHMETIC[_name] = by_name(_name, REAL, COMPLEX)
for _name in ("asin", "acos", "atan", "asinh", "acosh", "atanh", "expm1", "log1p", "log2", "log10"):
    ARITHMETIC[_name] = by_name(_name, REAL)
for _name in ("atan2", "hypot", "copysign", "logaddexp"):
    ARITHMETIC[_name] = binary(_name, REAL)

PARTS = {
    "abs": {BOOL: "{0}", **by_name("abs", INT, REAL, COMPLEX)},
    "real": {**each("{0}", *ORDERED), COMPLEX: "{0}.re"},
    "imag": {**each("0", *ORDERED), COMPLEX: "{0}.im"},
}

TESTS = {
    "equal": {**each("{0} == {1}", *ORDERED), **binary("equal", COMPLEX)},
    "not_equal": {**each("{0} != {1}", *ORDERED), COMPLEX: "!complex_equal({0}, {1})"},
    "less": each("{0} < {1}", *ORDERED),
    "less_equal": each("{0} <= {1}", *ORDERED),
    "greater": each("{0} > {1}", *ORDERED),
    "greater_equal": each("{0} >= {1}", *ORDERED),
    "isnan": {REAL: "{0} != {0}", COMPLEX: "!complex_equal({0}, {0})"},
    "isinf": {**by_name("isinf", REAL), COMPLEX: "real_isinf({0}.re) | real_isinf({0}.im)"},
    "isfinite": {
        **by_name("isfinite", REAL),
        COMPLEX: "real_isfinite({0}.re) & real_isfinite({0}.im)",
    },
    "signbit": {REAL: "real_copysign(1, {0}) < 0"},
}

OPERATIONS = {
    name: Operation(forms, highest)
    for table, highest in ((ARITHMETIC, COMPLEX), (PARTS, REAL), (TESTS, BOOL))
    for name, forms in table.items()
}


def converted(value: str, source: int, target: int) -> str:
    """The text for a value of one kind as another. A complex one can only become boolean."""
    if source == target or (source, target) == (BOOL, INT):
        return value
    if target == BOOL:
        is_complex = source == COMPLEX
        return f"!complex_equal({value}, complex_of(0, 0))" if is_complex else f"({value} != 0)"
    if source == COMPLEX:
        raise InputError("that would drop the imaginary part; take wisp.real or wisp.abs first")
    forms = {INT: "int_of_real({})", REAL: "(Real){}", COMPLEX: "complex_of((Real){}, 0)"}
    return forms[target].format(value)


def require_numbers(name: str, *operands: Element) -> None:
    for operand in operands:
        if operand.kind == OTHER:
            raise InputError(
                f"{name} takes numbers, not structs of {operand.dtype}; "
                "take a member, as in x['name'], or write a kernel"
            )


@cache
def conversion(source: Element, target: Element) -> Step:
    require_numbers("a conversion", source, target)
    return Step(converted("{0}", source.kind, target.kind), target)


@cache
def step_of(
    elements: Elements, name: str, operands: tuple[Element, ...], order: tuple[int, ...]
) -> Step:
    """Argument n of the operation is operand order[n], so that x * x computes x once."""
    require_numbers(name, *operands)
    operation = OPERATIONS[name]
    tested = int(name == "where")  # the arguments that stay boolean
    given = max(operands[n].kind for n in order[tested:])
    kind = min((kind for kind in operation.forms if kind >= given), default=None)
    if kind is None:
        raise InputError(f"{name} does not take {KIND_NAMES[given]} arrays")
    arguments = (
        converted(f"{{{n}}}", operands[n].kind, BOOL if place < tested else kind)
        for place, n in enumerate(order)
    )
    result = elements.of_kind[min(kind, operation.highest_result)]
    return Step(operation.forms[kind].format(*arguments), result)

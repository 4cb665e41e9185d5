"""Writes an expression as one kernel.

An expression is a tree of tuples, which is also its key in the cache of plans:

    ("load", element, shape, strides)   takes an address as its operand
    ("scalar", element)                 takes a number, or two for a complex one
    ("index", shape, strides)           an element's place in that layout; it takes none
    (step, expression, ...)

Sizes, strides and numbers are arguments, so a kernel serves all arrays that are laid out alike.
"""

import struct
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from .._library import CData, ffi, lib
from .elements import BOOL, COMPLEX, Element
from .loops import Axis, Loops, loops_along, loops_over
from .runtime import Runtime
from .source import Monoid, Parameter, Source, compiled
from .views import Shape, View, broadcast_strides

Expression: TypeAlias = tuple[Any, ...]

MOST_OPERANDS = 32  # whose addresses and strides are sure to fit a kernel's arguments
MOST_STEPS = 96
MOST_PLANS = 4096


@dataclass(frozen=True, slots=True)
class Plan:
    kernel: CData
    box: CData
    pack: Callable[..., bytes]  # the operands
    constants: bytes  # the arguments after them


def layouts_in(expression: Expression, axes: int) -> Iterator[Shape]:
    if expression[0] in ("load", "index"):
        yield broadcast_strides(expression[-2], expression[-1], axes)
    elif expression[0] != "scalar":
        for operand in expression[1:]:
            yield from layouts_in(operand, axes)


class Writer:
    """Collects a kernel's statements and parameters."""

    def __init__(self, runtime: Runtime, shape: Shape, layouts: Sequence[Shape]) -> None:
        self.runtime = runtime
        self.layouts = list(dict.fromkeys(layouts))
        self.axes = [Axis(n, tuple(s[a] for s in self.layouts)) for a, n in enumerate(shape)]
        self.lines: list[str] = []
        self.headers: dict[str, None] = {}
        self.operands: list[Parameter] = []
        self.codes = ""  # of the operands, for the struct module
        self.constants: list[int] = []

    def constant(self, value: int) -> str:
        self.constants.append(value)
        return f"n{len(self.constants) - 1}"

    def operand(self, c_type: str, code: str) -> str:
        self.operands.append(Parameter(c_type, f"x{len(self.operands)}"))
        self.codes += code
        return self.operands[-1].name

    def variable(self, c_type: str, value: str) -> str:
        self.lines.append(f"const {c_type} v{len(self.lines)} = {value};")
        return f"v{len(self.lines) - 1}"

    def term(self, index: str, stride: int) -> str:
        """A stride of 1 is written out, since only then does the loop run in vectors."""
        return f" + (Int64){index}" + ("" if stride == 1 else f" * {self.constant(stride)}")

    def write_offsets(self, loops: Loops) -> None:
        indexed: list[tuple[str, Axis]] = []
        for rest, group in zip(("at.i", "at.j", "at.k"), loops.groups, strict=True):
            for axis in reversed(group[1:]):
                length = self.constant(axis.length)
                indexed.append((self.variable("int", f"{rest} % {length}"), axis))
                rest = self.variable("int", f"{rest} / {length}")
            indexed += [(rest, axis) for axis in group[:1]]
        for n in range(len(self.layouts)):
            terms = (self.term(i, axis.strides[n]) for i, axis in indexed if axis.strides[n])
            self.lines.append(f"const Int64 offset{n} = 0{''.join(terms)};")

    def offset(self, shape: Shape, strides: Shape) -> str:
        return f"offset{self.layouts.index(broadcast_strides(shape, strides, len(self.axes)))}"

    def place(self, element: Element, shape: Shape, strides: Shape) -> str:
        self.headers[element.header] = None
        return (
            f"AT_AS({element.stored}, {self.operand('View', 'P')}, {self.offset(shape, strides)})"
        )

    def scalar(self, element: Element) -> str:
        code = element.dtype.char
        if element.kind != COMPLEX:
            return self.operand(element.value, "i" if element.kind == BOOL else code)
        parts = [self.operand("Real", code.lower()) for _ in range(2)]
        return self.variable("Complex", "complex_of({}, {})".format(*parts))

    def value(self, expression: Expression) -> str:
        head, *rest = expression
        if head == "load":
            loaded = self.place(*rest) + (" != 0" if rest[0].kind == BOOL else "")
            return self.variable(rest[0].value, loaded)
        if head == "scalar":
            return self.scalar(*rest)
        if head == "index":
            return self.offset(*rest)
        return self.variable(head.element.value, head.template.format(*map(self.value, rest)))

    def plan(self, loops: Loops, monoid: Monoid | None) -> Plan:
        packer = struct.Struct(f"{self.codes}0i")
        constants = struct.pack(f"{len(self.constants)}i", *self.constants)
        parameters = self.operands + [Parameter("int", f"n{n}") for n in range(len(self.constants))]
        header, body = "".join(self.headers), "\n".join(self.lines)
        size = packer.size + len(constants)
        source = Source(header, body, tuple(parameters), size, monoid, loops.extent)
        box = ffi.new("WispBox *", {"high": loops.lengths})
        return Plan(compiled(self.runtime, source), box, packer.pack, constants)


def plan_store(runtime: Runtime, target: View, expression: Expression) -> Plan:
    axes = len(target.shape)
    layouts = [*layouts_in(target.key, axes), *layouts_in(expression, axes)]
    writer = Writer(runtime, target.shape, layouts)
    loops = loops_over(writer.axes)
    writer.write_offsets(loops)
    place = writer.place(target.element, target.shape, target.strides)
    value = writer.value(expression)
    writer.lines.append(f"{place} = {value};")
    return writer.plan(loops, None)


def plan_reduction(
    runtime: Runtime, monoid: Monoid, expression: Expression, shape: Shape, axes: Shape
) -> Plan:
    writer = Writer(runtime, shape, list(layouts_in(expression, len(shape))))
    loops = loops_along(writer.axes, axes)
    writer.write_offsets(loops)
    value = writer.value(expression)
    writer.lines.append(f"return {value};")
    return writer.plan(loops, monoid)


def remembered(runtime: Runtime, key: Hashable, plan: Plan) -> Plan:
    if len(runtime.plans) >= MOST_PLANS:
        runtime.plans.clear()
    runtime.plans[key] = plan
    return plan


def store(runtime: Runtime, target: View, expression: Expression, operands: Sequence[Any]) -> None:
    """Sets a view to an expression that broadcasts to it."""
    if 0 in target.shape:
        return
    key = (target.key, expression)
    plan = runtime.plans.get(key) or remembered(
        runtime, key, plan_store(runtime, target, expression)
    )
    arguments = plan.pack(target.address, *operands) + plan.constants
    runtime.call(lib.wisp_kernel_launch, plan.kernel, plan.box, arguments, 0)


def reduce(
    result: View,
    monoid: Monoid,
    expression: Expression,
    operands: Sequence[Any],
    shape: Shape,
    axes: Shape,
) -> None:
    """Sets a dense view to the reduction of an expression of that shape along those axes."""
    if 0 in result.shape:
        return
    runtime = result.buffer.runtime
    key = (monoid.combine, expression, shape, axes)
    plan = runtime.plans.get(key) or remembered(
        runtime, key, plan_reduction(runtime, monoid, expression, shape, axes)
    )
    arguments = plan.pack(*operands) + plan.constants
    runtime.call(lib.wisp_kernel_launch, plan.kernel, plan.box, arguments, result.address)

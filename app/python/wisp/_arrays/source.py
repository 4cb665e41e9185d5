"""A kernel's source, as wisp_kernel_compile takes it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from .._arguments import c_string
from .._library import CData, ffi, lib
from .elements import Element
from .runtime import Runtime


class Parameter(NamedTuple):
    type: str
    name: str
    value: str | None = None  # an expression, if it is no argument


@dataclass(frozen=True)
class Monoid:
    """What a reduction combines, and how."""

    element: Element
    identity: str
    combine: str


@dataclass(frozen=True)
class Source:
    header: str
    body: str
    parameters: tuple[Parameter, ...]
    argument_bytes: int
    monoid: Monoid | None = None
    extent: int = lib.WISP_OVER_BOX


def compiled(runtime: Runtime, source: Source) -> CData:
    if source not in runtime.kernels:
        runtime.kernels[source] = compile_source(runtime, source)
    return runtime.kernels[source]


def compile_source(runtime: Runtime, source: Source) -> CData:
    held: list[CData] = []

    def new(c_type: str, value: Any) -> CData:
        held.append(ffi.new(c_type, value))
        return held[-1]

    def string(text: str | None) -> CData:
        return ffi.NULL if text is None else new("char[]", c_string(text))

    given = {
        "header": string(source.header),
        "body": string(source.body),
        "parameters": new("WispParameter[]", [list(map(string, p)) for p in source.parameters]),
        "parameter_count": len(source.parameters),
        "argument_bytes": source.argument_bytes,
    }
    if m := source.monoid:
        texts = map(string, (m.element.stored, m.identity, m.combine))
        size = m.element.dtype.itemsize
        given["reduction"] = new("WispReduction *", [*texts, size, source.extent])
    return runtime.call(lib.wisp_kernel_compile, new("WispKernelSource *", given))

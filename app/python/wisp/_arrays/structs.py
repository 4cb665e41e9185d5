"""Structs, as NumPy's structured types and as declarations for kernels."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._errors import InputError
from .elements import DType
from .runtime import Runtime

OTHER_MEMBERS = {
    "i1": "char",
    "u1": "unsigned char",
    "i2": "short",
    "u2": "unsigned short",
    "u4": "unsigned",
    "i8": "Int64",
    "u8": "Uint64",
}


def require_identifier(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise InputError(f"{name!r} is not a name that a kernel can use")


def named(name: str, fields: Any, alignment: int | None = None) -> DType:
    dtype = np.dtype(fields)
    metadata = {"name": name, "alignment": alignment or dtype[0].itemsize}
    described: DType = np.dtype(dtype, metadata=metadata)
    return described


def type_of(runtime: Runtime, given: Any) -> tuple[str, DType, int]:
    """The name in a kernel, the dtype and the alignment, of a member or an argument."""
    if isinstance(given, np.dtype) and given.names:
        if "name" not in (given.metadata or {}):
            raise InputError(f"{given} has no name in kernels; declare it with engine.struct")
        described: Any = given.metadata
        return described["name"], given, described["alignment"]
    code = "" if given is int else np.dtype(given).str[1:]
    if code in OTHER_MEMBERS:
        return OTHER_MEMBERS[code], np.dtype(given), np.dtype(given).itemsize
    element = runtime.elements.named(given)
    return element.stored, element.dtype, element.dtype.itemsize


def layout(fields: Mapping[str, tuple[DType, int]]) -> tuple[DType, int]:
    """As C lays out members with those types and alignments. NumPy aligns a complex number less."""
    offsets, end = [], 0
    for dtype, alignment in fields.values():
        offsets.append(end + -end % alignment)
        end = offsets[-1] + dtype.itemsize
    most = max((alignment for _, alignment in fields.values()), default=1)
    formats = [dtype for dtype, _ in fields.values()]
    described = {"names": list(fields), "formats": formats, "offsets": offsets}
    return np.dtype({**described, "itemsize": end + -end % most}), most  # type: ignore[call-overload]


def declare(runtime: Runtime, name: str, members: Mapping[str, Any]) -> DType:
    require_identifier(name)
    if not members:
        raise InputError(f"the struct {name} needs a member")
    fields, text = {}, ""
    for member, given in members.items():
        require_identifier(member)
        base, length = given if isinstance(given, tuple) else (given, None)
        if isinstance(base, str) and base.startswith("S"):  # text of a fixed length
            dtype = np.dtype(base)
            fields[member], line = (dtype, 1), f"char {member}[{dtype.itemsize}]"
        else:
            c_type, dtype, alignment = type_of(runtime, base)
            fields[member] = (dtype if length is None else np.dtype((dtype, (length,))), alignment)
            line = f"{c_type} {member}" + ("" if length is None else f"[{length}]")
        text += f" {line};"
    runtime.structs[name] = f"typedef struct {{{text} }} {name}; "
    return named(name, *layout(fields))


def declarations(runtime: Runtime, text: str) -> str:
    """Those of the structs that a text names, each after those that it needs, on one line."""
    found: dict[str, str] = {}

    def visit(part: str, within: tuple[str, ...]) -> None:
        for name in re.findall(r"\w+", part):
            if name in runtime.structs and name not in found and name not in within:
                visit(runtime.structs[name], (*within, name))
                found[name] = runtime.structs[name]

    visit(text, ())
    return "".join(found.values())

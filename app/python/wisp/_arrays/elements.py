"""The types of an array's elements, on the host and in a kernel."""

from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from .._errors import InputError

DType: TypeAlias = np.dtype[Any]

# Kinds, in the order of promotion. A struct or a reduction's raw result takes part in none.
BOOL, INT, REAL, COMPLEX = range(4)
OTHER = -1
KIND_NAMES = ("boolean", "integer", "real", "complex")
KIND_OF_CODE = {"b": BOOL, "i": INT, "u": INT, "f": REAL, "c": COMPLEX}
KIND_OF_TYPE: dict[type, int] = {bool: BOOL, int: INT, float: REAL, complex: COMPLEX}


@dataclass(frozen=True, eq=False)
class Element:
    kind: int
    dtype: DType
    stored: str  # its type in memory
    value: str  # and in a variable
    header: str = ""  # declares that type


def element(kind: int, dtype: Any, stored: str) -> Element:
    return Element(kind, np.dtype(dtype), stored, stored)


@cache
def opaque(dtype: DType) -> Element:
    """A struct, which an expression can only copy."""
    name = f"Bytes{dtype.itemsize}"
    header = f"typedef struct {{ unsigned char bytes[{dtype.itemsize}]; }} {name};\n"
    return Element(OTHER, dtype, name, name, header)


class Elements:
    """Those of an engine with one precision."""

    def __init__(self, real_bytes: int, wide_bytes: int) -> None:
        real, wide = f"f{real_bytes}", f"f{wide_bytes}"
        self.of_kind = (
            Element(BOOL, np.dtype(bool), "unsigned char", "int"),
            element(INT, np.int32, "int"),
            element(REAL, real, "Real"),
            element(COMPLEX, f"c{2 * real_bytes}", "Complex"),
        )
        self.counter = element(OTHER, np.ulonglong, "Uint64")
        self.wide = element(OTHER, wide, "Wide")
        self.wide_complex = element(OTHER, f"c{2 * wide_bytes}", "WideComplex")
        self.squares = element(OTHER, (wide, 3), "Squares")
        candidate = np.dtype([("value", wide), ("index", np.int64)], align=True)
        self.candidate = element(OTHER, candidate, "Candidate")

    def nearest(self, dtype: DType) -> Element:
        """What data of that type becomes on the engine."""
        if dtype.names and not dtype.hasobject and dtype.itemsize > 0:
            return opaque(dtype)
        if dtype.kind not in KIND_OF_CODE:
            raise InputError(f"an array holds numbers or structs, not {dtype}")
        return self.of_kind[KIND_OF_CODE[dtype.kind]]

    def named(self, dtype: Any) -> Element:
        """For a `dtype` argument. Python's own types stand for the engine's."""
        if isinstance(dtype, type) and dtype in KIND_OF_TYPE:
            return self.of_kind[KIND_OF_TYPE[dtype]]
        found = self.nearest(np.dtype(dtype))
        if found.dtype != np.dtype(dtype):
            choices = ", ".join(str(e.dtype) for e in self.of_kind)
            raise InputError(
                f"this engine's arrays hold {choices} or structs, not {np.dtype(dtype)}"
            )
        return found


elements_of = cache(Elements)


def kind_of_scalar(value: object) -> int | None:
    kind = KIND_OF_TYPE.get(type(value))
    if kind is None and isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        return KIND_OF_CODE.get(value.dtype.kind)
    return kind


def operands_of_scalar(value: Any, kind: int) -> tuple[Any, ...]:
    """A number as a kernel's arguments. A complex one is two Reals."""
    if kind == REAL:
        return (float(value),)
    if kind == COMPLEX:
        return (complex(value).real, complex(value).imag)
    if not -(2**31) <= int(value) < 2**31:
        raise InputError(f"{value} does not fit in a 32-bit integer; write it as a float")
    return (int(value),)

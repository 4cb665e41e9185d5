"""Pictures of arrays and simulations."""

import math
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import FilePath, index_of_choice, integer_in_range
from ._arrays.array import Array
from ._errors import InputError, checked, warn
from ._library import CData, enum_names, ffi, lib, text

COLORS = enum_names("WispColors", "WISP_COLORS_")
USUAL_PIXELS, MOST_PIXELS = 512, 2048  # along the longer side of an array's picture


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@dataclass(frozen=True, eq=False)
class Picture:
    """Jupyter shows it as a cell's value. `pixels` is sRGB, as (height, width, 3) from the top row
    down. For an array, `low` and `high` are the values at the ends of the colour map."""

    pixels: NDArray[np.uint8] = field(repr=False)
    low: float | None = None
    high: float | None = None

    def _repr_png_(self) -> bytes:
        height, width, _ = self.pixels.shape
        rows = np.pad(self.pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each with filter 0
        header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        data = png_chunk(b"IDAT", zlib.compress(rows.tobytes()))
        return b"\x89PNG\r\n\x1a\n" + header + data + png_chunk(b"IEND", b"")

    def save(self, path: FilePath) -> None:
        """Writes a PNG file, in place of any that has the name."""
        if Path(path).suffix.lower() != ".png":
            raise InputError(f"{path}: a picture is saved as PNG, so its name must end in .png")
        Path(path).write_bytes(self._repr_png_())


def plane_of(values: Any) -> NDArray[np.float64]:
    """Only what is shown leaves the engine."""
    x = values if isinstance(values, Array) else np.asarray(values)
    if x.ndim not in (2, 3) or x.size == 0 or x.dtype.kind not in "biufc":
        raise InputError(
            f"show takes numbers on two or three axes, not {x.dtype} of the shape {x.shape}"
        )
    x = x[x.shape[0] // 2] if x.ndim == 3 else x
    every = math.ceil(max(x.shape) / MOST_PIXELS)
    plane = np.asarray(x[::every, ::every])
    return np.ascontiguousarray(abs(plane) if plane.dtype.kind == "c" else plane, np.float64)


def show(
    values: Any,
    /,
    *,
    low: float | None = None,
    high: float | None = None,
    colors: str | None = None,
) -> Picture:
    """A colour map of an array with two axes, or of the middle plane of one with three. Row 0 is at
    the bottom, as in a simulation's fields. Complex values show their modulus, and NaN is grey.
    `colors` is ember, sea, ice or signed."""
    plane = plane_of(values)
    ends = [math.nan if end is None else float(end) for end in (low, high)]
    chosen = -1 if colors is None else index_of_choice("colors", colors, COLORS)
    scale = ffi.new("WispColorScale *", [*ends, chosen])
    pixels = np.empty((*plane.shape, 3), np.uint8)
    source, target = ffi.from_buffer("double[]", plane), ffi.from_buffer("unsigned char[]", pixels)
    checked(lib.wisp_colorize, source, plane.size, scale, target)
    zoom = max(USUAL_PIXELS // max(plane.shape), 1)
    return Picture(pixels[::-1].repeat(zoom, 0).repeat(zoom, 1), scale.low, scale.high)


def draw(simulation: CData, view: CData, size: tuple[int, int]) -> Picture:
    width, height = (integer_in_range("a picture's side", n, 1, 16384) for n in size)
    pixels, notes = np.empty((height, width, 3), np.uint8), ffi.new("WispNotes *")
    target = ffi.from_buffer("unsigned char[]", pixels)
    checked(lib.wisp_simulation_draw, simulation, view, width, height, target, notes)
    warn(text(notes.text))
    return Picture(pixels)

"""Loads scenes from files, text and dicts."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any

import numpy as np

from ._arguments import FilePath, c_string
from ._errors import InputError, checked
from ._library import CData, ffi, lib, text

Scene = FilePath | Mapping[str, Any]


@dataclass(frozen=True)
class Grid:
    """A box of cubic cells, in metres. `cells` and `origin` run x, y, z; in 2D, nz is 1."""

    dimensions: int
    cells: tuple[int, ...]
    origin: tuple[float, ...]
    spacing: float

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of a scalar field: (nz, ny, nx)."""
        return self.cells[::-1]


def grid_from_c(grid: CData) -> Grid:
    return Grid(grid.dimensions, tuple(grid.cells), tuple(grid.origin), grid.spacing)


def scenes() -> dict[str, str]:
    """The built-in scenes' YAML, by name."""
    names = takewhile(bool, map(lib.wisp_builtin_name, count()))
    return {text(name): text(lib.wisp_builtin_text(n)) for n, name in enumerate(names)}


def json_default(value: object) -> object:
    """Converts a value that the json module cannot write into one that it can."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"a scene cannot hold {value!r}")


def to_yaml(value: object) -> bytes:
    """Writes JSON, which is also YAML."""
    return json.dumps(value, default=json_default).encode()


def strings_of(changes: Mapping[str, Any]) -> list[dict[str, CData]]:
    """Those of an array of WispSetting, which they must outlive."""
    return [
        {"key": ffi.new("char[]", c_string(key)), "value": ffi.new("char[]", to_yaml(value))}
        for key, value in changes.items()
    ]


def load_scene(scene: Scene, changes: Mapping[str, Any]) -> CData:
    strings = strings_of(changes)
    settings = ffi.new("WispSetting[]", strings), len(strings)
    if isinstance(scene, Mapping):
        source = to_yaml(scene)
    elif isinstance(scene, str) and re.search(r"\n|: |^\s*{", scene) and not os.path.exists(scene):
        # A lone surrogate is let through, so that the library's error gives its line.
        source = scene.encode(errors="surrogatepass")
    else:
        return checked(lib.wisp_scene_load, c_string(scene), *settings)
    return checked(lib.wisp_scene_parse, source, len(source), b"scene", *settings)

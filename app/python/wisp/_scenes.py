"""Scenes from files, text and dicts."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any

import numpy as np

from ._arguments import FilePath, c_string
from ._errors import InputError, checked, text
from ._library import lib
from ._structs import WispGrid, WispSetting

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
        """Of a scalar field: (nz, ny, nx)."""
        return self.cells[::-1]


def grid_of(grid: WispGrid) -> Grid:
    return Grid(grid.dimensions, tuple(grid.cells), tuple(grid.origin), grid.spacing)


def scenes() -> dict[str, str]:
    """The built-in scenes' YAML, by name."""
    names = takewhile(bool, map(lib.wisp_builtin_name, count()))
    return {text(name): text(lib.wisp_builtin_text(n)) for n, name in enumerate(names)}


def plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"a scene cannot hold {value!r}")


def yaml_of(value: object) -> bytes:
    """JSON, which is YAML too."""
    return json.dumps(value, default=plain).encode()


def load_scene(scene: Scene, changes: Mapping[str, Any]) -> int:
    pairs = [WispSetting(c_string(key), yaml_of(value)) for key, value in changes.items()]
    settings = (WispSetting * len(pairs))(*pairs), len(pairs)
    if isinstance(scene, Mapping):
        source = yaml_of(scene)
    elif isinstance(scene, str) and re.search(r"\n|: |^\s*{", scene) and not os.path.exists(scene):
        source = scene.encode(errors="surrogatepass")  # the library names the line of a lone one
    else:
        return int(checked(lib.wisp_scene_load, c_string(scene), *settings))
    return int(checked(lib.wisp_scene_parse, source, len(source), b"scene", *settings))

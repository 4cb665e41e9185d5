"""One frame of a simulation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.floating[Any]]


@dataclass(frozen=True, eq=False)
class Frame:
    """`frame["density"]` is a NumPy array. A frame holds copies of its `fields`, and can
    read any other field until its simulation advances."""

    number: int
    time: float
    fields: dict[str, Field] = field(repr=False)
    _fetch: Callable[[str, "Frame"], Field] = field(repr=False)

    def __getitem__(self, name: str) -> Field:
        if name not in self.fields:
            self.fields[name] = self._fetch(name, self)
        return self.fields[name]

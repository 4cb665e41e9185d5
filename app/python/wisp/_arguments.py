"""Checks arguments on their way to C, so that a bad one is an InputError that names it."""

import operator
import os
from collections.abc import Sequence

from ._errors import InputError

INT_MAX = 2**31 - 1
FilePath = str | os.PathLike[str]


def index_of_choice(name: str, value: object, choices: Sequence[str]) -> int:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


def integer_in_range(name: str, value: int, least: int, most: int = INT_MAX) -> int:
    if not least <= operator.index(value) <= most:
        raise InputError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def c_string(value: FilePath) -> bytes:
    """Encodes a name or a path. C would cut it short at a null character."""
    raw = os.fsencode(value)
    if b"\0" in raw:
        raise InputError(f"{value!r} has a null character")
    return raw

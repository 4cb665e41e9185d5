"""Fits the axes of an expression to the three of a kernel's box."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._library import lib
from .views import Shape

SHORTEST_ROW = 8  # that is worth a loop of its own


class Axis(NamedTuple):
    length: int
    strides: Shape  # in each of the expression's layouts


@dataclass(frozen=True)
class Loops:
    groups: tuple[Sequence[Axis], ...]  # the axes that i, j and k count through, slowest first
    extent: int = lib.WISP_OVER_BOX

    @property
    def lengths(self) -> list[int]:
        return [math.prod(axis.length for axis in group) for group in self.groups]


def merged(axes: Iterable[Axis]) -> list[Axis]:
    """Joins the neighbours that follow one another in every layout."""
    result: list[Axis] = []
    for axis in axes:
        if result and result[-1].strides == tuple(axis.length * s for s in axis.strides):
            result[-1] = Axis(result[-1].length * axis.length, axis.strides)
        elif axis.length != 1:
            result.append(axis)
    return result


def pace(axis: Axis) -> float:
    """The stride in the first layout that is not broadcast along the axis."""
    return next((abs(s) for s in axis.strides if s), math.inf)


def in_memory_order(axes: Iterable[Axis]) -> list[Axis]:
    return merged(sorted(axes, key=pace, reverse=True))


def loops_over(axes: Iterable[Axis]) -> Loops:
    order = in_memory_order(axes)
    if len(order) > 1 and order[-1].length < min(SHORTEST_ROW, order[-2].length):
        order[-2:] = order[-1], order[-2]
    return Loops((order[-1:], order[-2:-1], order[:-2]))


def loops_along(axes: Sequence[Axis], reduced: Sequence[int]) -> Loops:
    """The results come in the order of the other axes."""
    kept = merged(axis for n, axis in enumerate(axes) if n not in reduced)
    if not kept:
        return loops_over(axes[n] for n in reduced)
    lines = in_memory_order(axes[n] for n in reduced)
    if len(lines) == 1 and pace(lines[0]) < pace(kept[-1]) or kept[-1].length < SHORTEST_ROW:
        return Loops((lines, kept[-1:], kept[:-1]), lib.WISP_ALONG_I)
    return Loops((kept[-1:], lines, kept[:-1]), lib.WISP_ALONG_J)

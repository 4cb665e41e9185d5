"""A frame's diagnostics."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from ._errors import checked
from ._library import CData, ffi, lib, text

SIDES = (("left", "right"), ("bottom", "top"), ("back", "front"))
Vector = tuple[float, ...]
Item = TypeVar("Item")


class Named(list[Item]):
    """A list in the scene's order, whose items can also be had by their names."""

    def __init__(self, items: Iterable[Item] = (), names: Sequence[str] = ()) -> None:
        super().__init__(items)
        self.names = tuple(names)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) and key not in self.names:
            raise KeyError(f"{key!r} is not among {list(self.names)}")
        return super().__getitem__(self.names.index(key) if isinstance(key, str) else key)


@dataclass(frozen=True)
class Probe:
    """The values of the fields at one point; of a line, arrays with a row for each point. A named
    scalar is `probe["co2"]`."""

    density: Any
    temperature: Any
    pressure: Any
    velocity: Any
    vorticity: Any
    scalars: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return (vars(self) | self.scalars)[name]


@dataclass(frozen=True)
class Diagnostics:
    """One frame's diagnostics, as a frame file has them. Those from `totals` on are by name, and
    are empty if the scene does not measure them."""

    time: float
    smoke: float
    kinetic_energy: float
    enstrophy: float
    max_speed: float
    steps: int
    divergence: float
    pressure_iterations: float
    heat_flux: dict[str, float]
    forces: Named[Vector]
    probes: Named[Probe]
    divergence_rate: float
    totals: dict[str, float]
    budget: dict[str, dict[str, float]]
    flow: dict[str, float]
    torques: dict[str, Vector]
    heat: dict[str, float]
    bodies: dict[str, dict[str, Vector]]


def value_of(measure: CData) -> Any:
    values = measure.values[0 : measure.components * max(measure.points, 1)]
    if measure.points:
        table = np.array(list(values)).reshape(measure.points, measure.components)
        return table[:, 0] if measure.components == 1 else table
    return values[0] if measure.components == 1 else tuple(values)


def measures_of(simulation: CData) -> dict[str, Any]:
    """As nested dicts, by the parts of their names."""
    count = ffi.new("int *")
    measures = lib.wisp_simulation_measures(simulation, count)
    tree: dict[str, Any] = {}
    for n in range(count[0]):
        *groups, last = text(measures[n].name).split("/")
        branch = tree
        for group in groups:
            branch = branch.setdefault(group, {})
        branch[last] = value_of(measures[n])
    return tree


def probe_of(p: CData, measured: dict[str, Any]) -> Probe:
    point = {name: getattr(p, name) for name in ("density", "temperature", "pressure")}
    point |= {"velocity": tuple(p.velocity), "vorticity": tuple(p.vorticity)}
    values = [measured.pop(name, value) for name, value in point.items()]
    return Probe(values[0], values[1], values[2], values[3], values[4], measured)


def diagnose(simulation: CData) -> Diagnostics:
    d = ffi.new("WispDiagnostics *")
    checked(lib.wisp_simulation_diagnose, simulation, d)
    scene, measured = lib.wisp_simulation_scene(simulation), measures_of(simulation)
    obstacles = [text(lib.wisp_scene_obstacle_name(scene, n)) for n in range(d.obstacle_count)]
    probes = [text(lib.wisp_scene_probe_name(scene, n)) for n in range(d.probe_count)]
    at_probes = measured.get("probes", {})
    flux = {SIDES[axis][end]: d.heat_flux[axis][end] for axis in range(3) for end in range(2)}
    groups = ("totals", "budget", "flow", "torques", "heat", "bodies")
    return Diagnostics(
        d.time,
        d.smoke,
        d.kinetic_energy,
        d.enstrophy,
        d.max_speed,
        int(d.steps),
        d.divergence,
        d.pressure_iterations,
        {side: value for side, value in flux.items() if not math.isnan(value)},
        Named((tuple(d.forces[n]) for n in range(len(obstacles))), obstacles),
        Named((probe_of(d.probes[n], at_probes.get(p, {})) for n, p in enumerate(probes)), probes),
        lib.wisp_simulation_divergence_rate(simulation),
        *(measured.get(group, {}) for group in groups),
    )

"""A frame's diagnostics."""

import math
from dataclasses import dataclass

from ._errors import checked
from ._library import CData, ffi, lib

SIDES = (("left", "right"), ("bottom", "top"), ("back", "front"))
Vector = tuple[float, ...]


@dataclass(frozen=True)
class Probe:
    """The values of the fields at one point."""

    density: float
    temperature: float
    pressure: float
    velocity: Vector
    vorticity: Vector


@dataclass(frozen=True)
class Diagnostics:
    """One frame's diagnostics, as a frame file has them. Forces and probes are in the order of
    the scene's obstacles and probes."""

    time: float
    smoke: float
    kinetic_energy: float
    enstrophy: float
    max_speed: float
    steps: int
    divergence: float
    pressure_iterations: float
    heat_flux: dict[str, float]
    forces: list[Vector]
    probes: list[Probe]
    divergence_rate: float


def diagnose(simulation: CData) -> Diagnostics:
    d = ffi.new("WispDiagnostics *")
    checked(lib.wisp_simulation_diagnose, simulation, d)
    flux = {SIDES[axis][end]: d.heat_flux[axis][end] for axis in range(3) for end in range(2)}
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
        [tuple(force) for force in d.forces[0 : d.obstacle_count]],
        [
            Probe(p.density, p.temperature, p.pressure, tuple(p.velocity), tuple(p.vorticity))
            for p in d.probes[0 : d.probe_count]
        ],
        lib.wisp_simulation_divergence_rate(simulation),
    )

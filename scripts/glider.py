"""Writes scenes/glider.obj: a swept-wing glider that flies toward -x, with y up.

Each part is a closed loft, and they overlap: wisp takes their union.
"""

from collections.abc import Iterator
from math import cos, pi, radians, sin, sqrt
from pathlib import Path

Point = tuple[float, float, float]
Ring = list[Point]

PITCH = radians(14)  # nose up: the wings' angle of attack
AROUND = [2 * pi * i / 14 for i in range(14)]


def fuselage() -> list[Ring]:
    """A teardrop from x = -0.5 to 0.5, with a hump for the canopy."""
    rings = []
    for i in range(17):
        s = (1 - cos(pi * (i + 0.25) / 16.5)) / 2
        radius = 0.2 * sqrt(s) * (1 - s) ** 1.3 + 0.022 * s * sqrt(1 - s**8)
        hump = 0.035 * max(0, 1 - ((s - 0.25) / 0.17) ** 2)
        top = [radius * cos(a) + hump * max(0, cos(a)) ** 2 + 0.03 * s * s for a in AROUND]
        rings.append([(s - 0.5, y, radius * sin(a)) for y, a in zip(top, AROUND, strict=True)])
    return rings


def section(nose: Point, chord: float, thickness: float, camber: float) -> Ring:
    """An aerofoil in a plane of constant z, with a round nose and a sharp tail."""
    ring = []
    for a in AROUND:
        s = (1 + cos(a)) / 2
        y = 0.77 * thickness * sin(a) * sqrt(1 - 0.9 * s) + 4 * camber * s * (1 - s)
        ring.append((nose[0] + chord * s, nose[1] + chord * y, nose[2]))
    return ring


def wing(x: float, y: float, span: float, chord: float, stations: list[float]) -> list[Ring]:
    """Swept and tapered, rising toward the tips. Stations run from -1 to 1 along the span."""
    rings = []
    for t in stations:
        out = abs(t)
        nose = (x + 0.42 * span * out + 0.04 * span * out**8, y + 0.1 * span * t * t, span * t)
        rings.append(section(nose, chord * (1 - 0.52 * out - 0.14 * out**8), 0.12, 0.03))
    return rings


def fin() -> list[Ring]:
    sections = [section((0.27 + 0.7 * h, 0, h), 0.19 - 0.45 * h, 0.12, 0) for h in (0.02, 0.2)]
    return [[(x, z, -y) for x, y, z in ring] for ring in sections]


def loft(rings: list[Ring], first: int) -> Iterator[list[int]]:
    """Faces that join the rings and close both ends, with vertices numbered from `first`."""
    n = len(AROUND)
    starts = range(first, first + n * len(rings), n)
    yield [starts[0] + i for i in reversed(range(n))]
    for start in starts[:-1]:
        for i in range(n):
            here, beside = start + i, start + (i + 1) % n
            yield [here, beside, beside + n, here + n]
    yield [starts[-1] + i for i in range(n)]


def lines() -> Iterator[str]:
    parts = {
        "fuselage": fuselage(),
        "wing": wing(
            -0.24, 0, 0.6, 0.36, [-1, -0.93, -0.8, -0.55, -0.3, 0, 0.3, 0.55, 0.8, 0.93, 1]
        ),
        "fin": fin(),
        "tailplane": wing(0.39, 0.195, 0.17, 0.125, [-1, -0.8, 0, 0.8, 1]),
    }
    yield "# A glider that flies toward -x, with y up. Made by scripts/glider.py."
    first = 1
    for name, rings in parts.items():
        yield f"o {name}"
        for x, y, z in (point for ring in rings for point in ring):
            pitched = (x * cos(PITCH) + y * sin(PITCH), y * cos(PITCH) - x * sin(PITCH), z)
            yield "v " + " ".join(f"{round(value, 4) + 0:g}" for value in pitched)
        yield from ("f " + " ".join(map(str, face)) for face in loft(rings, first))
        first += len(rings) * len(AROUND)


if __name__ == "__main__":
    path = Path(__file__).resolve().parents[1] / "scenes/glider.obj"
    path.write_text("".join(f"{line}\n" for line in lines()))

"""Times the reading of a mesh and the baking of its signed distance field, on one core.

Needs wisp built with its tests. Prints a Markdown table.
"""

import argparse
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from math import cos, isqrt, pi, sin
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Point = tuple[float, float, float]
Surface = Callable[[float, float], Point]  # of two angles, within the box from -1 to 1


def ball(u: float, v: float, shift: float = 0, size: float = 0.9) -> Point:
    r = size * (1 + 0.1 * sin(7 * u) * sin(4 * v))
    return (shift + r * cos(u) * sin(v / 2), r * sin(u) * sin(v / 2), -r * cos(v / 2))


SHAPES: dict[str, list[Surface]] = {
    "a bumpy ball": [ball],
    "two that overlap": [lambda u, v: ball(u, v, -0.3, 0.65), lambda u, v: ball(v, u, 0.3, 0.65)],
    "an open sheet": [lambda u, v: (u / pi - 1, v / pi - 1, 0.5 * sin(u) * cos(v))],
}


def stl_records(surface: Surface, n: int) -> Iterator[bytes]:
    for i in range(n):
        for j in range(n):
            corners = ((i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1))
            a, b, c, d = (surface(2 * pi * u / n, 2 * pi * v / n) for u, v in corners)
            yield struct.pack("<12x9f2x", *a, *b, *c)
            yield struct.pack("<12x9f2x", *a, *c, *d)


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sampler", default=str(ROOT / "build/tests/sample_mesh"))
    parser.add_argument("--triangles", type=int, default=100_000)
    parser.add_argument("--nodes", type=int, default=128, help="along each side")
    parser.add_argument("--rounds", type=int, default=3, help="the fastest one counts")
    args = parser.parse_args()
    lattice = [*[args.nodes] * 3, -1, -1, -1, 2 / (args.nodes - 1), 4]
    print("| mesh | triangles | seconds |\n|---|---|---|")
    for name, surfaces in SHAPES.items():
        n = isqrt(args.triangles // (2 * len(surfaces))) + 1
        triangles = [record for surface in surfaces for record in stl_records(surface, n)]
        with tempfile.NamedTemporaryFile(suffix=".stl") as file:
            file.write(struct.pack("<80xI", len(triangles)) + b"".join(triangles))
            file.flush()
            command = [args.sampler, file.name, *map(str, lattice)]
            best = min(seconds(command) for _ in range(args.rounds))
        print(f"| {name} | {len(triangles):,} | {best:.2f} |", flush=True)


if __name__ == "__main__":
    main()

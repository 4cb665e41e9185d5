"""A source delivers its rate times its true size, wherever it lies on the grid."""

import numpy as np
import pytest
from runs import Run

R = 0.011  # a third of a cell
SHAPES = {
    "disc": (2, "sphere: {center: [0.5, 0.5], radius: R}", np.pi * R**2),
    "slot": (2, "box: {min: [0.3, 0.5], max: [0.7, 0.5 + R]}", 0.4 * R),
    "slanted slot": (
        2,
        "box: {min: [0.3, 0.5], max: [0.7, 0.5 + R]}, rotate: {degrees: 25}",
        0.4 * R,
    ),
    "ring": (2, "sphere: {center: [0.5, 0.5], radius: 0.2}, hollow: R", np.pi * R * (0.4 - R)),
    "formula": (2, "sdf: 'hypot(x - 0.5, y - 0.5) - R'", np.pi * R**2),
    "across a side": (2, "sphere: {center: [0, 0.99], radius: 0.1}", np.pi * 0.1**2),
    "ball": (3, "sphere: {center: [0.5, 0.5, 0.5], radius: R}", 4 / 3 * np.pi * R**3),
    "wire": (
        3,
        "cylinder: {from: [0.4, 0.4, 0.5], to: [0.7, 0.8, 0.5], radius: R}",
        np.pi * R**2 / 2,
    ),
    "mesh": (3, "mesh: {file: corner.obj, center: [0.5, 0.5, 0.5], fit: 6*R}", (6 * R) ** 3 / 6),
}
CORNER = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


@pytest.mark.parametrize("shift", [0, 0.009, 0.0156])
@pytest.mark.parametrize("name", SHAPES)
def test_an_emitter(wisp, name, shift):
    dimensions, shape, size = SHAPES[name]
    wisp.write("corner.obj", CORNER)
    run = Run(
        wisp,
        f"""
        domain: {{size: {[1] * dimensions}, resolution: 32, boundary: periodic}}
        time: {{fps: 2, frames: 1}}
        emitters: [{{{shape.replace("R", str(R))}, offset: {[shift] * dimensions}, rate: 2}}]""",
    )
    assert run["smoke"][-1] == pytest.approx(size, rel=0.02)


@pytest.mark.parametrize("middle", [0.5, 0.509, 0.5156])
@pytest.mark.parametrize("z", [False, True])
def test_a_vent(wisp, middle, z):
    vent = f"hypot(y - {middle}, z - 0.25) < {2 * R}" if z else f"abs(y - {middle}) < {R}"
    run = Run(
        wisp,
        f"""
        domain:
          size: [0.5, 1{", 0.5" * z}]
          resolution: 32
          boundary:
            left: {{type: inflow, velocity: ["{vent}", 0{", 0" * z}], density: "{vent}"}}
            right: open
        time: {{fps: 10, frames: 1}}""",
    )
    assert run["smoke"][-1] == pytest.approx(0.1 * (4 * np.pi * R**2 if z else 2 * R), rel=0.02)


def test_a_fast_emitter_leaves_an_even_trail(on_each_engine):
    run = Run(
        on_each_engine,
        """
        domain: {size: [2, 0.5], resolution: 64}
        time: {fps: 10, frames: 4}
        emitters: [{sphere: {center: [0.2, 0.25], radius: 0.0625}, offset: [4*t, 0], rate: 1}]""",
    )
    columns = run.density[-1, 0, :, 10:54].sum(axis=0) * run.h
    np.testing.assert_allclose(columns, np.pi * 0.0625**2 / 4, rtol=0.02)


def test_a_room_holds_all_that_a_source_on_its_floor_released(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [4, 3], resolution: 32}
        time: {fps: 5, frames: 40}
        fluid: {buoyancy: {density: 1}}
        emitters: [{box: {min: [1, 0], max: [1.3, 0.2]}, rate: 1}]""",
    )
    np.testing.assert_allclose(run["smoke"], 0.3 * 0.2 * run["time"], rtol=1e-5)

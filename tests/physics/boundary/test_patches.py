"""Vents, doors and heaters, whose edges lie anywhere in a cell."""

import numpy as np
import pytest
from runs import BOTH_KINDS, Run

ROOM = """
domain:
  resolution: {}
  boundary:
    all: wall
    left:
      type: wall
      patches:
        - {{name: supply, min: [0, 0.61, 0.23], max: [0, 0.78, 0.56], type: inflow,
           velocity: [0.5, 0, 0], co2: 900}}
        - {{name: slit, min: [0, 0.3, 0.1], max: [0, 0.31, 0.9], type: inflow, velocity: [t, 0, 0]}}
    right:
      type: wall
      patches: [{{name: door, min: [1, 0, 0.33], max: [1, 0.47, 0.64], type: open}}]
    bottom:
      type: wall
      patches: [{{name: heater, min: [0.12, 0, 0.2], max: [0.45, 0, 0.41], heat_flux: 2}}]
time: {{fps: 4, end: 1}}
fluid: {{ambient: {{temperature: 293}}, diffusivity: {{temperature: 0.01}}}}
scalars: {{co2: {{ambient: 400}}}}"""


def check_room(run):
    t, supply = run["time"], 0.5 * 0.17 * 0.33
    np.testing.assert_allclose(run["flow/supply"], supply, 1e-5)
    np.testing.assert_allclose(run["flow/slit"], 0.008 * t, 1e-4)
    np.testing.assert_allclose(run["flow/door"], -supply - 0.008 * t, 5e-3)
    np.testing.assert_allclose(run.budget("co2")["supply"], 900 * supply * t, 1e-4)
    np.testing.assert_allclose(run.budget("temperature")["heater"], 2 * 0.33 * 0.21 * t, 1e-5)
    assert 400 <= run.co2.min() < run.co2.max() <= 900 + 500 * 1e-3  # solver.tolerance


@BOTH_KINDS
@pytest.mark.parametrize("resolution", [5, 16])
def test_a_patch_has_its_exact_area(wisp, resolution, method):
    check_room(Run(wisp, ROOM.format(resolution), method=method, scalars=["co2"]))


def test_patches_on_each_engine(on_each_engine):
    check_room(Run(on_each_engine, ROOM.format(7), scalars=["co2"]))


def test_no_fluid_crosses_the_wall_beside_a_door(wisp):
    """A cell's velocity is the mean of its faces', so the far face's follows from the near ones."""
    run = Run(wisp, ROOM.format(16), "--precision=f64")
    u, face = run.velocity[-1, ..., 0], 0
    for i in range(16):
        face = 2 * u[..., i] - face
    y, z = run.y[..., 0], run.z[..., 0]
    is_wall = ((y > 0.85) | (z < 0.06) | (z > 0.94)) & (y > 0.5)
    assert abs(face[is_wall]).max() < 1e-12
    assert face[(y < 0.25) & (abs(z - 0.5) < 0.1)].min() > 0.1


def test_a_patch_that_covers_its_side_is_that_side(wisp):
    scene = """
        domain: {{size: [1, 1], resolution: 16, boundary: {{all: wall, left: {}, right: {}}}}}
        time: {{fps: 5, frames: 3}}
        fluid: {{viscosity: 0.01, diffusivity: {{temperature: 0.01}}}}"""
    inflow = "type: inflow, velocity: [y*(1 - y), 0], temperature: y"
    whole = "{{type: wall, patches: [{{min: [{0}, 0], max: [{0}, 1], {1}}}]}}"
    flags = "--precision=f64", "--set=solver.tolerance=1e-10"
    sides = Run(wisp, scene.format(f"{{{inflow}}}", "open"), *flags)
    patches = Run(
        wisp, scene.format(whole.format(0, inflow), whole.format(1, "type: open")), *flags
    )
    np.testing.assert_allclose(patches.velocity, sides.velocity, 0, 1e-7)
    np.testing.assert_allclose(patches.temperature, sides.temperature, 0, 1e-7)


def test_heat_crosses_a_slab_from_a_flux_to_a_fixed_temperature(wisp):
    run = Run(
        wisp,
        """
        domain:
          size: [1, 0.25]
          resolution: 16
          boundary: {left: {type: wall, heat_flux: 3}, right: {type: wall, temperature: 293}}
        time: {fps: 5, end: 6}
        fluid: {diffusivity: {temperature: 1}, ambient: {temperature: 293}}""",
    )
    np.testing.assert_allclose(run.temperature[-1], 293 + 3 * (1 - run.x), 0, 1e-3)
    np.testing.assert_allclose(np.diff(run.budget("temperature")["right"])[-1], -0.75 / 5, 1e-3)

"""The subgrid viscosity and the wall law."""

import numpy as np
import pytest
from runs import Run
from scipy.optimize import brentq

STREAM = """
domain:
  size: [0.5, 1, 0.5]
  resolution: 8
  boundary: {{all: periodic, top: slip, bottom: {}}}
time: {{fps: 100, frames: 1}}
initial: {{velocity: [10, 0, 0]}}
fluid: {{viscosity: 1e-6, turbulence: vreman}}
obstacles: {}"""


def log_law(height, roughness):
    """The stress under 10 m/s, by the laws of a smooth and of a fully rough wall."""
    if roughness:
        return (10 / (np.log(height / roughness) / 0.41 + 8.5)) ** 2
    return brentq(lambda u: u * (np.log(height * u / 1e-6) / 0.41 + 5.2) - 10, 0.01, 5) ** 2


@pytest.mark.parametrize("roughness", [0, 0.003])
def test_a_side_has_the_friction_of_the_log_law(on_each_engine, roughness):
    run = Run(on_each_engine, STREAM.format(f"{{type: wall, roughness: {roughness}}}", []))
    loss = (10 - run.velocity[1, ..., 0].mean()) * 100
    assert loss == pytest.approx(log_law(3 / 16, roughness), rel=0.03)


@pytest.mark.parametrize("roughness", [0, 0.003])
@pytest.mark.parametrize("top", [0.25, 0.28, 0.34])
def test_an_obstacle_has_it_wherever_its_surface_cuts_the_cells(wisp, top, roughness):
    """The law reads the second centre above the surface."""
    floor = f"[{{name: o, sdf: y - {top}, roughness: {roughness}}}]"
    run = Run(wisp, STREAM.format("slip", floor))
    height = np.unique(run.y[run.y > top])[1] - top
    assert run["forces/o"][1, 0] / 0.25 == pytest.approx(log_law(height, roughness), rel=0.03)


def test_a_laminar_shear_gets_no_eddy_viscosity(wisp):
    scene = """
        domain: {{resolution: 16, boundary: periodic}}
        time: {{fps: 5, frames: 2}}
        initial: {{velocity: [sin(2*pi*y), 0, 0], density: y}}
        fluid: {{viscosity: 1e-3, turbulence: {}}}"""
    plain, modelled = (Run(wisp, scene.format(model)) for model in ("none", "vreman"))
    np.testing.assert_allclose(modelled.velocity, plain.velocity, 0, 1e-5)
    np.testing.assert_allclose(modelled.density, plain.density, 0, 1e-5)


def test_a_vortex_loses_the_energy_that_vreman_s_formula_gives(wisp):
    scene = """
        domain: {size: [2*pi, 2*pi], resolution: 32, boundary: periodic}
        time: {fps: 50, frames: 1}
        initial: {velocity: [sin(x)*cos(y), -cos(x)*sin(y)]}"""
    plain, run = (
        Run(
            wisp, scene, "--precision=f64", f"--set=fluid.turbulence={model}", method="conservative"
        )
        for model in ("none", "vreman")
    )
    x, y = np.meshgrid(*[(np.arange(400) + 0.3) * 2 * np.pi / 400] * 2)
    a, b = np.cos(x) * np.cos(y), np.sin(x) * np.sin(y)
    viscosity = 0.1 * run.h**2 * abs(b**2 - a**2) / np.sqrt(2 * (a**2 + b**2))
    loss = (plain["kinetic_energy"][1] - run["kinetic_energy"][1]) * 50
    assert loss == pytest.approx((viscosity * 4 * a**2).mean(), rel=0.05)


@pytest.mark.parametrize("obstacles", [[], "[{sdf: y - 0.125, roughness: 0.01}]"])
def test_friction_only_slows_a_shear_that_has_no_eddies(wisp, obstacles):
    scene = STREAM.format("{type: wall, roughness: 0.01}", obstacles)
    run = Run(wisp, scene, "--set=time.fps=2", "--frames=12")
    assert run.velocity[..., 0].min() > -1e-3
    assert (np.diff(run["kinetic_energy"]) < 0).all()

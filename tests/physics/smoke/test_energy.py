"""With nothing to drive it, a flow can only lose energy, however it is stepped."""

import numpy as np
import pytest
from runs import METHODS, Run

EDDIES = {
    2: "[sin(2*pi*y)*cos(4*pi*x + 1), cos(2*pi*x) + .3*sin(6*pi*x*y)]",
    3: "[sin(2*pi*y)*cos(4*pi*z + 1), cos(2*pi*z) + .3*sin(6*pi*x*y), sin(4*pi*x + y)]",
}


@METHODS
@pytest.mark.parametrize("cfl", [0.05, 0.3, 1, "auto"])
@pytest.mark.parametrize(("dimensions", "boundary"), [(3, "periodic"), (3, "slip"), (2, "slip")])
def test_inviscid_turbulence_gains_no_energy(wisp, dimensions, boundary, cfl, method):
    run = Run(
        wisp,
        f"""
        domain: {{size: {[1] * dimensions}, resolution: 16, boundary: {boundary}}}
        time: {{fps: 1, frames: 5, cfl: {cfl}}}
        initial: {{velocity: {EDDIES[dimensions]}}}""",
        method=method,
    )
    assert np.diff(run["kinetic_energy"]).max() < 0


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_default_step_of_the_flux_form_is_stable_at_cut_faces(wisp, dimensions):
    """A stream along a diagonal has the largest sum of speeds for its length."""
    run = Run(
        wisp,
        f"""
        domain: {{size: {[1] * dimensions}, resolution: 24, boundary: periodic}}
        time: {{fps: 1, frames: 6}}
        initial: {{velocity: {[1] * dimensions}}}
        obstacles: [{{sphere: {{center: {[0.47] * dimensions}, radius: 0.21}}}}]""",
        method="conservative",
    )
    assert np.diff(run["kinetic_energy"]).max() < 0


@pytest.mark.parametrize(("velocity", "steps"), [([1, 0, 0], 10), ([1, -1, 0], 20), ([1] * 3, 30)])
def test_the_flux_form_crosses_1_6_cells_a_step_summed_over_the_axes(wisp, velocity, steps):
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1, 1], resolution: 15, boundary: periodic}}
        time: {{fps: 0.95, frames: 1}}
        initial: {{velocity: {velocity}}}""",
        method="conservative",
    )
    assert run["steps"][1] == steps

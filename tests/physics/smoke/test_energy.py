"""With nothing to drive it, a flow can only lose energy, however it is stepped."""

import numpy as np
import pytest
from runs import METHODS, Run

EDDIES = {
    2: "[sin(2*pi*y)*cos(4*pi*x + 1), cos(2*pi*x) + .3*sin(6*pi*x*y)]",
    3: "[sin(2*pi*y)*cos(4*pi*z + 1), cos(2*pi*z) + .3*sin(6*pi*x*y), sin(4*pi*x + y)]",
}


@METHODS
@pytest.mark.parametrize("cfl", [0.05, 0.3, 1])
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

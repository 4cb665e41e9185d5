"""The values of a scene's formulas, as sample_scene gives them."""

import subprocess

import numpy as np
from conftest import BUILD


def sample(wisp, text, points):
    """For each (x, y, z, t): density, temperature, velocity and force, in 8 columns."""
    out = subprocess.check_output(
        [BUILD / "tests/sample_scene", wisp.write("sampled.yaml", text)],
        input=" ".join(repr(float(x)) for x in np.ravel(points)),
        cwd=wisp.folder,
        env=wisp.env,
        text=True,
    )
    return np.array([line.split() for line in out.splitlines()], float)

"""The benchmark plume against Mantaflow, which ends with 0.0284 of smoke at a height of 0.674.

Its steps are of first order and do not conserve smoke, so that is only a rough guide."""

import h5py
import numpy as np
import pytest
from conftest import ROOT, SANITIZED

PLUME = ROOT / "bench/benchmark-plume.yaml"

pytestmark = pytest.mark.skipif(SANITIZED, reason="too long a run under the sanitizers")


@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_it_ends_where_mantaflow_does(wisp, precision):
    wisp("run", PLUME, "-o", "out.h5", "--set=output.every=120", "--precision", precision)
    with h5py.File(wisp.folder / "out.h5") as file:
        by_height = file["VTKHDF/CellData/density"][-1].sum(axis=(0, 2), dtype=float)
        divergence = file["diagnostics/divergence"][1:]
    assert 1e-5 < divergence.min() <= divergence.max() <= 1e-3
    assert by_height.sum() / 64**3 == pytest.approx(0.0284, rel=0.1)
    heights = (np.arange(64) + 0.5) / 64
    assert by_height @ heights / by_height.sum() == pytest.approx(0.674, rel=0.1)


@pytest.mark.parametrize("resolution", [32, 63, 66, 128])
def test_its_iterations_and_memory_keep_to_their_budgets(wisp, resolution):
    run = wisp.json("run", PLUME, "--resolution", resolution)
    assert 1 <= run["pressure_iterations"] <= 3.3
    assert resolution < 128 or run["peak_memory_bytes"] <= 64 * resolution**3

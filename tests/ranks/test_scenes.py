"""Every scene in scenes/ gives on several ranks the answer of one. A new feature of the smoke joins
one of them, or gets its own."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import FULL, SANITIZED
from support.ranks import NEEDS_MPI, on_ranks

pytestmark = NEEDS_MPI

SCENES = sorted((Path(__file__).parent / "scenes").glob("*.yaml"))
RANKS = [3] if SANITIZED else [2, 3, 4, 8, *[5, 6, 7, 12] * FULL]
FIELDS = "density,temperature,velocity,pressure,vorticity,solid"
UNBALANCED = {"sealed": 4}  # exit statuses


def run(wisp, scene, precision="f64", tolerance=1e-13):
    """All the numbers in the frame file, by name."""
    fields = FIELDS + ",particles" * ("particles:" in scene.read_text())
    flags = [f"--precision={precision}", f"--set=solver.tolerance={tolerance}", f"--fields={fields}"]
    wisp("run", scene, *flags, "-o", "out.h5", "--overwrite", status=UNBALANCED.get(scene.stem, 0))
    found = {}

    def keep(name, item):
        if isinstance(item, h5py.Dataset) and item.dtype.kind in "fi":
            found[name] = item[()].astype(float)

    with h5py.File(wisp.folder / "out.h5") as frames:
        frames.visititems(keep)
    return found


def differences(one, many):
    """Of each dataset, over its greatest value or 1. The rest are a solve's own rounding."""
    assert one.keys() == many.keys()
    worst = {}
    for name, wanted in one.items():
        if name.endswith(("divergence", "divergence_rate", "pressure_iterations")):
            continue
        np.testing.assert_array_equal(np.isnan(many[name]), np.isnan(wanted), name)
        error = np.nan_to_num(abs(many[name] - wanted)).max(initial=0)
        worst[name] = error / np.nan_to_num(abs(wanted)).max(initial=1)
    return worst


def assert_same(one, many, error):
    assert {name: d for name, d in differences(one, many).items() if d > error} == {}
    iterations = "diagnostics/pressure_iterations"
    assert many[iterations].mean() <= one[iterations].mean() + 0.5


@pytest.mark.parametrize("scene", SCENES, ids=lambda path: path.stem)
def test_ranks_give_the_answer_of_one(wisp, scene):
    wisp.flags = ["--engine=cpu"]
    one = run(wisp, scene)
    assert abs(one["VTKHDF/CellData/velocity"][-1]).max() > 0.1
    for ranks in RANKS:
        assert_same(one, run(on_ranks(wisp, ranks), scene), 1e-10)


@pytest.mark.skipif(SANITIZED, reason="the sanitizers run a sample of the cases")
@pytest.mark.parametrize("scene", SCENES, ids=lambda path: path.stem)
def test_every_engine_does_so_in_single_precision(on_each_engine, scene):
    if "--engine=opencl" in on_each_engine.flags and not FULL and scene.stem != "long-steps":
        pytest.skip("PoCL is slow to compile; --full runs every scene")
    one, many = (run(w, scene, "f32", 1e-6) for w in (on_each_engine, on_ranks(on_each_engine, 4)))
    assert_same(one, many, 1e-3)


@pytest.mark.skipif(SANITIZED, reason="the grid is too large for the sanitizers")
def test_a_grid_with_several_distributed_levels_and_chained_sweeps(wisp):
    wisp.flags = ["--engine=cpu", "--threads=2"]
    scene = wisp.folder / wisp.write(
        "large.yaml",
        """
domain: {size: [0.6, 0.6, 1], resolution: 100, boundary: {top: open}}
time: {fps: 100, frames: 1}
initial: {velocity: ["sin(9*y + 7*z)", "cos(11*x*z)", "sin(8*x + 5*z)"]}
""",
    )
    one = run(wisp, scene)
    for ranks in (2, 3):
        assert_same(one, run(on_ranks(wisp, ranks), scene), 1e-10)

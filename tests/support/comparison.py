"""Runs the scenes of tests/ranks/scenes, and compares all that two runs have stored."""

import h5py
import numpy as np
from conftest import ROOT

SCENES = {path.stem: path for path in sorted((ROOT / "tests/ranks/scenes").glob("*.yaml"))}
FIELDS = "density,temperature,velocity,pressure,vorticity,solid"
UNBALANCED = {"sealed": 4}  # exit statuses


def run_scene(wisp, scene, precision="f64", tolerance=1e-13, more=("--overwrite",)):
    """All the numbers in the frame file, by name."""
    fields = FIELDS + ",particles" * ("particles:" in scene.read_text())
    flags = [
        f"--precision={precision}",
        f"--set=solver.tolerance={tolerance}",
        f"--fields={fields}",
    ]
    wisp("run", scene, *flags, "-o", "out.h5", *more, status=UNBALANCED.get(scene.stem, 0))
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

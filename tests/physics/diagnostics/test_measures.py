"""Statistics, lines, torques and the run's summary."""

import numpy as np
import pytest
from runs import Run

SWING = """
domain: {size: [1, 1], resolution: 8, boundary: periodic}
time: {fps: 40, end: 2.5}
initial: {velocity: [0.3, 0]}
fluid: {force: [2*pi*cos(2*pi*t), 0]}
scalars: {dye: {ambient: 1000, initial: 1001, decay: 1}}
output: {every: 1000, statistics: {fields: [velocity, dye], from: 0.5}}"""


def test_the_mean_and_the_rms_of_a_sine_and_of_a_decay(on_each_engine):
    found = Run(on_each_engine, SWING).statistics
    np.testing.assert_allclose(found["mean/velocity"] - [0.3, 0, 0], 0, 0, 1e-4)
    np.testing.assert_allclose(found["rms/velocity"] - [0.5**0.5, 0, 0], 0, 0, 2e-3)
    mean, square = (np.exp(-0.5) - np.exp(-2.5)) / 2, (np.exp(-1) - np.exp(-5)) / 4
    np.testing.assert_allclose(found["mean/dye"], 1000 + mean, 0, 1e-4)
    np.testing.assert_allclose(found["rms/dye"], np.sqrt(square - mean**2), 1e-3)


def test_a_line_reads_a_ramp(wisp):
    run = Run(
        wisp,
        """
        domain: {resolution: 10}
        time: {frames: 1}
        scalars: {dye: {initial: x + 2*y - z}}
        probes:
          - {name: a, from: [0.1, 0.2, 0.9], to: [0.9, 0.7, 0.1], count: 7}
          - {name: b, from: [0.05, 0.5, 0.5], to: [0.95, 0.5, 0.5]}""",
    )
    np.testing.assert_allclose(run["probes/a/dye"], [np.linspace(-0.4, 2.2, 7)] * 2, 0, 1e-6)
    np.testing.assert_allclose(run["probes/b/dye"][0], np.linspace(0.55, 1.45, 10), 0, 1e-6)
    assert run["probes/a/velocity"].shape == (2, 7, 3)


def test_a_torque_is_that_of_the_force_about_the_pivot(wisp):
    """Only the pressure acts on the disc, and so through its centre."""
    run = Run(
        wisp,
        """
        domain: {size: [1, 1], resolution: 48}
        time: {frames: 1}
        fluid: {force: [0, -2]}
        obstacles:
          - {name: o, sphere: {center: [0.6, 0.5], radius: 0.2},
             rotate: {degrees: 0, about: [0.3, 0.4]}}
        """,
    )
    np.testing.assert_allclose(run["torques/o"][-1], [0, 0, 0.3 * 2 * np.pi * 0.04], 0.01)


def test_the_summary_has_what_the_scene_measures(wisp):
    words = "run", "room", "--resolution=16", "--frames=2"
    said = {line.split()[0]: line.split()[1:] for line in wisp(*words).stdout.splitlines()}
    assert said["flow/supply"] == ["0.12", "m^3/s"]
    assert said["budget/co2/emitters"] == ["20", "ppm", "m^3"]
    assert {"heat/person", "forces/person", "probes/outlet/co2"} <= set(said)
    measures = wisp.json(*words)["measures"]
    assert measures["flow/supply"] == pytest.approx(0.12)
    assert len(measures["probes/mast/co2"]) == 11


def test_a_scene_that_measures_nothing_keeps_no_budgets(wisp):
    run = Run(wisp, "domain: {resolution: 4}\ntime: {frames: 1}")
    assert not [name for name in run.series if "/" in name]

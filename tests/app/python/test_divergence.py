"""The divergence diagnostics, against a plain loop over the faces that a checkpoint holds."""

import h5py
import numpy as np
import pytest
from package import wisp

PLUME = {
    "domain": {"size": [1, 1, 0.5], "resolution": 16},
    "time": {"fps": 10, "steps_per_frame": 1},
    "fluid": {"buoyancy": {"density": 5}},
    "emitters": [{"sphere": {"center": [0.5, 0.3, 0.25], "radius": 0.2}, "density": 1}],
}
JET = {
    "model": "schroedinger",
    "domain": {"size": [4, 2, 2], "resolution": 16},
    "emitters": [{"sphere": {"center": [1, 1, 1], "radius": 0.5}, "velocity": [0.5, 0, 0]}],
}


def stored_divergence(path, spacing):
    with h5py.File(path.with_suffix(".checkpoint.h5")) as state:
        faces = [state[f"flow/velocity/{name}"][...].astype(float) for name in "zyx"]
    outflow = sum(np.roll(u, -1, axis) - u for axis, u in enumerate(faces))
    return outflow[2:-2, 2:-2, 2:-2] / spacing


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize(("scene", "error"), [(PLUME, 0.01), (JET, 0.5)], ids=["smoke", "wave"])
def test_the_rate_is_that_of_the_worst_cell_also_after_a_resume(tmp_path, scene, error, precision):
    """The Schrödinger model's divergence is only rounding, which depends on the order of a sum."""
    options = {"engine": "cpu", "precision": precision, "output": tmp_path / "out.h5"}
    with wisp.Simulation(scene, **options) as sim:
        sim.run(4)
        reported = sim.diagnostics()
    spacing = scene["domain"]["size"][0] / 16
    wanted = abs(stored_divergence(options["output"], spacing)).max()
    assert reported.divergence_rate == pytest.approx(wanted, rel=error, abs=0)
    assert 1e-18 < reported.divergence < 1e-3
    with wisp.Simulation(scene, **options, resume=True) as sim:
        assert sim.diagnostics() == reported


@pytest.mark.parametrize("tolerance", [1e-1, 1e-3, 1e-30])
@pytest.mark.parametrize(("stream", "wave"), [(100, 1e-4), (1, 1e-4), (0, 1), (0, 1e-25)])
def test_the_ratio_is_the_share_that_is_left(tmp_path, stream, wave, tolerance):
    """The wave is all divergence. On a fast stream it is too near rounding to be removed."""
    scene = {
        "domain": {"size": [1, 1, 1], "resolution": 16, "boundary": "periodic"},
        "initial": {"velocity": [f"{stream} + {wave}*sin(2*pi*x)", 0, 0]},
        "solver": {"tolerance": tolerance},
    }
    with wisp.Simulation(scene, engine="cpu", output=tmp_path / "out.h5") as sim:
        reported = sim.diagnostics().divergence
    given = np.float32(stream + wave * np.sin(2 * np.pi * np.arange(17) / 16)).astype(float)
    before = np.linalg.norm(np.diff(given) * 16) * 16
    after = np.linalg.norm(stored_divergence(tmp_path / "out.h5", 1 / 16))
    assert reported == pytest.approx(after / before, rel=0.01, abs=0)


def test_a_frame_reports_the_worst_of_its_steps():
    with wisp.Simulation(PLUME, engine="cpu", set={"time.fps": 32}) as sim:
        steps = [sim.diagnostics().divergence for _ in sim.frames(12)]
    split = {"time.fps": 8, "time.steps_per_frame": 4}
    with wisp.Simulation(PLUME, engine="cpu", set=split) as sim:
        frames = [sim.diagnostics().divergence for _ in sim.frames(3)]
    assert frames == [max(steps[n : n + 4]) for n in (0, 4, 8)]
    assert frames != steps[3::4]


def test_reading_the_pressure_and_the_diagnostics_changes_no_bit():
    ball = {"sphere": {"center": [0.4, 0.7, 0.25], "radius": 0.15}, "offset": ["t/4", 0, 0]}
    scene = PLUME | {"obstacles": [ball], "fluid": {"viscosity": 0.01}}
    with wisp.Simulation(scene, engine="cpu") as read, wisp.Simulation(scene, engine="cpu") as idle:
        for _ in read.frames(4, ["pressure"]):
            read.diagnostics()
        idle.run(4)
        assert read.diagnostics() == idle.diagnostics()
        for name in "velocity", "pressure":
            np.testing.assert_array_equal(read[name], idle[name])

"""Simulations from Python."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pytest
from conftest import CUDA, Wisp
from package import wisp

# A stream of one cell a frame.
STREAM = {
    "domain": {"size": np.array([8, 6, 4]), "resolution": np.int64(8), "boundary": "periodic"},
    "time": {"fps": 1, "frames": 5},
    "initial": {"velocity": (1, 0, 0)},
}
PATTERN = np.random.default_rng(1).random((4, 6, 8))
SMALL = {"domain.resolution": 16}


def densities(path):
    with h5py.File(path) as file:
        return file["VTKHDF/CellData/density"][: file["VTKHDF/Steps"].attrs["NSteps"]]


@pytest.mark.parametrize("engine", ["cpu", *["cudasim"] * bool(CUDA)])
@pytest.mark.parametrize(("precision", "real"), [("f32", np.float32), ("f64", np.float64)])
def test_a_field_that_is_set_goes_with_the_stream_and_frames_keep_it(engine, precision, real):
    sim = wisp.Simulation(STREAM, engine=engine, precision=precision)
    sim["density"] = PATTERN
    frames = list(sim.frames())
    assert [(frame.number, frame.time) for frame in frames] == [(n, n) for n in range(1, 6)]
    for frame in frames:
        assert frame["density"].dtype == real
        np.testing.assert_allclose(frame["density"], np.roll(PATTERN, frame.number, 2), atol=1e-5)
    assert (sim.engine.name, sim.grid.shape) == (engine, PATTERN.shape)
    assert frames[-1]["velocity"].shape == (4, 6, 8, 3)
    with pytest.raises(wisp.InputError, match="frame 1 did not keep 'velocity'"):
        frames[0]["velocity"]


def test_it_gives_the_bits_of_the_command(tmp_path):
    Wisp(tmp_path)("run", "plume", "--resolution=16", "--frames=4", "-o", "out.h5")
    sim = wisp.Simulation("plume", engine="cpu", set=SMALL)
    seen = [frame["density"] for frame in sim.frames(4)]
    np.testing.assert_array_equal(seen, densities(tmp_path / "out.h5")[1:])


def test_a_scene_is_a_path_or_text_too_and_has_diagnostics(tmp_path):
    text = (
        "domain: {size: [2, 1], resolution: 8, boundary: periodic}\n"
        "initial: {density: 3, velocity: [2, 0]}\nprobes: [{name: é, at: [1, 0.5]}]\n"
    )
    (tmp_path / "é.yaml").write_text(text)
    for scene in text, tmp_path / "é.yaml":
        d = wisp.Simulation(scene).diagnostics()
        assert (d.smoke, d.kinetic_energy, d.probes[0].density) == pytest.approx((6, 2, 3))
        assert (d.probes[0].velocity, d.forces, d.heat_flux) == ((2, 0, 0), [], {})


def test_particles_and_the_lists():
    sim = wisp.Simulation(STREAM, set={"particles.count": 5, "output.fields": ["particles"]})
    start = sim["particles"]
    (frame,) = sim.frames(1)
    assert list(frame.fields) == ["particles"]
    np.testing.assert_allclose(frame["particles"], (start + [1, 0, 0]) % [8, 6, 4], atol=1e-5)
    assert "emitters" in wisp.scenes()["plume"]
    assert any(e.name == "cpu" and e.available for e in wisp.engines())


def test_an_export_starts_with_what_was_set_and_resumes_with_it(tmp_path):
    path = tmp_path / "out.h5"
    with wisp.Simulation(STREAM, output=path) as sim:
        sim["density"] = PATTERN
        sim.run(2)
    with pytest.raises(wisp.InputError, match="exists"):
        wisp.Simulation(STREAM, output=path)
    with wisp.Simulation(STREAM, output=path, resume=True) as sim:
        assert sim.frame == 2
        sim.run(7)  # past the scene's last
    np.testing.assert_allclose(
        densities(path), [np.roll(PATTERN, n, 2) for n in range(10)], atol=1e-5
    )
    with pytest.raises(wisp.InputError, match="closed"):
        sim["density"]


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"set": {"time.fpss": 1}}, wisp.InputError, "did you mean 'fps'"),
        ({"set": {"time.fps": {1}}}, wisp.InputError, "cannot hold"),
        ({"set": {"domain.resolution": 99999}}, ValueError, "the most that fits"),
        ({"engine": "abacus"}, wisp.UnavailableError, "no such engine"),
        ({"engine": "cpu\0x"}, wisp.InputError, "null"),
        ({"precision": "f16"}, wisp.InputError, "f32, f64"),
        ({"device": 2**32}, wisp.InputError, "device"),
        ({"resume": True}, wisp.InputError, "needs an output"),
        ({"output": "/no/such/folder.h5"}, wisp.Error, "No such file"),
    ],
)
def test_bad_arguments_raise(options, kind, message):
    with pytest.raises(kind, match=message):
        wisp.Simulation(STREAM, **options)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("density", np.zeros(7), r"is \(4, 6, 8\)"),
        ("density", 1j, "real numbers"),
        ("density", np.inf, "not finite"),
        ("pressure", 0, "follows from the flow"),
        ("smoke", 0, "one of density"),
    ],
)
def test_a_bad_field_raises_and_harms_nothing(name, values, message):
    sim = wisp.Simulation(STREAM)
    with pytest.raises(wisp.InputError, match=message):
        sim[name] = values
    sim.advance()
    assert not sim["density"].any()


def test_an_imbalance_warns_and_a_blow_up_raises():
    sealed = {"domain": {"resolution": 8, "boundary": {"left": {"type": "inflow"}}}}
    sim = wisp.Simulation(sealed, set={"domain.boundary.left.velocity": ["t", 0, 0]})
    with pytest.warns(wisp.WispWarning, match="cannot balance") as said:
        sim.run(3)
    assert len(said) == 1
    with pytest.raises(wisp.Error, match="blew up"):
        wisp.Simulation("plume", set=SMALL | {"fluid.buoyancy.temperature": 1e30}).run()


def test_two_threads_give_the_bits_of_one():
    def last(name):
        sim = wisp.Simulation(name, set=SMALL | {"particles.count": 100})
        sim.run(10)
        return sim["velocity"]

    with ThreadPoolExecutor(2) as pool:
        for name, velocity in zip(
            ["jet", "plume"] * 2, pool.map(last, ["jet", "plume"] * 2), strict=True
        ):
            np.testing.assert_array_equal(velocity, last(name))


def test_ctrl_c_leaves_a_file_that_resumes_to_the_same_bits(tmp_path):
    script = (
        "import wisp\n"
        f"sim = wisp.Simulation('plume', set={SMALL | {'time.frames': 99999}}, output='out.h5')\n"
        "sim.run(3); print(flush=True); sim.run()"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-B", "-c", script], cwd=tmp_path, **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[1].endswith(b"KeyboardInterrupt\n")
    reached = len(densities(tmp_path / "out.h5")) - 1
    settings = SMALL | {"time.frames": reached + 2}
    with wisp.Simulation("plume", set=settings, output=tmp_path / "out.h5", resume=True) as sim:
        assert sim.frame == reached >= 3
        sim.run()
    whole = [frame["density"] for frame in wisp.Simulation("plume", set=settings).frames()]
    np.testing.assert_array_equal(densities(tmp_path / "out.h5")[1:], whole)


def test_a_small_change_to_the_velocity_in_each_frame_damps_nothing():
    scene = {
        "domain": {"size": [2 * np.pi] * 2, "resolution": 32, "boundary": "periodic"},
        "time": {"fps": 30, "frames": 90},
        "initial": {"velocity": ["sin(x)*cos(y)", "-cos(x)*sin(y)"]},
    }
    noise = np.random.default_rng(0)
    with wisp.Simulation(scene) as left_alone, wisp.Simulation(scene) as nudged:
        left_alone.run()
        for _ in range(90):
            nudged["velocity"] += 1e-5 * noise.standard_normal((1, 32, 32, 3)) * [1, 1, 0]
            nudged.advance()
        energies = [sim.diagnostics().kinetic_energy for sim in (left_alone, nudged)]
    assert energies[1] == pytest.approx(energies[0], rel=1e-3)

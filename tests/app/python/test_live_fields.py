"""A simulation's fields as arrays, forces of one's own, and pictures."""

import io
import subprocess

import h5py
import numpy as np
import pytest
from conftest import BUILD
from on_engines import assert_close, every, needs_simulator, opened, simulator_counts  # noqa: F401
from package import wisp
from PIL import Image

N = 16
BOX = {"domain": {"size": [1, 1], "resolution": N, "boundary": "periodic"}, "time": {"fps": 10}}
CENTRES = (np.arange(N) + 0.5) / N
SMALL = {"domain.resolution": 18}
has_view = pytest.mark.skipif(not (BUILD / "lib/wisp/picture.so").exists(), reason="it has no view")


def test_a_field_follows_the_simulation_and_earlier_results_do_not():
    sim, plain = (wisp.Simulation("obstacle", engine="cpu", set=SMALL) for _ in range(2))
    names = ("density", "temperature", "velocity", "pressure", "vorticity", "solid")
    live = {name: sim.array(name) for name in names}
    shared = np.from_dlpack(live["temperature"])
    sim.run(2)
    doubled, before = 2 * live["density"], sim["density"]
    sim.run(2)
    plain.run(4)
    for name in names:
        np.testing.assert_array_equal(live[name].numpy(), plain[name])
    np.testing.assert_array_equal(shared, plain["temperature"])
    assert_close(doubled, 2 * before, ulps=0)
    with pytest.raises(wisp.InputError, match="read-only"):
        live["pressure"][...] = 0
    sim.close()
    np.testing.assert_array_equal(shared, plain["temperature"])


def test_a_source_term_adds_exactly_its_smoke(every):
    with wisp.Simulation(BOX | {"initial": {"velocity": [0.3, 0.1]}}, engine=every) as sim:
        block = sim.array("density")[0, 2:6, 4:8]
        for frame in range(1, 4):
            block += 0.5
            assert sim.diagnostics().smoke == pytest.approx(frame * 0.5 * 16 / N**2, rel=1e-5)
            sim.advance()
        assert sim["density"][0, 3, 8] > 0.1  # it has been carried out of the block
    assert float(every.asarray(1.0)) == 1


def test_writes_by_either_route_are_seen_by_the_other():
    sim = wisp.Simulation(BOX, engine="cpu")
    density, velocity = sim.array("density"), sim.array("velocity")
    velocity[..., 0] = 2
    sim["density"] = 3
    assert (float(density.min()), sim["velocity"][..., 0].min()) == (3, 2)
    density[0, 0, 0] = np.nan
    with pytest.raises(wisp.InputError, match="the density is not finite"):
        sim.advance()
    density[0, 0, 0] = 3
    sim.advance()
    assert sim.diagnostics().smoke == pytest.approx(3)


def test_a_write_that_is_refused_is_undone_and_loses_no_frame(tmp_path):
    options = {"engine": "cpu", "set": SMALL, "output": tmp_path / "run.h5"}
    sim = wisp.Simulation("plume", **options)
    sim.run(2)
    density, vorticity = sim.array("density"), sim.array("vorticity")
    density[0, 0, 0] = np.nan
    sim["density"] = 1
    sim.array("velocity")[...] = 0
    assert float(abs(sim.array("vorticity")).max()) == float(abs(vorticity).max()) == 0
    density[0, 0, 0] = np.nan
    with pytest.raises(wisp.InputError, match="not finite"):
        sim.close()
    with wisp.Simulation("plume", resume=True, **options) as resumed:
        assert (resumed.frame, resumed["density"].min()) == (2, 1)


def test_arrays_and_the_engine_outlive_their_simulation():
    sim = wisp.Simulation(BOX, engine="cpu")
    sim["density"] = 2
    density = sim.array("density")
    sim = wisp.Simulation(BOX, engine=sim.engine)
    sim.advance()
    sim.close()
    assert float(density.mean()) == 2


def test_a_shear_force_gives_its_impulse_in_one_frame(every):
    """u = a(y) t is an exact solution."""
    shear = np.sin(2 * np.pi * CENTRES)[:, None]
    force = np.zeros((1, N, N, 3))
    force[..., 0] = shear
    with wisp.Simulation(BOX, engine=every) as sim:
        sim.add_force(every.asarray(force))
        sim.add_force(force)
        sim.run(2)
        assert sim["velocity"] == pytest.approx(2 * force / 10, abs=1e-6)


def test_a_gradient_is_balanced_by_the_pressure():
    sim = wisp.Simulation(BOX, engine="cpu", set={"solver.tolerance": 1e-5})
    for _ in range(2):
        sim.add_force((np.cos(2 * np.pi * CENTRES), 0))
        sim.advance()
    assert abs(sim["velocity"]).max() < 1e-5
    assert sim["pressure"][0, 0] == pytest.approx(
        np.sin(2 * np.pi * CENTRES) / (2 * np.pi), rel=0.02
    )


@pytest.mark.parametrize("advection", ["maccormack", "conservative"])
@pytest.mark.parametrize("viscosity", [0, 0.01])
def test_a_uniform_force_acts_as_the_scenes_own(advection, viscosity):
    scene = BOX | {"solver": {"advection": advection}, "fluid": {"viscosity": viscosity}}
    scene["obstacles"] = [{"sphere": {"center": [0.5, 0.5], "radius": 0.2}}]
    pushed, own = (
        wisp.Simulation(scene, engine="cpu", set={"fluid.force": f}) for f in ([0, 0], [3, 0])
    )
    for frame in range(4):
        pushed.add_force([(3, 0), np.array([3, 0, 0]), (pushed.engine.full(N, 3.0), 0)][frame % 3])
        pushed.advance()
        own.advance()
    assert pushed.diagnostics().steps == own.diagnostics().steps
    assert abs(pushed["velocity"] - own["velocity"]).max() < 0.03 * abs(own["velocity"]).max()


def test_a_bad_force_changes_nothing():
    sim = wisp.Simulation(BOX, engine="cpu")
    for force, cause in [
        ((np.nan, 0), "not finite"),
        ((0, 0, 1), "third component"),
        (1.0, "a component for each axis"),
        (np.ones((3, 2)), "broadcast"),
    ]:
        with pytest.raises(wisp.InputError, match=cause):
            sim.add_force(force)
    sim.advance()
    assert not sim["velocity"].any()
    with pytest.raises(wisp.InputError, match="only 'model: smoke' takes a force"):
        wisp.Simulation("jet", engine="cpu", set=SMALL | {"particles.count": 10}).add_force(
            (0, 0, 1)
        )


def test_a_resumed_run_keeps_a_force_and_a_write_that_were_due(tmp_path):
    def first_part(sim):
        sim.advance()
        sim.add_force((sim.engine.asarray(CENTRES[:, None]), 0))
        sim.array("density")[0, :4] = 1
        return sim

    first_part(wisp.Simulation(BOX, engine="cpu", output=tmp_path / "run.h5")).close()
    whole = first_part(wisp.Simulation(BOX, engine="cpu"))
    with wisp.Simulation(BOX, engine="cpu", output=tmp_path / "run.h5", resume=True) as resumed:
        for sim in (whole, resumed):
            sim.run(2)
        for name in ("velocity", "density"):
            assert whole[name].any()
            np.testing.assert_array_equal(resumed[name], whole[name])
    with h5py.File(tmp_path / "run.checkpoint.h5") as checkpoint:
        names = []
        checkpoint.visit(names.append)
        assert not any("added_force" in name for name in names)


@needs_simulator
def test_no_field_leaves_the_device():
    """A field takes four of the simulator's transfers, and a number one."""
    with wisp.Simulation(BOX, engine="cudasim", set={"domain.resolution": 256}) as sim:
        density, force = sim.array("density"), sim.engine.asarray(np.zeros((1, 256, 256, 3)))
        sim.advance()
        before = simulator_counts()
        density += 0.5
        sim.add_force(force)
        sim._live.store()
        after = simulator_counts()
        assert after.uploads == before.uploads
        assert after.downloads - before.downloads <= 6


def test_closing_the_engine_first_still_finishes_the_file(tmp_path):
    engine = opened("cpu")
    sim = wisp.Simulation(BOX, engine=engine, output=tmp_path / "run.h5")
    sim.advance()
    sim.array("density")[...] = 1
    engine.close()
    with pytest.raises(wisp.InputError, match="engine is closed"):
        sim.advance()
    sim.close()
    with wisp.Simulation(BOX, engine="cpu", output=tmp_path / "run.h5", resume=True) as resumed:
        assert (resumed.frame, resumed["density"].min()) == (1, 1)


def pixels_of(picture):
    return np.asarray(Image.open(io.BytesIO(picture._repr_png_())))


def test_an_array_is_shown_with_row_0_at_the_bottom(tmp_path):
    picture = wisp.show(opened("cpu").asarray([[0.0, 1], [2, np.nan]]))
    pixels = pixels_of(picture).astype(int)
    assert (pixels.shape, picture.low, picture.high) == ((512, 512, 3), 0, 2)
    assert pixels[-1, 0].sum() < pixels[-1, -1].sum() < pixels[0, 0].sum()
    assert pixels[0, -1].tolist() == [128] * 3
    signed = wisp.show(np.stack([np.zeros((1, 3)), [[-1, 0, 3]], np.zeros((1, 3))]))
    assert (signed.low, signed.high) == (-3, 3)
    picture.save(tmp_path / "a.png")
    assert (np.asarray(Image.open(tmp_path / "a.png")) == pixels).all()
    with pytest.raises(wisp.InputError, match="two or three axes"):
        wisp.show(np.ones(3))


@has_view
def test_a_simulation_is_shown_as_the_command_renders_it(tmp_path):
    sim = wisp.Simulation("obstacle", engine="cpu", set=SMALL)
    sim.run(5)
    flags = "--engine=cpu --resolution=18 --frame=5 --size=80x60 --set view.camera.yaw=70 -o a.png"
    subprocess.run(
        [BUILD / "bin/wisp", "render", "obstacle", *flags.split()], cwd=tmp_path, check=True
    )
    expected = np.asarray(Image.open(tmp_path / "a.png"))
    assert (pixels_of(sim.show((80, 60), {"camera.yaw": 70})) == expected).all()
    assert (pixels_of(sim.show((80, 60))) != expected).any()

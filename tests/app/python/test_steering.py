"""Changes to a running scene."""

import h5py
import numpy as np
import pytest
from package import wisp

TANK = {
    "domain": {"size": [1, 1], "resolution": 24, "boundary": {"top": "open"}},
    "time": {"fps": 10, "frames": 6},
    "fluid": {"viscosity": 0.001},
    "scalars": {"co2": {"ambient": 400}},
    "emitters": [{"sphere": {"center": [0.2, 0.2], "radius": 0.1}, "release": {"co2": 1}}],
    "obstacles": [{"name": "paddle", "box": {"min": [0.5, 0.3], "max": [0.6, 0.6]}}],
    "probes": [{"name": "mast", "from": [0.2, 0], "to": [0.2, 1], "count": 6}],
    "output": {"statistics": {"fields": ["co2"]}},
}


def centre_of_solid(sim):
    solid = sim["solid"][0].astype(float)
    y, x = (np.indices(solid.shape) + 0.5) / 24
    return [(solid * x).sum() / solid.sum(), (solid * y).sum() / solid.sum()]


def test_a_release_that_is_set_acts_from_then_on():
    with wisp.Simulation(TANK) as sim:
        sim.advance()
        sim.set({"emitters.0.release.co2": "20*t"})
        sim.advance()
        assert sim.diagnostics().budget["co2"]["emitters"] == pytest.approx(0.1 + 0.3, rel=1e-5)
        assert "20*t" in sim.yaml
        assert sim.diagnostics().probes["mast"]["co2"].shape == (6,)
        assert 400 < sim.mean("co2").max() < sim["co2"].max()


def test_a_force_that_is_set_gives_its_impulse():
    scene = {"domain": {"resolution": 4, "boundary": "periodic"}, "time": {"fps": 2}}
    with wisp.Simulation(scene) as sim:
        sim.advance()
        sim.set({"fluid.force": [2, 0, 0]})
        sim.advance()
        np.testing.assert_allclose(sim["velocity"] - [1, 0, 0], 0, 0, 1e-6)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("domain.resolution", 32, "domain.resolution"),
        ("domain.boundary.top", "wall", "domain.boundary.top"),
        ("fluid.viscosity", 0, "fluid.viscosity"),
        ("scalars.co2.ambient", 0, "scalars.co2.ambient"),
        ("obstacles.0.box.max", [0.7, 0.7], "obstacles.0.box.max"),
        ("obstacles.0.offset", [0.2, 0], "jump"),
        ("emitters.0.rtae", 1, "did you mean 'rate'"),
    ],
)
def test_what_cannot_change_is_refused_by_name_and_nothing_changes(key, value, cause):
    with wisp.Simulation(TANK) as sim:
        before = sim.yaml
        with pytest.raises(wisp.InputError, match=cause):
            sim.set({"emitters.0.release.co2": 9, key: value})
        sim.advance()
        assert sim.yaml == before
        assert sim.diagnostics().budget["co2"]["emitters"] == pytest.approx(0.1, rel=1e-5)


def test_a_moved_obstacle_arrives_pushes_the_fluid_and_stays():
    with wisp.Simulation(TANK) as sim:
        sim.move("paddle", offset=(0.1, 0))
        sim.advance()
        np.testing.assert_allclose(centre_of_solid(sim), [0.65, 0.45], 0, 2e-3)
        assert sim.diagnostics().forces["paddle"][0] < 0
        assert sim["velocity"][0, 10, 15, 0] == pytest.approx(1, rel=1e-3)
        sim.advance()
        np.testing.assert_allclose(centre_of_solid(sim), [0.65, 0.45], 0, 2e-3)
        assert sim["velocity"][0, 10, 15, 0] == 0
        with pytest.raises(wisp.InputError, match="did you mean 'paddle'"):
            sim.move("padle", offset=(0, 0))


def steer(sim):
    sim.advance()
    sim.set({"emitters.0.release.co2": 3, "scalars.co2.buoyancy": 0.1, "fluid.viscosity": 0.01})
    sim.move("paddle", offset=(0.05, 0.02), degrees=10)
    sim.advance()
    sim.move("paddle", degrees=20)


def test_a_resumed_run_keeps_what_was_set(tmp_path):
    with wisp.Simulation(TANK, output=tmp_path / "whole.h5") as sim:
        steer(sim)
        sim.run()
    with wisp.Simulation(TANK, output=tmp_path / "broken.h5") as sim:
        steer(sim)
    with wisp.Simulation(TANK, output=tmp_path / "broken.h5", resume=True) as sim:
        sim.run()
    with h5py.File(tmp_path / "whole.h5") as whole, h5py.File(tmp_path / "broken.h5") as broken:
        assert whole["diagnostics/budget/co2/emitters"][-1] == pytest.approx(1.6, rel=1e-5)
        for name in "VTKHDF/CellData/co2", "statistics/rms/co2", "diagnostics/forces/paddle":
            np.testing.assert_array_equal(broken[name], whole[name])


def test_what_is_written_to_a_scalar_is_in_its_budget():
    with wisp.Simulation(TANK | {"obstacles": [], "emitters": []}) as sim:
        sim["co2"] = 402
        sim.advance()
        found = sim.diagnostics()
        assert (found.totals["co2"], found.budget["co2"]["written"]) == pytest.approx((402, 2))


def test_a_fire_is_steered_and_its_detail_follows_what_is_written():
    scene = {
        "domain": {"size": [1, 1], "resolution": 8},
        "time": {"fps": 1},
        "initial": {"fuel": 1, "temperature": 1},
        "combustion": {"rate": 1},
        "output": {"detail": 2},
    }
    with wisp.Simulation(scene) as sim:
        sim.advance()
        sim.set({"combustion.rate": 2})
        sim["fuel"] = 3
        sim.advance()
        np.testing.assert_allclose(sim.output("flame"), np.full((1, 16, 16), 6 * np.exp(-2)), 1e-5)
        assert sim["flame"].shape == (1, 8, 8)
        with pytest.raises(wisp.InputError, match="follows from the flow"):
            sim["flame"] = 1
        with pytest.raises(wisp.InputError, match=r"combustion\.expansion"):
            sim.set({"combustion.expansion": 1})


def test_writing_the_density_keeps_its_colour_and_the_detail_of_the_other_cells():
    source = {"sphere": {"center": [0.5, 0.3], "radius": 0.2}, "density": 1, "color": [1, 0.75, 0]}
    scene = {
        "domain": {"size": [1, 1], "resolution": 16},
        "fluid": {"buoyancy": {"density": 5}},
        "emitters": [source],
        "output": {"detail": 2},
    }
    with wisp.Simulation(scene) as sim:
        sim.run(15)
        before = sim.output("density")
        sim["density"] = sim["density"] * (np.arange(16) < 8)
        np.testing.assert_allclose(sim.output("density")[..., :16], before[..., :16], 0, 1e-3)
        assert not sim.output("density")[..., 16:].any()
        sim["density"] = sim["density"] / 2
        np.testing.assert_allclose(sim["magenta"], sim["density"] / 4, 0, 1e-3)
        np.testing.assert_allclose(sim.output("yellow"), sim.output("density"), 0, 1e-3)

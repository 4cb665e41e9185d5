"""Named scalars, ambient values, releases and gravity."""

import numpy as np
import pytest
from runs import Run

PLUME = """
domain: {{size: [1, 1.5], resolution: 36, boundary: {{top: open}}}}
time: {{fps: 10, frames: 8}}
{}
emitters: [{{sphere: {{center: [0.43, 0.2], radius: 0.1}}, {}}}]
obstacles: [{{sphere: {{center: [0.55, 0.55], radius: 0.1}}}}]
probes: [{{name: p, at: [0.4, 0.4]}}]"""


def test_a_named_scalar_does_what_the_density_does(on_each_engine):
    fluid = "fluid: {buoyancy: {density: 3}, decay: {density: 0.4}, diffusivity: {density: 1e-3}}"
    plain = Run(on_each_engine, PLUME.format(fluid, "density: 2"))
    named = "scalars: {dye: {buoyancy: 3, decay: 0.4, diffusivity: 1e-3}}"
    run = Run(on_each_engine, PLUME.format(named, "dye: 2"), scalars=["dye"])
    assert plain.speed[-1].max() > 0.5
    np.testing.assert_allclose(run.dye, plain.density, 0, 1e-4)
    np.testing.assert_allclose(run["probes/p/dye"], plain["probes/p/density"], 0, 1e-4)
    np.testing.assert_allclose(run["totals/dye"], plain["smoke"], 1e-5)
    assert run.budget("dye")["decay"][-1] < 0
    assert not run.density.any()


def test_a_flow_in_kelvin_is_that_of_its_excess(wisp):
    fluid = "fluid: {buoyancy: {temperature: 3}, decay: {temperature: 0.4}%s}"
    excess = Run(wisp, PLUME.format(fluid % "", "temperature: 2"))
    kelvin = Run(wisp, PLUME.format(fluid % ", ambient: {temperature: 293}", "temperature: 295"))
    np.testing.assert_allclose(kelvin.velocity, excess.velocity, 0, 1e-5)
    is_fluid = kelvin.solid < 1
    np.testing.assert_allclose(
        kelvin.temperature[is_fluid] - 293, excess.temperature[is_fluid], 0, 1e-4
    )
    kelvin.budget("temperature")


def test_fifty_scalars_keep_apart(wisp):
    names = [f"s{n}" for n in range(50)]
    scalars = ", ".join(f"{s}: {{initial: {n}, decay: {n / 50}}}" for n, s in enumerate(names))
    scene = f"domain: {{resolution: 4}}\ntime: {{fps: 2, end: 1}}\nscalars: {{{scalars}}}"
    run = Run(wisp, scene, scalars=names)
    for n, name in enumerate(names):
        np.testing.assert_allclose(getattr(run, name)[-1], n * np.exp(-n / 50), 1e-5)


SOURCES = {
    "a ball": "sphere: {center: [0.41, 0.52, 0.3], radius: 0.2}",
    "a speck": "sphere: {center: [0.41, 0.52, 0.3], radius: 0.001}",
    "half outside": "sphere: {center: [0, 0.52, 0.3], radius: 0.2}",
    "half in an obstacle": "box: {min: [0.6, 0.6, 0.6], max: [0.8, 0.8, 0.8]}",
    "moving": "sphere: {center: [0.2, 0.2, 0.3], radius: 0.1}, offset: [t/2, 0, 0]",
}


@pytest.mark.parametrize("resolution", [7, 20])
@pytest.mark.parametrize("source", SOURCES)
def test_a_release_is_its_total_on_any_grid(wisp, source, resolution):
    run = Run(
        wisp,
        f"""
        domain: {{resolution: {resolution}}}
        time: {{fps: 4, end: 1}}
        scalars: {{co2: {{ambient: 400}}}}
        emitters: [{{{SOURCES[source]}, release: {{co2: 5, density: 2*t}}, start: 0.1}}]
        obstacles: [{{box: {{min: [0.7, 0, 0], max: [1, 1, 1]}}}}]""",
        scalars=["co2"],
    )
    t = np.maximum(run["time"], 0.1)
    np.testing.assert_allclose(run.budget("co2")["emitters"], 5 * (t - 0.1), 1e-5, 1e-6)
    np.testing.assert_allclose(run.total("co2") - run.total("co2")[0], 5 * (t - 0.1), 1e-4, 1e-4)
    np.testing.assert_allclose(run.total(), t**2 - 0.01, 1e-5, 1e-7)


def test_buoyancy_acts_against_gravity(wisp):
    scene = """
        domain: {{resolution: 6, boundary: periodic}}
        time: {{fps: 4, end: 1}}
        initial: {{temperature: 300}}
        fluid: {{gravity: {}, buoyancy: {{temperature: 0.1}}, ambient: {{temperature: 293}}}}"""
    run = Run(wisp, scene.format([3, 0, -4]))
    np.testing.assert_allclose(run.velocity[-1] - [-0.42, 0, 0.56], 0, 0, 1e-5)


def test_gravity_does_not_drain_a_box(wisp):
    scene = "domain: {resolution: 8, boundary: {bottom: open, top: open}}\ntime: {frames: 5}\n"
    assert Run(wisp, scene + "fluid: {gravity: [0, -9.81, 0]}").speed.max() == 0
    assert "fluid.gravity" in Run(wisp, scene + "fluid: {force: [0, -9.81, 0]}").said


def test_kelvin_without_an_ambient_gets_a_warning(wisp):
    scene = """
        domain: {resolution: 8, boundary: {top: open}}
        time: {frames: 2}
        initial: {temperature: 293}
        fluid: {buoyancy: {temperature: 0.03}}"""
    assert "set fluid.ambient.temperature" in Run(wisp, scene).said
    calm = Run(wisp, scene, "--set=fluid.ambient.temperature=293")
    assert "warning" not in calm.said
    assert calm.speed.max() == 0


@pytest.mark.parametrize(("end", "frames"), [(0, 0), (0.3, 3), (0.31, 4), (0.7, 7)])
def test_a_run_ends_with_the_first_frame_that_reaches_its_end(wisp, end, frames):
    name = wisp.write("s.yaml", f"domain: {{resolution: 4}}\ntime: {{fps: 10, end: {end}}}")
    assert wisp.json("run", name)["frames"] == frames
    assert wisp.json("run", name, "--frames=2")["frames"] == 2

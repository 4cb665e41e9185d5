"""What a flow does must not depend on its frame rate."""

import h5py
import numpy as np
import pytest
from conftest import SANITIZED
from runs import BOTH_KINDS, Run

pytestmark = pytest.mark.skipif(SANITIZED, reason="long, and on paths that other tests cover")

PULSE = "max(0, 1 - abs(t - 0.25)/0.0025)/0.0025"  # its integral is 1
SQUARE_PULSE = "(abs(t - 0.2537) < 0.0025)/0.005"


@BOTH_KINDS
@pytest.mark.parametrize("fluid", ["", "viscosity: 0.01", "buoyancy: {temperature: 1}"])
def test_the_step_is_of_second_order(wisp, method, fluid):
    scene = f"""
        domain: {{size: [2*pi, 2*pi], resolution: 32, boundary: periodic}}
        time: {{fps: 1, frames: 1}}
        fluid: {{{fluid}}}
        solver: {{tolerance: 1e-8}}
        initial: {{velocity: [1 + sin(x)*cos(y), -cos(x)*sin(y)], temperature: sin(x)/2}}"""
    last = [
        Run(
            wisp, scene, f"--set=time.steps_per_frame={n}", "--precision=f64", method=method
        ).velocity[-1]
        for n in (16, 32, 64)
    ]
    coarse, fine = (np.linalg.norm(change) for change in np.diff(last, axis=0))
    assert np.log2(coarse / fine) >= 1.8


def test_long_steps_are_of_second_order_with_the_cells(wisp):
    """At cfl 3, in a stream. The vortices are a steady solution of Euler's equations."""
    errors = []
    for n in 64, 128:
        run = Run(
            wisp,
            f"""
            domain: {{size: [2*pi, 2*pi], resolution: {n}, boundary: periodic}}
            time: {{fps: 1, frames: 2, steps_per_frame: {n // 8}}}
            initial: {{velocity: [1 + sin(x)*cos(y), -cos(x)*sin(y)]}}""",
        )
        errors.append(np.std(run.velocity[-1, ..., 0] - np.sin(run.x - 2) * np.cos(run.y)))
    assert np.log2(errors[0] / errors[1]) >= 1.8


@pytest.mark.parametrize("fps", [10, 60])
def test_inviscid_vortices_keep_their_energy(wisp, fps):
    energy = Run(
        wisp,
        f"""
        domain: {{size: [2*pi, 2*pi], resolution: 64, boundary: periodic}}
        time: {{fps: {fps}, frames: {10 * fps}}}
        initial: {{velocity: [sin(x)*cos(y), -cos(x)*sin(y)]}}
        output: {{every: 1000}}""",
    )["kinetic_energy"]
    assert 0.98 < energy[-1] / energy[0] <= 1


@pytest.mark.parametrize("fps", [0.5, 2, 3, 30])
def test_an_unresolved_flow_gains_no_energy(wisp, fps):
    energy = Run(
        wisp,
        f"""
        domain: {{size: [2*pi, 2*pi, 2*pi], resolution: 16, boundary: periodic}}
        time: {{fps: {fps}, frames: {int(10 * fps)}}}
        initial: {{velocity: [sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]}}
        output: {{every: 1000}}""",
    )["kinetic_energy"]
    assert energy.max() <= 1.02 * energy[0]


@BOTH_KINDS
@pytest.mark.parametrize("fps", [0.2, 30])
@pytest.mark.parametrize(
    "obstacle", ["sphere: {center: [0.5, 0.5], radius: 0.2}", "sdf: y - 0.1 - 0.4*x"]
)
def test_layers_rest_beside_an_obstacle(wisp, method, fps, obstacle):
    """The buoyancy speed is N times the height, which is 1 m/s."""
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 32}}
        time: {{fps: {fps}, frames: 150}}
        fluid: {{buoyancy: {{temperature: 1}}}}
        initial: {{temperature: y}}
        obstacles: [{{{obstacle}}}]
        output: {{every: 1000}}""",
        method=method,
    )
    assert run["max_speed"].max() < 1e-3


@pytest.mark.parametrize("pulse", [PULSE, SQUARE_PULSE])
@pytest.mark.parametrize("fps", [4, 10])
@pytest.mark.parametrize(
    ("scene", "figure"),
    [
        ("emitters: [{box: {min: [0, 0], max: [0.5, 0.2]}, rate: '%s'}]", "smoke"),
        ("fluid: {force: ['0.1*%s', 0]}\ndomain: {boundary: {left: open}}", "max_speed"),
        (
            "domain: {boundary: {left: {type: inflow, density: 1, velocity: ['0.1*%s', 0]}}}",
            "smoke",
        ),
    ],
)
def test_a_short_pulse_is_not_missed(wisp, pulse, fps, scene, figure):
    settings = "size=[1, 1]", "resolution=16", "boundary.right=open"
    flags = [f"--set=domain.{setting}" for setting in settings]
    run = Run(wisp, scene % pulse + f"\ntime: {{fps: {fps}, frames: 3}}", *flags)
    assert run[figure][-1] == pytest.approx(0.1, rel=0.02)


def test_a_shake_within_a_frame_pumps_its_stroke(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [2, 0.5], resolution: 64, boundary: {left: open, right: open}}
        time: {fps: 0.5, frames: 1}
        initial: {density: x > 1.25}
        obstacles:
          - box: {min: [0.4, -1], max: [0.6, 2]}
            offset: ["abs(t - 0.75) < 0.05 ? 0.125*(1 + cos(20*pi*(t - 0.75))) : 0", 0]""",
    )
    assert run["smoke"][0] - run["smoke"][1] == pytest.approx(0.25 * 0.5, rel=0.02)


@pytest.mark.parametrize(
    ("shape", "left"),
    [
        ("box: {min: [0.375, 0.375], max: [0.4375, 0.625]}", "open"),
        ("box: {min: [0.38, 0.375], max: [0.39, 0.625]}", "open"),
        ("cylinder: {from: [0.39, 0.5], to: [0.38, 0.5], radius: 0.12}", "open"),
        ("box: {min: [-1, 0.375], max: [0.01, 0.625]}", "wall"),
        ("box: {min: [0, 0.4], max: [0.25, 0.6]}", "wall"),
    ],
    ids=["free", "thin", "thin disc", "flat on a wall", "on a wall"],
)
def test_a_jet_has_its_fans_speed_at_any_frame_rate(wisp, shape, left):
    scene = f"""
        domain: {{size: [2, 1], resolution: 64, boundary: {{all: open, left: {left}}}}}
        emitters: [{{{shape}, velocity: [1, 0]}}]
        probes: [{{name: jet, at: [0.75, 0.5]}}]
        output: {{every: 10000}}"""
    slow, fast = (
        Run(wisp, scene, f"--set=time={{fps: {fps}, frames: {6 * fps}}}")["probes/jet/velocity"][
            3 * fps :, 0
        ].mean()
        for fps in (10, 240)
    )
    assert slow == pytest.approx(fast, rel=0.03)
    assert slow == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_fan_on_an_obstacle_moves_air_at_its_speed_with_a_modest_pressure(on_each_engine, sign):
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [1, 1, 1], resolution: 20, boundary: open}}
        time: {{fps: 10, frames: 3}}
        obstacles: [{{box: {{min: [0.2, 0.8, 0.2], max: [0.8, 2, 0.8]}}}}]
        emitters:
          - box: {{min: [0.35, 0.5, 0.35], max: [0.65, 0.9, 0.65]}}
            velocity: [0, {sign}, 0]
        probes: [{{name: mouth, at: [0.5, 0.55, 0.5]}}]
        output: {{fields: [pressure]}}""",
    )
    np.testing.assert_allclose(run["probes/mouth/velocity"][1:, 1], sign, rtol=0.01)
    assert np.nanmax(abs(run.pressure)) < 10  # in units of the fan's speed squared


def test_particles_in_a_stream_that_speeds_up_go_half_a_t_squared(wisp):
    scene = """
        domain: {size: [2, 1], resolution: 16, boundary: periodic}
        time: {fps: 4, frames: 4}
        fluid: {force: [1, 0]}
        particles: {count: 10, region: {box: {min: [0.1, 0.1], max: [0.9, 0.9]}}}
        output: {fields: [particles]}"""
    wisp("run", wisp.write("scene.yaml", scene), "-o", "out.h5")
    with h5py.File(wisp.folder / "out.h5") as frames:
        x = frames["particles/position"][:, :, 0]
    np.testing.assert_allclose(x[-1] - x[0], 0.5, rtol=1e-4)


@pytest.mark.parametrize("fps", [10, 240])
@pytest.mark.parametrize("viscosity", [0, 0.01])
def test_a_thin_fan_that_fills_a_duct_moves_all_its_air(wisp, fps, viscosity):
    run = Run(
        wisp,
        f"""
        domain: {{size: [4, 0.5], resolution: 64, boundary: {{all: wall, left: open, right: open}}}}
        time: {{fps: {fps}, frames: 10}}
        fluid: {{viscosity: {viscosity}}}
        emitters: [{{box: {{min: [1, -1], max: [1.02, 2]}}, velocity: [1, 0]}}]""",
    )
    np.testing.assert_allclose(run.velocity[1:, 0, :, 50, 0].mean(axis=1), 1, rtol=0.01)


@pytest.mark.parametrize("fps", [20, 100, 1000])
def test_a_body_that_moves_through_the_grid_feels_a_fixed_ones_drag(wisp, fps):
    scene = f"""
        domain: {{size: [2, 1], resolution: 64, boundary: {{left: periodic, right: periodic}}}}
        time: {{fps: {fps}, frames: {int(1.2 * fps)}}}
        fluid: {{viscosity: 0.0075}}
        obstacles: [{{name: disc, sphere: {{center: [0.4, 0.5], radius: 0.15}}}}]
        output: {{every: 10000}}"""
    moving, fixed = (
        Run(wisp, scene, f"--set={setting}")["forces/disc"][int(0.6 * fps) :, 0]
        for setting in ("obstacles.0.offset=[t, 0]", "initial.velocity=[-1, 0]")
    )
    ratio = moving / fixed
    assert ratio.mean() == pytest.approx(1, abs=0.05)
    assert ratio.std() < 0.03
    assert abs(ratio - ratio.mean()).max() < 0.1


@pytest.mark.parametrize(
    ("settings", "method"),
    [
        ("fluid.viscosity=0", "maccormack"),
        ("time.cfl=1", "conservative"),
        ("time.cfl=2", "maccormack"),
        ("time.steps_per_frame=4", "maccormack"),
    ],
)
def test_auto_takes_the_flux_form_if_it_is_viscous_and_may(wisp, settings, method):
    scene = """
        domain: {size: [1, 1], resolution: 16}
        time: {fps: 10, frames: 2}
        fluid: {viscosity: 0.001}
        initial: {velocity: [sin(5*y), cos(4*x)]}"""
    auto, chosen = (Run(wisp, scene, f"--set={settings}", method=m) for m in (None, method))
    np.testing.assert_array_equal(auto.velocity, chosen.velocity)


@pytest.mark.parametrize("viscosity", [0, 0.01])
@pytest.mark.parametrize(
    ("fan", "obstacle"),
    [
        ("sphere: {center: [0.3, 0.3], radius: 0.1}, offset: [0.3*t, 0]", ""),
        ("box: {min: [0.2, 0], max: [0.4, 0.1]}, offset: [0.3*t, 0]", ""),
        (
            "box: {min: [0.4, 0.3], max: [0.6, 0.5]}",
            "{sphere: {center: [0.2, 0.4], radius: 0.08}, offset: [0.4*t, 0]}",
        ),
    ],
    ids=["moving", "moving on the floor", "crossed"],
)
def test_a_fan_that_is_disturbed_stays_near_its_speed(wisp, fan, obstacle, viscosity):
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 48}}
        time: {{fps: 20, frames: 30}}
        fluid: {{viscosity: {viscosity}}}
        emitters: [{{{fan}, velocity: [0, 1]}}]
        obstacles: [{obstacle}]""",
    )
    assert 0.5 < run["max_speed"].max() < 3

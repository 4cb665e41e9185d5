"""Sides, viscosity and diffusion, against closed forms."""

import numpy as np
import pytest
from runs import BOTH_KINDS, METHODS, Run

PRECISIONS = pytest.mark.parametrize(("precision", "rounding"), [("f32", 2e-6), ("f64", 1e-13)])


@METHODS
@pytest.mark.parametrize(
    "boundary",
    [
        "open",
        "periodic",
        "{all: open, left: {type: inflow, velocity: [1, -0.5, 0.25]}}",
        "{all: periodic, left: open, right: open}",
    ],
)
def test_a_uniform_stream_stays_uniform(on_each_engine, boundary, method):
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [9, 7, 5], resolution: 9, boundary: {boundary}}}
        time: {{fps: 1, frames: 4}}
        fluid: {{viscosity: 0.3}}
        initial: {{velocity: [1, -0.5, 0.25]}}""",
        method=method,
    )
    assert abs(run.velocity - [1, -0.5, 0.25]).max() < 1e-6


@METHODS
@pytest.mark.parametrize("boundary", ["open", "periodic"])
def test_a_force_accelerates_free_fluid_as_a_whole(wisp, boundary, method):
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 12, boundary: {boundary}}}
        time: {{fps: 10, frames: 10}}
        fluid: {{force: [2, -6*t]}}""",
        "--precision=f64",
        method=method,
    )
    assert abs(run.velocity[-1] - [2, -3, 0]).max() < 1e-9


@METHODS
def test_a_periodic_box_has_no_seam(on_each_engine, method):
    def run(shift):
        x, y = f"(x + {shift}/21)", f"(y - {shift}/21)"
        return Run(
            on_each_engine,
            f"""
            domain: {{size: [1, 13/21, 5/21], resolution: 21, boundary: periodic}}
            time: {{fps: 5, frames: 3}}
            fluid: {{viscosity: 1e-3, vorticity: 0.2}}
            solver: {{tolerance: 1e-11}}
            initial:
              velocity: ['1 + sin(2*pi*{y}*21/13)', 'cos(2*pi*{x} + 1)', 'sin(2*pi*{x} + 2)']
              density: 'exp(sin(2*pi*{x})*cos(2*pi*{y}*21/13) + sin(2*pi*z*21/5))'
            """,
            "--precision=f64",
            method=method,
        )

    a, b = run(0), run(8)
    np.testing.assert_allclose(np.roll(a.density, (8, -8), (2, 3)), b.density, atol=1e-7)
    np.testing.assert_allclose(np.roll(a.velocity, (8, -8), (2, 3)), b.velocity, atol=1e-7)
    assert a["pressure_iterations"].max() < 20


@BOTH_KINDS
@PRECISIONS
def test_walls_shear_and_conduct_along_straight_lines(on_each_engine, method, precision, rounding):
    run = Run(
        on_each_engine,
        """
        domain:
          size: [0.25, 2]
          resolution: 16
          boundary:
            all: periodic
            bottom: {type: wall, temperature: 5}
            top: {type: wall, velocity: [0.01, 0], temperature: 1}
        time: {fps: 0.5, frames: 40}
        fluid: {viscosity: 2, diffusivity: {temperature: 3}}
        probes: [{name: here, at: [0.1, 0.7]}]""",
        f"--precision={precision}",
        method=method,
    )
    np.testing.assert_allclose(run.velocity[-1, ..., 0], 0.005 * run.y, atol=rounding)
    np.testing.assert_allclose(run.temperature[-1], 5 - 2 * run.y, atol=10 * rounding)
    fluxes = run["heat_flux/bottom"][-1], run["heat_flux/top"][-1]
    assert fluxes == pytest.approx((6, -6), rel=100 * rounding)
    assert run["probes/here/temperature"][-1] == pytest.approx(3.6, rel=10 * rounding)
    assert run["probes/here/velocity"][-1] == pytest.approx([0.0035, 0, 0], abs=rounding)
    assert run["probes/here/vorticity"][-1] == pytest.approx([0, 0, -0.005], abs=rounding)


@BOTH_KINDS
@pytest.mark.parametrize("viscosity", [0.02, 1, 1e4])
def test_an_inflow_keeps_its_parabola_and_loses_pressure(wisp, method, viscosity):
    run = Run(
        wisp,
        f"""
        domain:
          size: [2, 1]
          resolution: 48
          boundary:
            all: wall
            left: {{type: inflow, velocity: [6*y*(1-y), 0], density: 2*y}}
            right: open
        time: {{fps: 2, frames: 16, cfl: 0.5}}
        fluid: {{viscosity: {viscosity}}}
        probes: [{{name: middle, at: [1, 0.5]}}]""",
        method=method,
    )
    assert abs(run.velocity[-1, ..., 0] - 6 * run.y * (1 - run.y)).max() < 0.01
    assert run["probes/middle/pressure"][-1] == pytest.approx(12 * viscosity, rel=0.02)
    assert run["probes/middle/density"][-1] == pytest.approx(1, rel=0.01)


def test_a_wall_that_swings_makes_stokes_layer(wisp):
    run = Run(
        wisp,
        """
        domain:
          size: [1/32, 1]
          resolution: 128
          boundary: {all: periodic, top: slip, bottom: {type: wall, velocity: [cos(2*pi*t), 0]}}
        time: {fps: 4, frames: 5}
        fluid: {viscosity: pi/100}
        solver: {advection: conservative}
        initial: {velocity: [exp(-10*y)*cos(10*y), 0]}""",
    )
    wanted = np.exp(-10 * run.y) * np.cos(2.5 * np.pi - 10 * run.y)
    assert abs(run.velocity[-1, ..., 0] - wanted).max() < 2e-3


@pytest.mark.parametrize(("number", "error"), [(0.06, 2e-5), (0.065, 5e-5), (0.085, 2e-5)])
def test_a_shear_wave_fades_alike_with_explicit_and_implicit_viscosity(
    on_each_engine, number, error
):
    """The method changes at ν dt/h² = 1/16, and from Heun's to Rosenbrock's at 1/12. Heun's errs by
    z³/6 in a step. Between walls the sine is a mode of the grid."""
    run = Run(
        on_each_engine,
        f"""
        domain:
          size: [3, 12, 2]
          resolution: 12
          boundary: {{all: periodic, top: wall, bottom: wall}}
        time: {{fps: 1, frames: 30, steps_per_frame: 1}}
        fluid: {{viscosity: {number}}}
        initial: {{velocity: [sin(pi*y/4)/2, 0, sin(pi*y/4)/4]}}""",
        method="conservative",
    )
    wanted = np.sin(np.pi * run.y / 4) * np.exp(-30 * number * (2 - 2 * np.cos(np.pi / 4)))
    assert abs(run.velocity[-1] - wanted[..., None] * [0.5, 0, 0.25]).max() < error


def test_explicit_viscosity_is_stable_in_the_fastest_stream(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [12, 12, 12], resolution: 12, boundary: periodic}
        time: {fps: 1, frames: 40, steps_per_frame: 1}
        fluid: {viscosity: 1/16}
        initial: {velocity: [0.56 + sin(99*x*y*z)/100, 0.56, 0.56]}""",
        method="conservative",
    )
    ripples = run.velocity.std(axis=(1, 2, 3)).max(axis=-1)
    assert np.all(np.diff(ripples) < 1e-6)
    assert ripples[-1] < ripples[0] / 10


@BOTH_KINDS
@pytest.mark.parametrize("value", [1e-4, 0.1, 1e3, 1e30])
def test_diffusion_is_stable_at_any_value(on_each_engine, method, value):
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [1, 1], resolution: 20, boundary: wall}}
        time: {{fps: 10, frames: 8}}
        fluid: {{viscosity: {value}, diffusivity: {{density: {value}}}}}
        initial: {{velocity: [y - 0.5, 0.5 - x], density: x < 0.3}}
        obstacles: [{{sphere: {{center: [.6, .6], radius: .13}}}}]""",
        method=method,
    )
    assert np.all(run["kinetic_energy"] <= run["kinetic_energy"][0])
    assert run.density.min() > -0.02
    assert run.density.max() < 1.02
    if value > 1:
        fluid = run.density[-1][run.solid[-1] < 0.5]
        np.testing.assert_allclose(fluid, run["smoke"][0] / run.h**2 / fluid.size, rtol=0.01)
        assert run.speed[-1].max() < 0.01


@PRECISIONS
def test_fluxes_conserve_scalars_and_keep_their_bounds(on_each_engine, precision, rounding):
    run = Run(
        on_each_engine,
        """
        domain: {size: [17, 13, 11], resolution: 17}
        time: {fps: 1, frames: 6, cfl: 1}
        fluid: {buoyancy: {density: 3}, diffusivity: {temperature: 0.3}}
        solver: {advection: conservative, tolerance: 1e-6}
        initial: {density: 'hypot(x - 7, hypot(y - 4, z - 5)) < 3.5', temperature: x < 6}""",
        f"--precision={precision}",
    )
    assert run["max_speed"].max() > 2
    for field in run.density, run.temperature:
        np.testing.assert_allclose(field.sum(axis=(1, 2, 3)), field[0].sum(), rtol=rounding)
    assert run.density.min() > -1e-6
    assert run.density.max() < 1 + 1e-5


def test_a_carried_and_diffusing_scalar_has_second_order(wisp):
    errors = []
    for n in 32, 64:
        run = Run(
            wisp,
            f"""
            domain: {{size: [2*pi, 2*pi], resolution: {n}, boundary: periodic}}
            time: {{fps: 0.5, frames: 1}}
            fluid: {{diffusivity: {{density: 0.1}}, force: [1, 0]}}
            solver: {{advection: conservative}}
            initial: {{velocity: [0, -1], density: sin(x + y)}}""",
        )
        errors.append(abs(run.density[-1] - np.exp(-0.4) * np.sin(run.x + run.y)).mean())
    assert np.log2(errors[0] / errors[1]) > 1.8


def test_too_few_steps_for_fluxes_are_an_error(wisp):
    scene = """
        domain: {size: [1, 1], resolution: 20, boundary: periodic}
        time: {fps: 10, frames: 2}
        solver: {advection: conservative}
        initial: {velocity: [3, 4]}"""
    words = ["run", wisp.write("a.yaml", scene)]
    assert "take at least 10 steps" in wisp(*words, "--set=time.steps_per_frame=9", status=2).stderr
    assert wisp.json(*words, "--set=time.steps_per_frame=10")["steps"] == 20


def in_units(wisp, method, m, s, resolution=32):
    """With the metre and the second made m and s times as small."""
    return Run(
        wisp,
        f"""
        domain: {{size: [{m}, {m}], origin: [{-m}, 0], resolution: {resolution},
                 boundary: {{top: open}}}}
        time: {{fps: {2 / s}, frames: 2}}
        fluid: {{buoyancy: {{density: {m / s**2}}}, viscosity: {0.003 * m * m / s},
                diffusivity: {{density: {0.003 * m * m / s}}}}}
        initial: {{density: 'exp(-((x/{m} + .5)^2 + (y/{m} - .25)^2)/.02)'}}
        obstacles:
          - {{name: a, sphere: {{center: [{-0.43 * m}, {0.6 * m}], radius: {0.1 * m}}}}}""",
        method=method,
    )


@BOTH_KINDS
@pytest.mark.parametrize(("m", "s"), [(1000, 1), (1e-4, 1e3), (100, 1e-3)])
def test_other_units_give_the_same_flow(wisp, method, m, s):
    usual, other = in_units(wisp, method, 1, 1), in_units(wisp, method, m, s)
    np.testing.assert_allclose(other.density, usual.density, atol=1e-4)
    np.testing.assert_allclose(other.velocity * s / m, usual.velocity, atol=1e-4)
    np.testing.assert_allclose(other["forces/a"] * s * s / m**3, usual["forces/a"], atol=1e-5)


@pytest.mark.parametrize(("method", "gain"), [("maccormack", 1.5), ("conservative", 3)])
def test_finer_grids_converge(wisp, method, gain):
    fields = [in_units(wisp, method, 1, 1, n).velocity[-1, 0] for n in (32, 64, 128)]
    coarse = [u.reshape(16, len(u) // 16, 16, -1, 3).mean(axis=(1, 3)) for u in fields]
    assert abs(coarse[0] - coarse[1]).mean() > gain * abs(coarse[1] - coarse[2]).mean()


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("initial.density=sqrt(x - 0.5)", "'sqrt(x - 0.5)' is not finite at ("),
        ("fluid.force=[log(0.05 - t), 0, 0]", "'log(0.05 - t)' is not finite at t = 0.05"),
        ("obstacles=[{sdf: log(y - 0.5)}]", "'log(y - 0.5)' is not finite at ("),
        ("domain.boundary.left={type: inflow, velocity: [1/y, 0, 0]}", "'1/y' is not finite at ("),
    ],
)
def test_a_formula_that_fails_is_named(wisp, setting, said):
    line = wisp("run", "plume", "--resolution=8", "--set", setting, "--quiet", status=2).stderr
    assert said in line
    assert "--set " + setting[:12] in line


def test_emitter_values_follow_their_formulas(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [1, 1], resolution: 8}
        time: {fps: 10, frames: 10}
        emitters:
          - {box: {min: [0, 0], max: [0.5, 0.5]}, rate: 2*t, temperature: 1 + t, stop: 0.75}""",
    )
    assert run["smoke"][-1] == pytest.approx(0.25 * 0.75**2)
    assert run.temperature[-1].max() == pytest.approx(
        1.75, abs=0.05 / 2
    )  # mid-way through the last 0.05 s

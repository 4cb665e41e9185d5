"""The list of forces."""

import numpy as np
import pytest
from runs import BOTH_KINDS, Run


def periodic(wisp, forces, *flags, size=(1, 1), resolution=8, fps=10, frames=10, **options):
    scene = f"""
        domain: {{size: {list(size)}, resolution: {resolution}, boundary: periodic}}
        time: {{fps: {fps}, frames: {frames}}}
        forces: {forces}"""
    return Run(wisp, scene, *flags, **options)


@BOTH_KINDS
def test_the_fluid_takes_up_a_wind_at_its_rate(wisp, method):
    run = periodic(
        wisp, "[{wind: {velocity: [2, -1], rate: 3}, start: 0.25, stop: 0.72}]", method=method
    )
    share = -np.expm1(-3 * (np.clip(run["time"], 0.25, 0.72) - 0.25))
    np.testing.assert_allclose(run.velocity[:, 0, 3, 3], np.outer(share, [2, -1, 0]), 0, 1e-5)


def test_a_wind_blows_through_an_open_box(wisp):
    run = periodic(
        wisp, "[{wind: {velocity: [1, 0], rate: 5}}]", "--set=domain.boundary=open", frames=20
    )
    np.testing.assert_allclose(run.velocity[-1, ..., 0], 1, 0.01)


@pytest.mark.parametrize(
    ("drag", "speed"),
    [(2, lambda t: 5 * np.exp(-2 * t)), ("{quadratic: 2}", lambda t: 5 / (1 + 10 * t))],
)
def test_drag_slows_a_stream(on_each_engine, drag, speed):
    run = periodic(on_each_engine, f"[{{drag: {drag}}}]", "--set=initial.velocity=[3, 4]", frames=3)
    np.testing.assert_allclose(run.speed[:, 0, 2, 2], speed(run["time"]), 1e-5)


def test_a_vortex_turns_the_fluid_round_its_axis(wisp):
    force = "{vortex: {center: [0.5, 0, 0.5], strength: 2}, soft: 0.1,"
    force += " cylinder: {from: [0.5, -1, 0.5], to: [0.5, 2, 0.5], radius: 0.4}}"
    run = periodic(wisp, f"[{force}]", size=(1, 0.125, 1), resolution=32, fps=1000, frames=1)
    x, z = run.x - 0.5, run.z - 0.5
    r = np.hypot(x, z)
    ring = (r > 0.12) & (r < 0.3)
    wanted = 2e-3 * np.stack([z / r, 0 * r, -x / r], axis=-1)
    np.testing.assert_allclose(run.velocity[1][ring], wanted[ring], 0, 6e-5)


def test_a_bounded_force_gives_the_impulse_of_its_volume(wisp):
    force = "{acceleration: [t, 0], sphere: {center: [0.9, 0.5], radius: 0.2}, offset: [0, t/3]}"
    run = periodic(wisp, f"[{force}]", resolution=32, method="conservative")
    np.testing.assert_allclose(run.velocity[-1, ..., 0].mean(), np.pi * 0.04 / 2, 0.01)


def test_a_formula_of_place_and_time_gives_its_integral(on_each_engine):
    run = periodic(on_each_engine, "[{acceleration: ['cos(2*pi*y - t)', 0]}]", frames=5)
    phase = 2 * np.pi * run.y
    np.testing.assert_allclose(
        run.velocity[-1, ..., 0], np.sin(phase) - np.sin(phase - 0.5), 0, 5e-4
    )


FORMULAS = [
    "-y^2 + 2^-y - 2^y^2/3*y - -y",
    "y < 0.3 || y >= 0.8 && y != 1 ? 1 - y - y : y > 0.6 ? e : (y <= 0.5) + (y == y)",
    "tan(y) + asin(y) + acos(y/2) + atan(y) + sinh(y) + cosh(y) + tanh(y) + asinh(y)",
    "acosh(1 + y) + atanh(y) + sqrt(y) + exp(y) + ln(y) + log2(y) + log10(y) + erf(y) + pi",
    "sign(y - .5) + floor(3*y) + ceil(5*y) + round(4.2*y) + abs(y - 0.4) + atan2(y, -1)",
    "pow(y, 1.5) + mod(-y, 0.3) + clamp(y, 0.2, 0.7) + mix(2, y, y) + smoothstep(0.1, 0.9, y)",
    "min(y, 0.5, 1 - y) + max(y) + hypot(y, 1, 2*y) + hypot(-y) + (y - 1)^3 + 1e-1/(y + 1)",
    "noise(7*y - 3) + noise(2.5, 5*y, -1.25, 3) + noise(1, 2, 9*y)",
]


def test_the_engine_gives_a_formula_the_value_that_the_host_does(on_each_engine):
    for formula in FORMULAS:
        start = f"--set=initial.density='{formula}'"
        run = periodic(
            on_each_engine, f"[{{acceleration: ['{formula}', 0]}}]", start, fps=1000, frames=1
        )
        np.testing.assert_allclose(
            1000 * run.velocity[1, ..., 0], run.density[0], 2e-5, 2e-5, formula
        )


def test_a_formula_that_is_not_finite_is_named(wisp):
    scene = "domain: {resolution: 8}\nforces: [{acceleration: [sqrt(x - 0.5), 0, 0]}]"
    said = wisp("run", wisp.write("s.yaml", scene), status=2).stderr
    assert "s.yaml:2:26: 'sqrt(x - 0.5)' is not finite" in said


def kick(wisp, dimensions, more="", *flags):
    """The acceleration of a turbulence, from one short step."""
    force = f"[{{turbulence: {{strength: 3, size: 0.125{more}}}}}]"
    options = {"size": [1] * dimensions, "resolution": 144 // dimensions, "fps": 1e4, "frames": 1}
    run = periodic(wisp, force, *flags, **options)
    return 1e4 * run.velocity[1], run


@pytest.mark.parametrize("dimensions", [2, 3])
def test_turbulence_has_its_strength_and_no_divergence(wisp, dimensions):
    a, run = kick(wisp, dimensions)
    assert np.sqrt((a**2).sum(axis=-1).mean()) == pytest.approx(3, rel=0.15)
    assert abs(a.mean(axis=(0, 1, 2))).max() < 1e-4
    assert abs(run.pressure[1]).max() < 1e-3


def test_turbulence_follows_its_seed_on_each_engine_and_evolves(on_each_engine):
    own = kick(on_each_engine, 2)[0]
    on_each_engine.flags = ["--engine=cpu"]
    np.testing.assert_allclose(own, kick(on_each_engine, 2, "", "--precision=f64")[0], 0, 1e-3)
    for other in ", seed: 1", ", speed: 2e4":
        assert abs(np.corrcoef(own.ravel(), kick(on_each_engine, 2, other)[0].ravel())[0, 1]) < 0.3


@pytest.mark.parametrize(
    ("forces", "speed"),
    [
        ("[{wind: {velocity: [1, 0], rate: 100}}, {drag: 100}, {drag: 200}]", 0.25),
        ("[{drag: 1000}, {acceleration: [100, 0]}]", 0.1),
    ],
)
def test_stiff_winds_and_drags_settle_where_their_sum_says(on_each_engine, forces, speed):
    run = periodic(on_each_engine, forces, frames=3)
    np.testing.assert_allclose(run.velocity[1:, ..., 0], speed, 1e-5)


def test_the_fluid_outside_an_open_box_feels_a_quadratic_drag(wisp):
    flags = "--set=domain.boundary=open", "--set=initial.velocity=[1, 0]"
    run = periodic(wisp, "[{drag: {quadratic: 5}}]", *flags, fps=50, frames=50)
    np.testing.assert_allclose(run.velocity[-1, ..., 0], 1 / 6, 0.03)

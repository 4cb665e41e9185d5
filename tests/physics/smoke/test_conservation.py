"""With default settings, smoke and heat are conserved, keep their bounds, and cross no wall."""

import numpy as np
import pytest
from conftest import SANITIZED
from runs import BOTH_KINDS, Run

FRAMES = 10 if SANITIZED else 100
PADDLE = "{box: {min: [0.25, 0.45], max: [0.75, 0.55]}, rotate: {degrees: 180*t}}"
OBSTACLES = {
    "none": "",
    "thin shelf": "{box: {min: [-1, 0.384], max: [0.8, 0.388]}}",
    "disc": "{sphere: {center: [0.43, 0.7], radius: 0.13}}",
    "paddle": PADDLE,
    "thin blade": "{box: {min: [0.3, 0.499], max: [0.7, 0.501]}, rotate: {degrees: 150*t}}",
    "shaking disc": "{sphere: {center: [0.5, 0.7], radius: 0.12}, offset: [0.25*sin(3*t), 0]}",
}


def assert_constant(totals, share=1e-5):
    np.testing.assert_allclose(totals, totals[0], rtol=share)


@BOTH_KINDS
@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_a_sealed_box_keeps_its_smoke_and_its_even_heat(wisp, obstacle, method):
    steps = 10 if method == "maccormack" else "auto"
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 40}}
        time: {{fps: 10, frames: {FRAMES}, steps_per_frame: {steps}}}
        fluid: {{buoyancy: {{density: 3}}}}
        initial: {{density: "hypot(x - 0.35, y - 0.2) < 0.15", temperature: 293}}
        obstacles: [{OBSTACLES[obstacle]}]
        output: {{every: 5}}""",
        method=method,
    )
    assert run["max_speed"].max() > 0.5
    assert_constant(run["smoke"])
    assert 0 <= run.density.min() + 1e-6 <= run.density.max() <= 1.001
    np.testing.assert_allclose(run.temperature[run.solid < 1], 293, rtol=1e-3)


@pytest.mark.parametrize("cfl", [0.4, 3, 30])
@pytest.mark.parametrize("diffusivity", [0, 1e-5, 0.05])
def test_each_room_keeps_its_own_at_any_step(on_each_engine, cfl, diffusivity):
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [2, 1, 0.5], resolution: 24}}
        time: {{fps: 2, frames: 4, cfl: {cfl}}}
        fluid: {{buoyancy: {{density: 2}}, diffusivity: {{density: {diffusivity}}}}}
        initial: {{density: "y < 0.3 && abs(abs(x - 1) - 0.5) < 0.3 ? (x < 1 ? 1 : 0.5) : 0"}}
        obstacles:
          - {{box: {{min: [0.995, -1, -1], max: [1.005, 2, 2]}}}}
          - {{sphere: {{center: [0.6, 0.6, 0.2], radius: 0.17}}}}""",
    )
    for room in run.x < 1, run.x > 1:
        assert_constant(run.total(region=room))
    assert -1e-3 < run.density.min() <= run.density.max() <= 1.001
    assert run.density[..., run.x > 1].max() <= 0.5005


@pytest.mark.parametrize("tolerance", [1e-3, 1e-6])
def test_a_uniform_field_stays_uniform_to_the_tolerance(wisp, tolerance):
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 32}}
        time: {{fps: 10, frames: 30}}
        solver: {{tolerance: {tolerance}}}
        initial: {{density: 1}}
        emitters: [{{box: {{min: [0.2, 0.15], max: [0.35, 0.25]}}, velocity: [1, 0]}}]
        obstacles: [{OBSTACLES["disc"]}]""",
        "--precision=f64",
    )
    assert abs(run.density[run.solid < 1] - 1).max() <= tolerance
    assert_constant(run.total(), tolerance / 100)


@pytest.mark.parametrize("z", ["", ", 0.5"])
def test_a_thin_shell_that_moves_and_turns_keeps_its_smoke_even(wisp, z):
    low, high = z and ", 0.3", z and ", 0.7"
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1{z and ", 1"}], resolution: 24}}
        time: {{fps: 10, frames: {FRAMES // 5}}}
        initial: {{density: "max(abs(x - 0.49), abs(y - 0.5){z and ", abs(z - 0.5)"}) < 0.2"}}
        obstacles:
          - box: {{min: [0.29, 0.3{low}], max: [0.69, 0.7{high}]}}
            hollow: 0.004
            offset: [0.1*sin(3*t), 0{z and ", 0.05*t"}]
            rotate: {{{z and "axis: [0, 0, 1], "}degrees: 40*t}}""",
    )
    assert_constant(run["smoke"])
    for t, density in zip(run["time"], run.density, strict=True):
        turned = (run.x - 0.49 - 0.1 * np.sin(3 * t) + 1j * (run.y - 0.5)) / np.exp(
            1j * np.radians(40 * t)
        )
        beyond = (
            np.max(
                [abs(turned.real), abs(turned.imag), abs(run.z - 0.5 - 0.05 * t) * bool(z)], axis=0
            )
            - 0.2
        )
        assert density[beyond > run.h / 2].sum() <= 1e-6 * density.sum()
        np.testing.assert_allclose(density[beyond < -run.h / 2], 1, atol=1e-3)


@pytest.mark.parametrize("velocity", ["3, -2, 1", "-1, 4, -5"])
def test_blobs_far_apart_go_round_a_periodic_box_whole(on_each_engine, velocity):
    """Only cells near a scalar are swept, so any that were missed would lose some of it."""
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [1, 0.75, 0.75], resolution: 48, boundary: periodic}}
        time: {{fps: 10, frames: 3, steps_per_frame: 3}}
        initial:
          velocity: [{velocity}]
          density: hypot(x - 0.9, y - 0.07, z - 0.6) < 0.06
          temperature: hypot(x - 0.1, y - 0.6, z - 0.1) < 0.05
        output: {{fields: [density, temperature, solid]}}""",
    )
    assert_constant(run.density.sum(axis=(1, 2, 3), dtype=float), 1e-6)
    assert_constant(run.temperature.sum(axis=(1, 2, 3), dtype=float), 1e-6)
    assert (run.density[0] * run.density[1]).max() < 1e-6


def test_an_open_box_holds_what_came_in_less_what_left(wisp):
    """A slug of smoke enters a duct at 1 m/s for 0.5 s, and leaves 2 s later."""
    run = Run(
        wisp,
        """
        domain:
          size: [2, 0.25]
          resolution: 128
          boundary: {left: {type: inflow, velocity: [1, 0], density: t < 0.5}, right: open}
        time: {fps: 4, frames: 12}""",
    )
    t = run["time"]
    np.testing.assert_allclose(run["smoke"][t < 2], 0.25 * np.minimum(t[t < 2], 0.5), rtol=1e-5)
    assert run["smoke"][t == 2.25] == pytest.approx(0.25 * 0.25, rel=1e-3)
    assert run["smoke"][-1] < 1e-9


@pytest.mark.parametrize(
    "shape", ["sphere: {center: [0.5, 0.5], radius: 0.15}", "sdf: 'hypot(x - 0.5, y - 0.5) - 0.15'"]
)
def test_a_body_goes_round_a_periodic_box(on_each_engine, shape):
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [1, 1], resolution: 32, boundary: periodic}}
        time: {{fps: 5, frames: 10}}
        initial: {{density: y > 0.5}}
        obstacles: [{{{shape}, offset: [0.6*t, 0.35*t]}}]""",
    )
    np.testing.assert_allclose(run.solid.mean(axis=(1, 2, 3)), np.pi * 0.15**2, rtol=0.01)
    assert_constant(run["smoke"])


def test_a_total_changes_smoothly_as_a_body_is_shifted_within_a_cell(wisp):
    for shift in np.linspace(0, 1, 7) / 32:
        run = Run(
            wisp,
            f"""
            domain: {{size: [1, 1], resolution: 32}}
            time: {{frames: 0}}
            initial: {{density: 1}}
            obstacles:
              - box: {{min: [0.3, 0.3], max: [0.61, 0.52]}}
                offset: [{shift}, {shift / 2}]""",
        )
        assert run["smoke"][0] == pytest.approx(1 - 0.31 * 0.22, abs=0.2 / 32**2)

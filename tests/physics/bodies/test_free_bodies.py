"""Obstacles that the flow moves."""

import numpy as np
import pytest
from runs import Run


def box(wisp, obstacles, end, fluid="gravity: [0, -1]", size=(1, 1), resolution=48, fps=20):
    return Run(
        wisp,
        f"""
        domain: {{size: {list(size)}, resolution: {resolution}}}
        time: {{fps: {fps}, end: {end}}}
        fluid: {{{fluid}}}
        obstacles: {obstacles}""",
    )


def ball(name, center, radius, free):
    return f"{{name: {name}, sphere: {{center: {center}, radius: {radius}}}, free: {{{free}}}}}"


@pytest.mark.parametrize("density", [0.1, 0.5, 1, 2, 1000])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_body_sets_off_with_its_added_mass(wisp, dimensions, density):
    """That is the displaced mass for a cylinder, and half of it for a sphere. The walls add 6% to
    the first, and 3% to the second."""
    radius, added = (0.1, 1.06) if dimensions == 2 else (0.125, 0.515)
    body = ball("b", [0.5] * dimensions, radius, f"density: {density}")
    gravity = f"gravity: {[0, -1, 0][:dimensions]}"
    run = box(wisp, f"[{body}]", 0.25, gravity, [1] * dimensions, 96 // (dimensions - 1), 40)
    wanted = (1 - density) / (density + added)
    acceleration = np.diff(run["bodies/b/velocity"][4:, 1]) * 40
    assert acceleration.mean() == pytest.approx(wanted, rel=0.06, abs=1e-6)
    np.testing.assert_allclose(acceleration, wanted, 0.15, 1e-6)


def test_a_light_body_rises_steadily_and_stops_at_the_top(on_each_engine):
    body = ball("b", [0.25, 0.3], 0.1, "density: 0.1")
    run = box(
        on_each_engine, f"[{body}]", 2.5, "gravity: [0, -1], viscosity: 0.002", (0.5, 0.8), 32, 10
    )
    y = run["bodies/b/position"][:, 1]
    assert np.diff(y).min() > -0.1 * run.h
    assert y.max() < 0.7 + 0.1 * run.h
    assert y[-1] > 0.7 - run.h


def test_a_heavy_body_swings_and_fades_as_its_spring_and_damper_say(wisp):
    mass = 1e4 * np.pi * 0.01
    free = f"density: 1e4, axes: [y], stiffness: {mass * 25}, damping: {mass}"
    run = box(wisp, f"[{ball('b', [0.5, 0.6], 0.1, free)}]", 2, "gravity: [3, -2]")
    t, omega = run["time"], np.sqrt(25 - 0.25)
    sag = 0.08 * (1 - np.exp(-t / 2) * (np.cos(omega * t) + np.sin(omega * t) / 2 / omega))
    np.testing.assert_allclose(run["bodies/b/position"][:, 1], 0.6 - sag, 0, 1.5e-3)
    np.testing.assert_allclose(run["bodies/b/position"][:, 0], 0.5, 0, 1e-12)


def test_a_heavy_bar_on_a_hinge_is_a_pendulum(wisp):
    bar = "box: {min: [0.45, 0.3], max: [0.55, 0.8]}, rotate: {degrees: 8, about: [0.5, 0.8]}"
    run = box(wisp, f"[{{name: b, {bar}, free: {{density: 1e4}}}}]", 4)
    omega = np.sqrt(0.25 / (0.5**2 / 3 + 0.1**2 / 12))
    wanted = -np.radians(8) * omega * np.sin(omega * run["time"])
    np.testing.assert_allclose(run["bodies/b/angular_velocity"][:, 2], wanted, 0, 0.006)


def test_a_disc_in_a_shear_turns_with_half_its_rate(wisp):
    run = Run(
        wisp,
        f"""
        domain:
          size: [2, 1]
          resolution: 96
          boundary:
            left: periodic
            right: periodic
            bottom: {{type: wall, velocity: [-0.5, 0]}}
            top: {{type: wall, velocity: [0.5, 0]}}
        time: {{fps: 5, end: 1}}
        fluid: {{viscosity: 0.3}}
        initial: {{velocity: [y - 0.5, 0]}}
        obstacles: [{ball("b", [1, 0.5], 0.1, "density: 1")}]""",
    )
    assert run["bodies/b/angular_velocity"][-1, 2] == pytest.approx(-0.5, rel=0.05)


@pytest.mark.parametrize("density", [3, 300])
def test_a_tilted_box_comes_to_lie_flat_on_the_floor(wisp, density):
    shape = "box: {min: [0.3, 0.25], max: [0.7, 0.41]}, rotate: {degrees: 20}"
    run = box(wisp, f"[{{name: b, {shape}, free: {{density: {density}}}}}]", 2, "gravity: [0, -10]")
    y = run["bodies/b/position"][:, 1]
    assert y.min() > 0.08 - 0.2 * run.h
    assert y[-1] < 0.08 + 0.5 * run.h
    assert abs(run["bodies/b/velocity"][-1, 1]) < 0.02


def test_balls_stack_on_a_shelf(wisp):
    free = "density: 5, axes: [y]"
    balls = ball("low", [0.5, 0.45], 0.1, free), ball("high", [0.5, 0.8], 0.1, free)
    shelf = "{box: {min: [0.3, 0.2], max: [0.7, 0.21]}}"
    run = box(wisp, f"[{shelf}, {', '.join(balls)}]", 1.5, "gravity: [0, -10]")
    low, high = (run[f"bodies/{name}/position"][:, 1] for name in ("low", "high"))
    assert min(low.min() - 0.31, (high - low).min() - 0.2) > -0.2 * run.h
    np.testing.assert_allclose([low[-1], high[-1]], [0.31, 0.51], 0, 0.5 * run.h)


def test_a_piston_pushes_a_ball_along(wisp):
    piston = "{box: {min: [0.1, 0.35], max: [0.2, 0.65]}, offset: [0.4*t, 0]}"
    run = box(wisp, f"[{piston}, {ball('b', [0.4, 0.5], 0.1, 'density: 50, axes: [x]')}]", 1, "")
    gap = run["bodies/b/position"][:, 0] - 0.1 - (0.2 + 0.4 * run["time"])
    assert gap.min() > -0.2 * run.h
    assert run["bodies/b/velocity"][-1, 0] == pytest.approx(0.4, rel=0.1)


def test_a_light_body_on_a_spring_gains_no_energy(wisp):
    body = ball("b", [0.5, 0.5], 0.15, "density: 0.1, axes: [y], stiffness: 3")
    speed = abs(box(wisp, f"[{body}]", 12, "gravity: [0, -0.1]")["bodies/b/velocity"][:, 1])
    assert 0.5 < speed[-30:].max() / speed[:30].max() < 1.1


@pytest.mark.parametrize("seed", range(6))
def test_plates_that_pile_up_in_a_viscous_fluid_stay_in_the_box(wisp, seed):
    rng, plates = np.random.default_rng(seed), []
    for y in 0.3, 0.7:
        low, high = np.array([0.5, y]) + np.outer([-1, 1], rng.uniform([0.1, 0.02], [0.25, 0.06]))
        turn, density = rng.uniform(-20, 20), rng.choice([0.1, 0.3, 3, 100])
        shape = f"box: {{min: {low.tolist()}, max: {high.tolist()}}}, rotate: {{degrees: {turn}}}"
        plates.append(f"{{{shape}, free: {{density: {density}}}}}")
    run = box(
        wisp, f"[{', '.join(plates)}]", 2.5, "gravity: [0, -9.81], viscosity: 1e-3", resolution=32
    )
    for n in range(2):
        assert abs(run[f"bodies/obstacle{n}/position"][:, :2] - 0.5).max() < 0.5
        assert abs(run[f"bodies/obstacle{n}/velocity"]).max() < 2 * np.sqrt(2 * 9.81)

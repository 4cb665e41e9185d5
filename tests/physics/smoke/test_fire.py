"""Combustion, and the volume that it makes."""

import numpy as np
import pytest
from runs import BOTH_KINDS, Run

MIXTURE = """
domain: {resolution: 4}
time: {fps: 10, end: 1}
fluid: {ambient: {temperature: 293}}
initial: {fuel: 0.5, temperature: 400}
combustion: {ignition: 350, rate: 3, heat: 800, smoke: 0.25}"""
SIDES = "left", "right", "bottom", "top", "back", "front"


@pytest.mark.parametrize("fps", [1, 37])
def test_a_uniform_mixture_burns_to_its_exact_heat_and_smoke(on_each_engine, fps):
    run = Run(on_each_engine, MIXTURE, f"--set=time.fps={fps}", scalars=["fuel", "flame"])
    fuel = 0.5 * np.exp(-3 * run["time"])
    for field, wanted in [
        (run.fuel, fuel),
        (run.flame, 3 * fuel),
        (run.temperature, 400 + 800 * (0.5 - fuel)),
        (run.density, 0.25 * (0.5 - fuel)),
    ]:
        np.testing.assert_allclose(field.T, np.broadcast_to(wanted, field.T.shape), 1e-5)
    np.testing.assert_allclose(run.budget("fuel")["combustion"], fuel - 0.5, 1e-5)
    np.testing.assert_allclose(run["totals/flame"], 3 * fuel, 1e-5)


def test_only_hot_fuel_burns(wisp):
    run = Run(
        wisp, MIXTURE, "--set=initial.temperature=349 + 2*(x < 0.5)", scalars=["fuel", "flame"]
    )
    is_hot = run.x < 0.5
    np.testing.assert_allclose(run.fuel[-1], 0.5 * np.exp(-3.0 * is_hot), 1e-5)
    np.testing.assert_array_equal(run.flame[-1] > 0, is_hot)


BALL = """
domain: {{size: {size}, resolution: 24, boundary: {sides}}}
time: {{fps: {fps}, end: 4}}
scalars: {{air: {{ambient: 1}}}}
initial: {{fuel: "{radius} < 0.15", temperature: 1}}
fluid: {{ambient: {{temperature: 1}}}}
combustion: {{ignition: 0.5, rate: 5, heat: 2, smoke: 1, expansion: 1.5}}"""
RADII = {2: "hypot(x - 0.5, y - 0.5)", 3: "hypot(x - 0.5, y - 0.5, z - 0.5)"}


def ball(dimensions, fps, sides="open"):
    return BALL.format(size=[1] * dimensions, radius=RADII[dimensions], fps=fps, sides=sides)


@BOTH_KINDS
@pytest.mark.parametrize(("dimensions", "fps"), [(2, 2), (2, 50), (3, 10)])
def test_a_burning_ball_pushes_out_the_volume_that_expansion_says(wisp, dimensions, fps, method):
    run = Run(wisp, ball(dimensions, fps), method=method, scalars=["fuel"])
    fuel = run.total("fuel")[0]
    np.testing.assert_allclose(run.total()[-1], fuel, 1e-4)
    air = run.budget("air")
    assert air["combustion"][-1] == pytest.approx(1.5 * fuel, rel=1e-4)
    assert run["divergence"][1] < 2e-3
    if fps == 50:  # where the steps resolve the burning
        assert run.density[-1].max() == pytest.approx(1 / 2.5, rel=0.01)
        out = -sum(run[f"flow/{side}"] for side in SIDES[:4])
        assert out.sum() / fps == pytest.approx(1.5 * fuel, rel=2e-3)


def test_expansion_on_each_engine(on_each_engine):
    run = Run(on_each_engine, ball(2, 10), "--frames=1", scalars=["fuel"])
    out = -sum(run[f"flow/{side}"][1] for side in SIDES[:4])
    assert run["steps"][1] == 1
    assert out / 10 == pytest.approx(1.5 * run.total("fuel")[0] * -np.expm1(-0.5), rel=2e-3)


def test_expansion_in_a_sealed_box_is_reported(wisp):
    assert (
        "cannot balance: a sealed region"
        in Run(wisp, ball(2, 10, "slip"), "--frames=3", status=4).said
    )


def test_the_budgets_of_a_fire_round_an_obstacle_close(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [1, 1.5], resolution: 48, boundary: {top: open}}
        time: {fps: 10, end: 1.5}
        fluid: {buoyancy: {temperature: 1}}
        combustion: {expansion: 1}
        emitters: [{sphere: {center: [0.5, 0.15], radius: 0.1}, fuel: 1, temperature: 1}]
        obstacles: [{sphere: {center: [0.55, 0.5], radius: 0.1}, offset: [0.1*t, 0]}]""",
    )
    burnt = -run.budget("fuel")["combustion"]
    assert burnt[-1] > 0.1
    np.testing.assert_allclose(run.budget("temperature")["combustion"], 5 * burnt)
    np.testing.assert_allclose(run.budget("density")["combustion"], burnt)

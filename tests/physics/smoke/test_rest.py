"""A fluid that is at rest, or comes to rest, stays there and raises no alarm."""

import itertools

import pytest
from runs import BOTH_KINDS, METHODS, Run

DIMENSIONS = pytest.mark.parametrize(("z", "resolution"), [("", 32), (", 0.5", 12)])


@METHODS
@DIMENSIONS
@pytest.mark.parametrize("viscosity", [0, 0.1])
def test_a_flow_stops_with_its_inflow(wisp, method, z, resolution, viscosity):
    run = Run(
        wisp,
        f"""
        domain:
          size: [2, 1{z}]
          resolution: {resolution}
          boundary:
            left: {{type: inflow, velocity: ["max(0, 1 - 4*t)", 0{z and ", 0"}]}}
            right: open
        time: {{fps: 20, frames: 60}}
        fluid: {{viscosity: {viscosity}}}
        output: {{every: 60}}""",
        method=method,
    )
    assert run["max_speed"][0] == pytest.approx(1, rel=1e-3)
    assert run["max_speed"][7:].max() < 1e-3


@METHODS
@DIMENSIONS
def test_a_flow_stops_with_its_piston(wisp, method, z, resolution):
    run = Run(
        wisp,
        f"""
        domain: {{size: [2, 1{z}], resolution: {resolution}, boundary: {{left: open, right: open}}}}
        time: {{fps: 30, frames: 90}}
        obstacles:
          - box: {{min: [0.3, -1{z and ", -1"}], max: [0.7, 2{z and ", 2"}]}}
            offset: ["0.5*smoothstep(0, 1, t)", 0{z and ", 0"}]
        output: {{every: 90}}""",
        method=method,
    )
    assert run["max_speed"][15] == pytest.approx(0.75, rel=0.01)
    assert run["max_speed"][33:].max() < 1e-3


@BOTH_KINDS
@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_a_viscous_flow_decays_through_the_whole_range(on_each_engine, method, precision):
    run = Run(
        on_each_engine,
        """
        domain: {size: [1, 1], resolution: 8, boundary: wall}
        time: {fps: 1, frames: 120, steps_per_frame: 1}
        fluid: {diffusivity: {density: 1}, decay: {density: 10}, viscosity: 1}
        initial: {velocity: [sin(6*y)/20, cos(5*x)/20], density: x}
        output: {every: 120}""",
        f"--precision={precision}",
        method=method,
    )
    assert run.density[-1].max() < {"f32": 1e-36, "f64": 1e-306}[precision]
    assert run.speed[-1].max() < 1e-6


@pytest.mark.parametrize("tolerance", [1e-3, 1e-8])
@pytest.mark.parametrize("resolution", [23, 31, 32, 47])
@pytest.mark.parametrize("boundary", ["slip", "{left: periodic, right: periodic}"])
def test_layers_rest_at_any_tolerance(wisp, tolerance, resolution, boundary):
    run = Run(
        wisp,
        f"""
        domain: {{size: [2, 1], resolution: {resolution}, boundary: {boundary}}}
        time: {{fps: 5, frames: 400}}
        fluid: {{buoyancy: {{temperature: 1}}}}
        solver: {{advection: conservative, tolerance: {tolerance}}}
        initial: {{temperature: 10*y}}
        output: {{every: 400}}""",
    )
    assert run["max_speed"].max() < 2e-3


def test_a_diffusion_solve_that_stops_short_is_named_also_after_a_resume(wisp):
    """Heat must travel along a corridor of 4096 cells, which takes as many iterations."""
    walls = [
        f"{{box: {{min: [{x}, {y}], max: [{x + 64}, {y + 0.01}]}}}}"
        for x, y in zip(itertools.cycle([-1, 1]), range(1, 64))
    ]
    scene = f"""
        domain: {{size: [64, 64], resolution: 64}}
        time: {{frames: 1}}
        fluid: {{diffusivity: {{temperature: 1e11}}}}
        initial: {{temperature: y < 1, density: 1}}
        obstacles: [{", ".join(walls)}]"""
    words = "run", wisp.write("maze.yaml", scene), "--precision=f64", "-o", "out.h5"
    for more in [], ["--resume"]:
        said = wisp(*words, *more, status=4).stderr
        assert "the temperature's diffusion solve stopped short" in said
        assert "in 1 step," in said
        assert "projection" not in said

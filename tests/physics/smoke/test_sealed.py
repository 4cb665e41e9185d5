"""The pressure has a mean of zero over the fluid of each sealed region."""

import h5py
import numpy as np
import pytest
from runs import BOTH_KINDS, METHODS, Run


def assert_mean_is_zero(run, region):
    for pressure, fluid in zip(run.pressure[1:], (1 - run.solid[1:]) * region, strict=True):
        spread = np.ptp(pressure[fluid > 0.5])
        assert spread > 0.01
        assert abs(np.average(pressure[fluid > 0], weights=fluid[fluid > 0])) < 1e-5 * spread


@METHODS
@pytest.mark.parametrize("viscosity", [0, 0.001])
def test_a_shaking_disc_makes_no_drift(wisp, method, viscosity):
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 32}}
        time: {{fps: 10, frames: 40}}
        fluid: {{viscosity: {viscosity}}}
        obstacles: [{{sphere: {{center: [0.5, 0.5], radius: 0.12}}, offset: [0.2*sin(3*t), 0]}}]
        output: {{every: 10}}""",
        method=method,
    )
    assert_mean_is_zero(run, 1)
    with h5py.File(wisp.folder / "out.checkpoint.h5") as state:
        stored = state["flow/pressure"][:, 2:-2, 2:-2][run.solid[-1] < 0.5]
    assert abs(stored.mean()) < 0.02 * np.ptp(stored)


@BOTH_KINDS
@pytest.mark.parametrize("top", ["slip", "open"])
@pytest.mark.parametrize("z", ["", ", 0.25"])
def test_each_room_has_its_own_hydrostatic_pressure(on_each_engine, method, top, z):
    """A shelf at y = 1 parts two rooms, and the lower one holds a sealed box."""
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [1, 3{z}], resolution: 48, boundary: {{top: {top}}}}}
        time: {{fps: 10, frames: 2}}
        fluid: {{force: [0, -2{z and ", 0"}]}}
        solver: {{tolerance: 1e-6}}
        obstacles:
          - {{name: shelf, box: {{min: [-1, 1{z and ", -1"}], max: [2, 1.25{z and ", 1"}]}}}}
          - {{box: {{min: [.25, .125{z and ", -1"}], max: [.75, .625{z and ", 1"}]}}, hollow: .125}}
        probes: [{{name: high, at: [0.5, 2.5{z and ", 0.1"}]}}]""",
        method=method,
    )
    fluid = run.solid[-1] < 0.5
    boxed = (abs(run.x - 0.5) < 0.25) & (abs(run.y - 0.375) < 0.25)
    levels = []
    for room in fluid & (run.y > 1.1), fluid & (run.y < 1.1) & ~boxed, fluid & boxed:
        levels.append(3 if top == "open" and not levels else run.y[room].mean())
        wanted = 2 * (levels[-1] - run.y[room])
        np.testing.assert_allclose(run.pressure[-1][room], wanted, atol=1e-3)
    assert run["probes/high/pressure"][-1] == pytest.approx(2 * (levels[0] - 2.5), abs=1e-3)
    lift = 2 * (levels[1] - 1) - 2 * (levels[0] - 1.25)
    assert run["forces/shelf"][-1][1] == pytest.approx(lift * (0.25 if z else 1), abs=1e-3)


@BOTH_KINDS
def test_rooms_join_round_a_periodic_side(wisp, method):
    """Two walls make two rooms, one of which holds the periodic side and a paddle."""
    run = Run(
        wisp,
        """
        domain: {size: [4, 1], resolution: 96, boundary: {left: periodic, right: periodic}}
        time: {fps: 10, frames: 10}
        fluid: {viscosity: 0.01, buoyancy: {density: 1}}
        initial: {density: x*y}
        obstacles:
          - box: {min: [1, -1], max: [1.01, 2]}
          - box: {min: [2, -1], max: [2.2, 2]}
          - {sphere: {center: [3, 0.5], radius: 0.15}, offset: [0.2*sin(3*t), 0]}""",
        method=method,
    )
    between = (run.x > 1.005) & (run.x < 2.1)
    for region in between, ~between:
        assert_mean_is_zero(run, region)
    assert abs(run.pressure[-1][run.x < 1].mean()) > 0.01


def test_schroedingers_pressure_has_no_mean_beside_an_obstacle(wisp):
    run = Run(
        wisp,
        """
        model: schroedinger
        domain: {size: [4, 2], resolution: 48}
        time: {fps: 24, frames: 6}
        initial: {velocity: [0.5*pi, 0]}
        obstacles: [{sphere: {center: [1, 1], radius: 0.4}}]""",
        "--fields=velocity,pressure,solid",
    )
    assert_mean_is_zero(run, 1)

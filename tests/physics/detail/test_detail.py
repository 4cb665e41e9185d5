"""Smoke and flame on a finer grid than the flow's."""

import numpy as np
import pytest
from runs import Run

PLUME = """
domain: {{size: {}, resolution: {}, boundary: {{top: open}}}}
time: {{fps: 10, end: 1.2}}
fluid: {{buoyancy: {{temperature: 0.5}}}}
combustion: {{rate: 3, heat: 1, expansion: 0.5}}
emitters: [{{sphere: {{center: {}, radius: 0.13}}, release: {{fuel: 0.03}}, temperature: 1}}]"""
FIELDS = {"scalars": ["fuel", "flame"]}


def plume(wisp, dimensions, *flags):
    size, center = [1, 1.5, 1][:dimensions], [0.5, 0.2, 0.5][:dimensions]
    return Run(wisp, PLUME.format(size, 48 if dimensions == 2 else 24, center), *flags, **FIELDS)


def height(run, field):
    return np.average(run.y, weights=getattr(run, field)[-1])


@pytest.mark.parametrize(("dimensions", "factor"), [(2, 2), (2, 4), (3, 2)])
def test_the_large_motion_is_that_of_the_preview(wisp, dimensions, factor):
    preview, fine = (
        plume(wisp, dimensions),
        plume(wisp, dimensions, f"--set=output.detail={factor}"),
    )
    assert fine.h == preview.h / factor
    np.testing.assert_array_equal(fine["kinetic_energy"], preview["kinetic_energy"])
    both = fine.total() + fine.total("fuel")
    np.testing.assert_allclose(both, 0.03 * fine["time"], 0.01)
    for field in "density", "flame", "temperature":
        assert height(fine, field) == pytest.approx(height(preview, field), rel=0.1)
    assert fine.total("flame")[-1] == pytest.approx(preview.total("flame")[-1], rel=0.1)
    assert fine.density.min() > -1e-7 * fine.density.max()


def test_the_eddies_add_small_scales_alike_on_each_engine(on_each_engine):
    wisp, flag = on_each_engine, "--set=output.detail={{factor: 2, strength: {}}}"
    own = plume(wisp, 2, flag.format(2), "--frames=8")
    wisp.flags = ["--engine=cpu"]
    exact, calm = (plume(wisp, 2, flag.format(s), "--frames=8", "--precision=f64") for s in (2, 0))
    np.testing.assert_allclose(own.density, exact.density, 0, 5e-3)
    lopsided = [abs(run.density[-1] - run.density[-1, ..., ::-1]).max() for run in (calm, exact)]
    assert lopsided[0] < 0.005 < 0.05 < lopsided[1]


def test_a_stream_carries_fine_stripes_round_a_periodic_box(wisp):
    run = Run(
        wisp,
        """
        domain: {resolution: 8, boundary: periodic}
        time: {fps: 4, end: 1}
        initial: {velocity: [1, -0.5, 0.25], density: 1 + sin(2*pi*(x + 2*y + z)), temperature: y}
        output: {detail: 4}""",
    )
    np.testing.assert_allclose(
        run.density[-1], 1 + np.sin(2 * np.pi * (run.x + 2 * run.y + run.z - 0.25)), 0, 0.15
    )
    np.testing.assert_allclose(run.velocity[-1] - [1, -0.5, 0.25], 0, 0, 1e-5)
    middle = abs(run.y - 0.5) < 0.4
    np.testing.assert_allclose(run.temperature[0][middle], run.y[middle], 0, 1e-6)


def test_no_detail_crosses_a_thin_wall(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [1, 1], resolution: 24}
        time: {fps: 5, end: 2}
        fluid: {buoyancy: {density: 2}, diffusivity: {density: 1e-3}}
        output: {detail: {factor: 4, strength: 3}}
        emitters:
          - {sphere: {center: [0.3, 0.2], radius: 0.1}, release: {density: 0.05}, temperature: 1}
        obstacles: [{sdf: abs(y - 0.6 - 0.3*(x - 0.5)) - 1e-3}]""",
    )
    beyond = run.y > 0.6 + 0.3 * (run.x - 0.5) + 1 / 24
    assert not run.density[-1][beyond].any()
    assert not run.temperature[-1][beyond].any()
    assert run.density[-1].mean() == pytest.approx(0.1, rel=0.05)


BOX = """
domain: {size: [1, 1], resolution: 32}
time: {fps: 10, end: 1}
fluid: {buoyancy: {density: 1}, diffusivity: {density: 0.002}}
"""
BALL = "{sphere: {center: [0.5, 0.3], radius: 0.1}"


@pytest.mark.parametrize(
    "keys",
    [
        [f"obstacles=[{BALL}, density: 1}}]"],
        ["domain.boundary.bottom={type: wall, density: 1}"],
        [
            f"emitters=[{BALL}, release: {{density: 0.02}}}}]",
            "obstacles=[{box: {min: [0.3, 0], max: [0.7, 0.32]}}]",
        ],
    ],
    ids=["obstacle", "wall", "buried release"],
)
def test_the_detail_gets_what_surfaces_give(wisp, keys):
    run = Run(wisp, BOX, "--set=output.detail=2", *(f"--set={key}" for key in keys))
    assert run["smoke"][-1] > 0.015
    assert run.total()[-1] == pytest.approx(run["smoke"][-1], rel=0.1)


def test_a_moving_obstacle_leaves_no_hole_in_a_fog(on_each_engine):
    keys = "initial.density=1", "fluid={}", f"obstacles=[{BALL}, offset: [0.3*sin(4*t), 0]}}]"
    run = Run(on_each_engine, BOX, "--set=output.detail=2", *(f"--set={key}" for key in keys))
    np.testing.assert_allclose(run.density[run.solid == 0], 1, 0.01)

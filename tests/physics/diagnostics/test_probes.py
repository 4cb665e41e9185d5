"""A probe reads the fluid on its own side of a wall, and nothing of the wall's inside."""

import h5py
import numpy as np
import pytest
from runs import Run

H = 1 / 24


def readings(run, field, count):
    """As (probe, frame, …)."""
    return np.array([run[f"probes/probe{n}/{field}"] for n in range(count)])


def probes(points):
    return f"probes: {[{'at': point} for point in np.asarray(points).tolist()]}".replace("'", "")


def wall(wisp, kind, centre, degrees, thickness, dimensions):
    """A wall through (centre, 0.5), whose normal is x turned by so many degrees."""
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    if kind == "sdf":
        return f"sdf: 'abs({c}*(x - {centre}) + {s}*(y - 0.5)) - {thickness / 2}'"
    if kind == "mesh":
        corners = [
            (centre - s * u, 0.5 + c * u, z) for u, z in [(-2, -1), (2, -1), (2, 1), (-2, 1)]
        ]
        wisp.write("sheet.obj", "".join("v {} {} {}\n".format(*v) for v in corners) + "f 1 2 3 4\n")
        return "mesh: {file: sheet.obj}"
    low, high = [centre - thickness / 2, -2, -1], [centre + thickness / 2, 3, 1]
    box = f"min: {low[:dimensions]}, max: {high[:dimensions]}"
    return f"box: {{{box}}}, rotate: {{degrees: {degrees}}}"


def beside(centre, degrees, heights, dimensions):
    """Points at those signed heights above the wall's middle, and at random places along it."""
    random = np.random.default_rng(1)
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    along, z = random.uniform(-0.3, 0.3, len(heights)), random.uniform(0, 4 * H, len(heights))
    points = centre + c * heights - s * along, 0.5 + s * heights + c * along, z
    return np.transpose(points[:dimensions])


def domain(dimensions, boundary="slip"):
    return f"domain: {{size: {[1, 1, 4 * H][:dimensions]}, resolution: 24, boundary: {boundary}}}"


HEIGHTS = H * np.outer([-1, 1], np.geomspace(0.03, 1.2, 20)).ravel()


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("degrees", [0, 17, 45])
@pytest.mark.parametrize("kind", ["box", "sdf", "mesh"])
@pytest.mark.parametrize("moves", [False, True])
def test_a_thin_wall_hides_the_other_side(wisp, kind, degrees, dimensions, moves):
    """A wall that moves does so with a stream, in which all is carried along unchanged."""
    centre, speed = 0.5 + 0.27 * H, 2.4 * H * moves
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    z = ", 0" * (dimensions - 2)
    shape = wall(wisp, kind, centre, degrees, H / 100, dimensions)
    run = Run(
        wisp,
        f"""
        {domain(dimensions, "{left: open, right: open}")}
        time: {{fps: 3, frames: 3}}
        initial:
          velocity: [{speed}, 0{z}]
          temperature: '{c}*(x - {centre}) + {s}*(y - 0.5) < 0 ? 100 : 0'
          density: '{c}*(x - {centre}) + {s}*(y - 0.5) < 0 ? 0 : 1'
        obstacles: [{{{shape}, offset: [{f"{speed}*t" if moves else 0}, 0{z}]}}]
        {probes(beside(centre + speed, degrees, HEIGHTS, dimensions))}""",
    )
    heat, smoke = (readings(run, name, 40)[:, -1] for name in ("temperature", "density"))
    np.testing.assert_allclose(heat, 100 * (HEIGHTS < 0), atol=1)
    np.testing.assert_allclose(smoke, HEIGHTS > 0, atol=0.01)


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("centre", [0.5, 0.5 + 0.27 * H, 0.5 + 0.7 * H])
def test_each_side_keeps_its_own_stream(on_each_engine, centre, precision):
    """With no viscosity the streams slip past the wall, so neither has any vorticity."""
    run = Run(
        on_each_engine,
        f"""
        {domain(2, "{bottom: periodic, top: periodic}")}
        time: {{frames: 2}}
        initial: {{velocity: [0, 'x < {centre} ? 2 : -1']}}
        obstacles: [{{{wall(on_each_engine, "box", centre, 0, H / 100, 2)}}}]
        {probes(beside(centre, 0, HEIGHTS, 2))}""",
        f"--precision={precision}",
    )
    wanted = np.outer(np.where(HEIGHTS < 0, 2, -1), [0, 1, 0])
    np.testing.assert_allclose(readings(run, "velocity", 40)[:, -1], wanted, atol=1e-4)
    assert abs(readings(run, "vorticity", 40)).max() < 1e-3


def test_each_side_keeps_its_own_pressure(wisp):
    """Fluid at rest, which is heavy on the left alone and open at the top."""
    centre = 0.5 + 0.27 * H
    points = beside(centre, 0, HEIGHTS, 2)
    run = Run(
        wisp,
        f"""
        {domain(2, "{top: open}")}
        time: {{frames: 1, steps_per_frame: 1}}
        solver: {{tolerance: 1e-5}}
        fluid: {{buoyancy: {{density: -10}}}}
        initial: {{density: x < {centre}}}
        obstacles: [{{{wall(wisp, "box", centre, 0, H / 100, 2)}}}]
        {probes(points)}""",
    )
    pressure = readings(run, "pressure", 40)[:, -1]
    assert abs(pressure[HEIGHTS > 0]).max() < 0.01
    np.testing.assert_allclose(pressure[HEIGHTS < 0], 10 * (1 - points[HEIGHTS < 0, 1]), atol=0.01)


def test_a_wall_across_a_periodic_side_hides_the_other_end(wisp):
    run = Run(
        wisp,
        f"""
        {domain(2, "periodic")}
        time: {{frames: 0}}
        initial: {{density: x > 0.5}}
        obstacles: [{{box: {{min: [0.002, -1], max: [0.003, 2]}}}}]
        {probes([[0.995, 0.3], [0.001, 0.3], [0.004, 0.3]])}""",
    )
    np.testing.assert_allclose(readings(run, "density", 3)[:, 0], [1, 1, 0], atol=1e-6)


def test_a_wall_hides_the_other_side_in_the_wave_model(wisp):
    """The particles start in the left half, so the density on the right is 0 but for their share of
    the first cells past the wall."""
    name = wisp.write(
        "s.yaml",
        """
        model: schroedinger
        domain: {size: [1, 1], resolution: 16}
        time: {frames: 0}
        obstacles: [{box: {min: [0.499, -1], max: [0.501, 2]}}]
        particles: {count: 20000, region: {box: {min: [0.1, 0], max: [0.49, 1]}}}
        probes: [{at: [0.498, 8.5/16]}, {at: [0.502, 8.5/16]}]""",
    )
    wisp("run", name, "-o", "out.h5")
    with h5py.File(wisp.folder / "out.h5") as frames:
        cells = frames["VTKHDF/CellData/density"][0, 0, 8, 7:9]
        got = [frames[f"diagnostics/probes/probe{n}/density"][0] for n in range(2)]
    assert cells[0] > 5 * cells[1]
    np.testing.assert_allclose(got, cells, rtol=1e-5)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("kind", ["box", "sdf"])
@pytest.mark.parametrize("face", [0, 0.3, 0.6])
def test_a_thick_wall_dilutes_nothing(wisp, kind, face, dimensions):
    """Down to probes on its very surface; one deep inside reads the wall."""
    centre, half = 0.5 + face * H, 3 * H
    heights = np.append(HEIGHTS + np.sign(HEIGHTS) * half, [half, -half, 0])
    run = Run(
        wisp,
        f"""
        {domain(dimensions, "periodic")}
        time: {{frames: 2}}
        initial: {{velocity: {[0, 2, 1][:dimensions]}, density: 3}}
        obstacles: [{{{wall(wisp, kind, centre, 0, 2 * half, dimensions)}}}]
        {probes(beside(centre, 0, heights, dimensions))}""",
    )
    in_fluid = heights != 0
    wanted = np.outer(in_fluid, [0, 2, dimensions - 2])
    np.testing.assert_allclose(readings(run, "velocity", 43)[:, -1], wanted, atol=1e-4)
    np.testing.assert_allclose(readings(run, "density", 43)[:, -1], 3 * in_fluid, atol=1e-4)
    assert abs(readings(run, "vorticity", 43)).max() < 1e-3


@pytest.mark.parametrize("thickness", [H / 100, 3.3 * H])
def test_with_viscosity_the_velocity_falls_to_that_of_the_wall(wisp, thickness):
    """Couette's flow, between a wall that slides at 1 m/s and two sides at rest."""
    centre = 0.5 + 0.27 * H
    heights = HEIGHTS + np.sign(HEIGHTS) * thickness / 2
    run = Run(
        wisp,
        f"""
        {domain(2, "{all: wall, bottom: periodic, top: periodic}")}
        time: {{fps: 10, frames: 10}}
        fluid: {{viscosity: 1}}
        obstacles: [{{{wall(wisp, "box", centre, 0, thickness, 2)}, offset: [0, t]}}]
        {probes(beside(centre, 0, heights, 2))}""",
    )
    gap = np.where(heights < 0, centre, 1 - centre) - thickness / 2
    speed, curl = readings(run, "velocity", 40)[:, -1, 1], readings(run, "vorticity", 40)[:, -1, 2]
    np.testing.assert_allclose(speed, 1 - abs(HEIGHTS) / gap, atol=2e-3)
    np.testing.assert_allclose(curl, -np.sign(heights) / gap, rtol=0.01)

"""Keyframes, and series of meshes."""

import numpy as np
import pytest
from runs import Run
from scipy.spatial import ConvexHull


@pytest.mark.parametrize("ease", ["linear", "smooth", "step"])
def test_keyframes_give_their_integral(wisp, ease):
    keys = f"{{keys: [[0.1, 1], [0.5, 2], [0.7, 8]], ease: {ease}}}"
    scene = f"""
        domain: {{resolution: 4, boundary: periodic}}
        time: {{fps: 4, end: 0.75}}
        fluid: {{force: [{keys}, 0, 0]}}
        emitters: [{{sdf: -1, rate: {keys}}}]"""
    wanted = {"step": 0.1 + 0.4 + 0.4 + 0.4}.get(ease, 0.1 + 0.6 + 1 + 0.4)
    run = Run(wisp, scene)
    np.testing.assert_allclose([run.density[-1], run.velocity[-1, ..., 0]], wanted, 1e-4)


def test_a_vector_follows_its_keyframes_and_resumes(wisp):
    scene = """
        domain: {size: [1, 1], resolution: 16}
        time: {fps: 4, frames: 3}
        obstacles:
          - name: o
            sphere: {center: [0.3, 0.5], radius: 0.1}
            offset: {keys: [[0, [0, 0]], [1, [0.4, 0]]], ease: smooth}"""
    run = Run(wisp, scene)
    t = run["time"]
    np.testing.assert_allclose(run["bodies/o/position"][:, 0], 0.3 + 0.4 * t * t * (3 - 2 * t))
    words = (
        "run",
        "scene.yaml",
        "--fields=density,temperature,velocity,pressure,solid",
        "-o",
        "out.h5",
        "--resume",
    )
    wisp(*words, "--frames=4")
    assert (
        "obstacles.0.offset"
        in wisp(*words, "--set=obstacles.0.offset.ease=linear", status=2).stderr
    )


def write_sphere(wisp, name, radius, points=400, center=(0.5, 0.5, 0.5)):
    n = np.arange(points)
    z, angle = 1 - (2 * n + 1) / points, n * np.pi * (3 - 5**0.5)
    unit = np.stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z], 1)
    hull = ConvexHull(unit)
    lines = [
        f"v {x} {y} {z}"
        for x, y, z in center + radius * unit * (4 * np.pi / 3 / hull.volume) ** (1 / 3)
    ]
    wisp.write(name, "\n".join([*lines, *(f"f {a} {b} {c}" for a, b, c in hull.simplices + 1)]))


SWELLING = """
domain: {resolution: 32, boundary: open}
time: {fps: 10, frames: 5}
output: {budgets: true}
obstacles: [{mesh: {file: ball_%03d.obj, fps: 4}}]"""


@pytest.mark.parametrize("more_points", [0, 50])
def test_a_deforming_sphere_drives_the_flow_of_a_point_source(wisp, more_points):
    for n in range(3):
        write_sphere(wisp, f"ball_{n + 1:03}.obj", 0.15 + 0.025 * n, 400 + more_points * n)
    run = Run(wisp, SWELLING)
    radius = 0.15 + 0.1 * run["time"]
    np.testing.assert_allclose(
        run.solid.sum(axis=(1, 2, 3)) / 32**3, 4 / 3 * np.pi * radius**3, 0.03
    )
    out = -sum(values for name, values in run.series.items() if name.startswith("flow/"))
    np.testing.assert_allclose(out[1:], 4 * np.pi * radius[1:] ** 2 * 0.1, 0.05)
    r = np.linalg.norm([run.x - 0.5, run.y - 0.5, run.z - 0.5], axis=0)
    shell = (r > 0.25) & (r < 0.28)
    # The open sides of the cube draw more toward their middles than toward its corners.
    assert np.mean(run.speed[-1][shell] * r[shell] ** 2) == pytest.approx(0.1 * 0.2**2, rel=0.03)


def test_a_series_emits_and_is_placed_as_its_first_mesh(wisp):
    for n in range(2):
        write_sphere(wisp, f"ball_{n}.obj", 1, center=(0, 0, 3 * n))
    scene = """
        domain: {resolution: 32}
        time: {fps: 10, frames: 6}
        emitters:
          - {mesh: {file: ball_%d.obj, fps: 2, up: z, fit: 0.25, center: [0.5, 0.2, 0.5]},
             rate: 1}"""
    smoke = np.diff(Run(wisp, scene).density, axis=0)
    heights = [np.average((np.arange(32) + 0.5) / 32, weights=s.sum(axis=(0, 2))) for s in smoke]
    np.testing.assert_allclose(
        heights, 0.2 + 0.375 * np.minimum(np.arange(6) / 5 + 0.1, 1), 0, 0.01
    )


def test_a_series_is_read_a_frame_at_a_time_and_its_faults_are_named(wisp):
    for n in 1, 2, 4:
        write_sphere(wisp, f"ball_{n:03}.obj", 0.2, 30)
    name = wisp.write("s.yaml", SWELLING)
    assert "ball_003.obj is missing" in wisp.refusal("check", name)
    wisp.write("ball_003.obj", "v 1 2\n")
    wisp("run", name, "--frames=1", "--resolution=8")
    assert "ball_003.obj" in wisp("run", name, "--resolution=8", status=2).stderr


def test_a_series_that_only_shifts_drives_the_flow_of_a_rigid_mesh(wisp):
    corners = np.array(list(np.ndindex(2, 2, 2))) * 0.24 + [0.2, 0.38, 0.38]
    faces = [f"f {a} {b} {c}" for a, b, c in ConvexHull(corners).simplices + 1]
    for n in range(3):
        wisp.write(
            f"m{n}.obj", "\n".join([*(f"v {x + 0.06 * n} {y} {z}" for x, y, z in corners), *faces])
        )
    scene = "domain: {{resolution: 21}}\ntime: {{fps: 20, frames: 4}}\nobstacles: [{}]"
    rigid = Run(wisp, scene.format("{mesh: {file: m0.obj}, offset: [0.6*t, 0, 0]}"))
    series = Run(wisp, scene.format("{mesh: {file: m%d.obj, fps: 10}}"))
    np.testing.assert_allclose(series["kinetic_energy"][2:], rigid["kinetic_energy"][2:], 0.1)

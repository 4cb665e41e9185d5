"""Tracers among obstacles: none is lost, none is led astray, and none passes a wall."""

import itertools

import h5py
import numpy as np
import pytest

H = 1 / 32


def paths(wisp, scene, *flags):
    """As (frame, particle, 3)."""
    words = "--fields=particles", "-o", "out.h5", "--overwrite"
    wisp("run", wisp.write("s.yaml", scene), *words, *flags)
    with h5py.File(wisp.folder / "out.h5") as frames:
        return frames["particles/position"][:].astype(float)


def box(wisp, kind, low, high):
    """As a box, a formula or a mesh."""
    if kind == "box":
        return f"box: {{min: {low}, max: {high}}}"
    if kind == "sdf":
        slabs = [f"{a} - {x}, {x} - {b}" for x, a, b in zip("xyz", low, high, strict=False)]
        return f"sdf: 'max({', '.join(slabs)})'"
    corners = itertools.product(*zip([*low, -1][:3], [*high, 1][:3], strict=True))
    quads = "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"
    wisp.write("box.obj", "".join("v {} {} {}\n".format(*v) for v in corners) + quads)
    return "mesh: {file: box.obj}"


def assert_straight(x, step, period, tolerance):
    apart = (x - x[0] - np.arange(len(x))[:, None, None] * np.array(step)) / period
    assert abs(apart - apart.round()).max() < tolerance


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("model", ["smoke", "schroedinger"])
def test_none_is_lost_in_a_periodic_box(on_each_engine, model, dimensions, precision):
    """They go about four times round it in a step. One ball is cut off by a side."""
    balls = [[0.2, 0.5, 0.25][:dimensions], [0.95, 0.1, 0.2][:dimensions]]
    x = paths(
        on_each_engine,
        f"""
        model: {model}
        domain: {{size: {[1, 1, 0.5][:dimensions]}, resolution: 24, boundary: periodic}}
        time: {{fps: 0.5, frames: 4, steps_per_frame: 1}}
        initial: {{velocity: {[0.6 * np.pi, -0.4 * np.pi, 0][:dimensions]}}}
        obstacles: {[{"sphere": {"center": c, "radius": 0.15}} for c in balls]}
        particles: {{count: 500}}""",
        f"--precision={precision}",
    )
    for centre in balls:
        assert np.linalg.norm(x[..., :dimensions] - centre, axis=-1).min() >= 0.15
    assert (x[1:] != x[:-1]).any(axis=-1).mean() > 0.99


@pytest.mark.parametrize("cells", [0.7, 77.7])
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("kind", ["box", "sdf", "mesh"])
@pytest.mark.parametrize(("low", "thickness"), [(0.3, 0.01), (0, 4), (0.6, 3.7)])
def test_they_go_straight_along_a_plate(wisp, low, thickness, kind, dimensions, cells):
    low, high = 0.25 + low * H, 0.25 + (low + thickness) * H
    plate = box(wisp, kind, [-1, low, -1][:dimensions], [2, high, 1][:dimensions])
    step = [cells * H, 0, -0.4 * cells * H * (dimensions == 3)]
    x = paths(
        wisp,
        f"""
        domain: {{size: {[1, 0.5, 0.25][:dimensions]}, resolution: 32, boundary: periodic}}
        time: {{fps: 1, frames: 3, steps_per_frame: 1}}
        initial: {{velocity: {step[:dimensions]}}}
        obstacles: [{{{plate}}}]
        particles: {{count: 1000}}""",
    )
    assert (abs(x[0, :, 1] - high) < 0.1 * H).any()
    assert_straight(x, step, [1, 0.5, 0.25], 1e-4)


@pytest.mark.parametrize("cells", [0.7, 25])
def test_they_go_straight_past_the_ends_of_a_thin_plate(on_each_engine, cells):
    x = paths(
        on_each_engine,
        f"""
        domain: {{size: [1, 0.5], resolution: 32, boundary: periodic}}
        time: {{fps: 1, frames: 4, steps_per_frame: 1}}
        initial: {{velocity: [{cells * H}, 0]}}
        obstacles: [{{box: {{min: [0.4, 0.25], max: [0.6, 0.2500001]}}}}]
        particles: {{count: 1000, region: {{box: {{min: [0, 0.2501], max: [1, 0.3]}}}}}}""",
    )
    assert_straight(x, [cells * H, 0, 0], [1, 0.5, 1], 1e-3)


def test_they_keep_the_speed_of_their_own_side_in_the_corners_of_a_duct(wisp):
    x = paths(
        wisp,
        """
        domain: {size: [0.5, 1, 1], resolution: 16, boundary: periodic}
        time: {fps: 1, frames: 2, steps_per_frame: 1}
        initial: {velocity: ['max(abs(y - .5), abs(z - .5)) < .26 ? 0.7 : 0', 0, 0]}
        obstacles: [{box: {min: [-1, .24, .24], max: [2, .76, .76]}, hollow: 0.001}]
        particles: {count: 2000}""",
    )
    is_inside = abs(x[0, :, 1:] - 0.5).max(axis=-1) < 0.26
    assert_straight(x, np.outer(is_inside, [0.7, 0, 0]), [0.5, 1, 1], 1e-4)


SWIRL = "[1.5*sin(2*pi*y) + cos(5*x), 1.5*cos(2*pi*x) + 1]"


@pytest.mark.parametrize("fps", [2, 20])
@pytest.mark.parametrize("moves", [False, True])
@pytest.mark.parametrize("kind", ["box", "sdf", "mesh"])
def test_they_never_pass_an_oblique_wall(wisp, kind, moves, fps):
    """Not where it meets a side, nor where another obstacle pushes them against it."""
    plate = box(wisp, kind, [0.4999, -2], [0.5001, 3])
    x = paths(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 32}}
        time: {{fps: {fps}, frames: 8, steps_per_frame: 1}}
        initial: {{velocity: {SWIRL}}}
        obstacles:
          - {{{plate}, rotate: {{degrees: 25 + {f"{fps}*t" if moves else 0}}}}}
          - sphere: {{center: [0.4, 0.4], radius: 0.13}}
        particles: {{count: 3000}}""",
    )
    angle = np.radians(25 + moves * np.arange(9)[:, None])
    across = (x[..., 0] - 0.5) * np.cos(angle) + (x[..., 1] - 0.5) * np.sin(angle)
    assert (across * np.sign(across[0])).min() > 0


@pytest.mark.parametrize("fps", [2, 20])
@pytest.mark.parametrize("hollow", [0.001, 0.05])
@pytest.mark.parametrize(
    "shape", ["sphere: {center: [.5, .5], radius: .3}", "sdf: 'hypot(x - .5, y - .5) - .3'"]
)
def test_they_never_pass_a_moving_shell(wisp, shape, hollow, fps):
    x = paths(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 32, boundary: periodic}}
        time: {{fps: {fps}, frames: 8, steps_per_frame: 1}}
        initial: {{velocity: {SWIRL}}}
        obstacles:
          - {{{shape}, hollow: {hollow}, offset: [0.1*sin(4*t), 0], rotate: {{degrees: 50*t}}}}
        particles: {{count: 3000}}""",
    )
    t = np.arange(9)[:, None] / fps
    beyond = np.hypot(x[..., 0] - 0.5 - 0.1 * np.sin(4 * t), x[..., 1] - 0.5) - (0.3 - hollow / 2)
    assert (beyond * np.sign(beyond[0])).min() > -0.02 * H * ("sdf" in shape)


def test_they_never_pass_a_wall_that_lies_beyond_a_periodic_side(wisp):
    """The wave goes on through walls, and so drives the particles against them."""
    x = paths(
        wisp,
        """
        model: schroedinger
        domain: {size: [1, 0.5], resolution: 32}
        time: {fps: 2, frames: 6}
        initial: {velocity: [0.4*pi, 0]}
        obstacles:
          - box: {min: [0.003, -1], max: [0.004, 2]}
          - box: {min: [0.5, -1], max: [0.501, 2]}
        particles: {count: 500}""",
    )
    is_left = (x[..., 0] > 0.004) & (x[..., 0] < 0.5)
    assert np.all(is_left == is_left[0])
    assert np.ptp(x[-1, is_left[0], 0]) < 0.01
    assert not np.isnan(x).any()


REGION = """domain: {size: [1, 1], resolution: 32}
obstacles: [{sphere: {center: [0.3, 0.3], radius: 0.2}}]
time: {frames: 1}
particles:
  count: 2000
  region: {%s}
"""
OUTSIDE, COVERED = "has no volume inside the box", "lies wholly inside obstacles"


@pytest.mark.parametrize("setting", ["model=smoke", "model=schroedinger", "particles.rate=10"])
@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ("box: {min: [2, 0], max: [3, 1]}", OUTSIDE),
        ("box: {min: [1, 0], max: [3, 1]}", OUTSIDE),
        ("box: {min: [0, 0], max: [1, 1]}, offset: [t, -2]", OUTSIDE),
        ("sphere: {center: [1.2, 1.2], radius: 0.28}", OUTSIDE),
        ("sphere: {center: [0.5, 0.5], radius: 1}, hollow: 0.1", OUTSIDE),
        ("cylinder: {from: [0.8, 1.5], to: [1.5, 0.8], radius: 0.1}", OUTSIDE),
        ("box: {min: [1.1, 0], max: [1.2, 1]}, rotate: {degrees: 5}", OUTSIDE),
        ("sdf: 1.5 - x", OUTSIDE),
        ("sdf: 1", OUTSIDE),
        ("mesh: {file: 'builtin:glider', center: [3, 0.5], fit: 1}", OUTSIDE),
        ("box: {min: [0.2, 0.2], max: [0.4, 0.4]}", COVERED),
        ("sphere: {center: [0.3, 0.3], radius: 0.2}", COVERED),
    ],
)
def test_a_region_with_no_room_is_refused(wisp, shape, cause, setting):
    if "schroedinger" in setting and cause == OUTSIDE and "sdf" not in shape:
        setting = "domain.boundary=open"  # in that model's periodic box, the shape would wrap round
    name = wisp.write("s.yaml", REGION % shape)
    said = wisp("run", name, f"--set={setting}", "-o", "out.h5", status=2).stderr
    assert f"s.yaml:6:11: no particle can start, since their region {cause}" in said
    assert not (wisp.folder / "out.h5").exists()


@pytest.mark.parametrize(
    ("shape", "distance"),
    [
        ("box: {min: [0.9999, 0.2], max: [9, 0.8]}", lambda x, y: 0.9999 - x),
        ("sphere: {center: [2, 2], radius: 1.415}", lambda x, y: np.hypot(x - 2, y - 2) - 1.415),
        ("sdf: 1.999 - x - y", lambda x, y: 1.999 - x - y),
        (
            "sphere: {center: [2, 0.5], radius: 1.3}, hollow: 1e-4",
            lambda x, y: abs(np.hypot(x - 2, y - 0.5) - 1.29995) - 5e-5,
        ),
        (
            "sphere: {center: [0.401, 0.3], radius: 0.1}",
            lambda x, y: np.hypot(x - 0.401, y - 0.3) - 0.1,
        ),
    ],
)
def test_a_region_with_little_room_holds_all_its_particles(on_each_engine, shape, distance):
    x, y, _ = paths(on_each_engine, REGION % shape)[0].T
    assert distance(x, y).max() < 1e-6
    assert np.hypot(x - 0.3, y - 0.3).min() > 0.2
    assert max(x.max(), y.max()) <= 1
    assert len(set(zip(x, y, strict=True))) > 1000


def test_a_region_wraps_round_a_periodic_side(wisp):
    scene = REGION % "box: {min: [0.9, 0.6], max: [1.3, 0.8]}"
    x = paths(wisp, scene.replace("domain: {", "domain: {boundary: periodic, "))[0, :, 0]
    assert ((x > 0.9) | (x < 0.3)).all()
    assert (x < 0.3).mean() == pytest.approx(0.75, abs=0.04)


def test_a_region_that_comes_in_later_is_used_from_then_on(wisp):
    scene = REGION % "box: {min: [1.1, 0.6], max: [1.3, 0.8]}, offset: [-12*t, 0]"
    x = paths(wisp, scene)
    assert list(np.isnan(x[..., 0]).sum(axis=1)) == [2000, 0]
    assert "s.yaml:6:11: warning: this region is outside the box" in wisp("check", "s.yaml").stderr

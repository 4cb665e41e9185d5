"""A shape that is a formula has no end, wherever it moves and however long the run is planned."""

import h5py
import numpy as np
import pytest
from runs import Run

# Each has the domain's size, the shape, and a function that is negative inside it at time t.
SHAPES = {
    "sliding floor": (
        "1, 0.75",
        "sdf: y - 0.25 - 0.1*sin(4*pi*x), offset: [1.3*t, 0]",
        lambda x, y, z, t: y - 0.25 - 0.1 * np.sin(4 * np.pi * (x - 1.3 * t)),
    ),
    "row of discs, of which one starts in the box": (
        "1, 0.75",
        "sdf: 'hypot(mod(x, 1) - .5, y - .4) - .2', offset: [-1.1*t, 0]",
        lambda x, y, z, t: np.hypot((x + 1.1 * t) % 1 - 0.5, y - 0.4) - 0.2,
    ),
    "turning bar": (
        "1, 0.5",
        "sdf: abs(y - .25) - .1, rotate: {degrees: 70*t}, offset: [0.1*t, 0]",
        lambda x, y, z, t: (
            abs(
                (y - 0.25) * np.cos(np.radians(70 * t))
                - (x - 0.5 - 0.1 * t) * np.sin(np.radians(70 * t))
            )
            - 0.1
        ),
    ),
    "3D floor": (
        "1, 0.5, 0.5",
        "sdf: y - .2 - .06*sin(7*x)*cos(9*z), offset: [0.9*t, 0, -0.8*t]",
        lambda x, y, z, t: y - 0.2 - 0.06 * np.sin(7 * (x - 0.9 * t)) * np.cos(9 * (z + 0.8 * t)),
    ),
    "3D slab that turns about x": (
        "0.25, 1, 0.5",
        "sdf: abs(z - .25) - .1, rotate: {axis: [1, 0, 0], degrees: 70*t}",
        lambda x, y, z, t: (
            abs((z - 0.25) * np.cos(np.radians(70 * t)) - (y - 0.5) * np.sin(np.radians(70 * t)))
            - 0.1
        ),
    ),
}


def scene(name, kind="obstacles", more=""):
    size, shape, _ = SHAPES[name]
    return f"""
        domain: {{size: [{size}], resolution: 32, boundary: open}}
        time: {{fps: 5, frames: 10}}
        {kind}: [{{{shape}{more}}}]
        """


def assert_shape(run, name, is_inside, times):
    for got, t in zip(is_inside, times, strict=True):
        distance = SHAPES[name][2](run.x, run.y, run.z, t)
        sure = abs(distance) > 0.3 * run.h
        np.testing.assert_array_equal(got[sure], distance[sure] < 0, f"t = {t}")
        assert got.any()


@pytest.mark.parametrize("name", SHAPES)
def test_an_obstacle_is_where_its_formula_says(on_each_engine, name):
    run = Run(on_each_engine, scene(name))
    assert_shape(run, name, run.solid > 0.5, run["time"])


@pytest.mark.parametrize("name", SHAPES)
def test_an_emitter_is_where_its_formula_says(wisp, name):
    """The smoke of earlier steps has faded, so each frame shows the shape at its end."""
    flags = "--set=fluid.decay.density=1e4", "--set=time.steps_per_frame=40"
    run = Run(wisp, scene(name, "emitters", ", density: 1"), *flags)
    held = run.density[1:]
    assert_shape(run, name, held > 0.5 * held.max(), run["time"][1:])


def contents(path):
    found = {}
    with h5py.File(path) as frames:
        for group in "VTKHDF/CellData", "particles", "diagnostics/probes/probe0":
            found |= {f"{group}/{name}": item[:].tobytes() for name, item in frames[group].items()}
    return found


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("name", SHAPES)
def test_an_extended_run_has_the_bits_of_an_unbroken_one(wisp, name, precision):
    size, shape, _ = SHAPES[name]
    z = ", 0.3" * (size.count(",") - 1)
    text = f"""{scene(name)}
        emitters: [{{{shape}, hollow: 0.1, rate: 1}}]
        probes: [{{at: [0.2, 0.4{z}]}}]
        particles: {{count: 100, region: {{sdf: 0.4 - y + 0.05*sin(9*x), offset: [t, 0{z}]}}}}"""
    fields = "--fields=density,velocity,solid,particles"
    words = "run", wisp.write("s.yaml", text), fields, f"--precision={precision}"
    wisp(*words, "--frames=7", "-o", "whole.h5")
    for frames in 1, 4, 7:
        wisp(*words, f"--frames={frames}", "-o", "broken.h5", "--resume")
    assert contents(wisp.folder / "broken.h5") == contents(wisp.folder / "whole.h5")


def test_a_formula_needs_a_value_only_where_it_has_come_into_the_box(wisp):
    text = """
        domain: {size: [1, 1], resolution: 16, boundary: open}
        time: {fps: 10}
        obstacles: [{sdf: y - 0.3*sqrt(x + 0.5), offset: [t, 0]}]"""
    name = wisp.write("s.yaml", text)
    wisp("run", name, "--frames=4")
    said = wisp("run", name, "--frames=8", status=2).stderr
    assert "s.yaml:4:27: 'y - 0.3*sqrt(x + 0.5)' is not finite at (-0.5" in said


def test_a_whole_body_needs_no_value_outside_the_box(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [1, 1], resolution: 32, boundary: open}
        time: {fps: 10, frames: 4}
        obstacles: [{sdf: 'hypot(sqrt(x)^2 - .3, y - .5) - .2', offset: [t, 0]}]""",
    )
    np.testing.assert_allclose(run.solid.mean(axis=(1, 2, 3)), np.pi * 0.2**2, rtol=0.02)


def test_an_offset_that_fails_far_from_its_start_gives_a_message(wisp):
    """It then counts as 0, so the shape jumps into a window that has not been filled yet."""
    scene = """
domain: {size: [1, 1], resolution: 64}
time: {fps: 10, frames: 3}
obstacles: [{sdf: "hypot(x - 0.2, y - 0.5) - 0.1", offset: ["0.6 + 0*sqrt(0.15 - t)", 0]}]
"""
    said = wisp("run", wisp.write("s.yaml", scene), "--quiet", status=2).stderr
    assert "is not finite at t = " in said

"""Heated obstacles, polygons, pivots and shapes that change."""

import numpy as np
import pytest
from runs import Run


@pytest.mark.parametrize(
    ("size", "center", "area"),
    [([1, 1], [0.48, 0.53], 2 * np.pi * 0.25), ([1, 1, 1], [0.48, 0.53, 0.5], np.pi / 4)],
)
def test_a_heat_flux_heats_by_the_surface(on_each_engine, size, center, area):
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: {size}, resolution: 24}}
        time: {{fps: 4, frames: 2}}
        fluid: {{diffusivity: {{temperature: 0.01}}}}
        obstacles: [{{name: o, sphere: {{center: {center}, radius: 0.25}}, heat_flux: 3}}]""",
    )
    np.testing.assert_allclose(run["heat/o"][1:], 3 * area, 0.02)
    np.testing.assert_allclose(run.total("temperature"), run.budget("temperature")["o"], 1e-5)


def test_a_hot_plate_off_the_grid_conducts_to_a_cold_one(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [1, 0.25], resolution: 20}
        time: {fps: 10, end: 2}
        fluid: {diffusivity: {temperature: 1}}
        obstacles:
          - {name: hot, sdf: x - 0.213, temperature: 5}
          - {name: cold, sdf: 0.836 - x, temperature: 1}""",
    )
    between = (run.x > 0.213) & (run.x < 0.836)
    wanted = 5 - 4 * (run.x - 0.213) / 0.623
    np.testing.assert_allclose(run.temperature[-1][between], wanted[between], 0, 0.01)
    heat = 4 / 0.623 * 0.25
    np.testing.assert_allclose([run["heat/hot"][-1], run["heat/cold"][-1]], [heat, -heat], 2e-3)
    run.budget("temperature")


def test_the_budget_of_a_hot_obstacle_that_moves(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [1, 1], resolution: 32, boundary: {top: open}}
        time: {fps: 10, end: 1}
        fluid: {diffusivity: {temperature: 0.01}, ambient: {temperature: 293}}
        obstacles:
          - {name: o, sphere: {center: [0.3, 0.7], radius: 0.15}, offset: [0.4*t, 0],
             temperature: 350}
        """,
    )
    assert run.budget("temperature")["o"][-1] > 1
    is_fluid = run.solid < 1
    assert 293 - 0.01 < run.temperature[is_fluid].min() < run.temperature.max() < 350 + 0.01


def moments(run, frame):
    solid = run.solid[frame]
    volume = solid.sum() * run.h ** (2 if len(run.z) == 1 else 3)
    return [volume, *((solid * x).sum() / solid.sum() for x in (run.x, run.y))]


ELL = [[0, 0], [0.4, 0], [0.4, 0.2], [0.2, 0.2], [0.2, 0.4], [0, 0.4]]


@pytest.mark.parametrize("points", [ELL, ELL[::-1], [*ELL, ELL[0]]])
def test_a_concave_polygon_turns_about_its_pivot(wisp, points):
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 64}}
        time: {{fps: 1, frames: 1}}
        obstacles:
          - {{polygon: {{points: {points}, at: [0.5, 0.5]}},
             rotate: {{degrees: 90*t, about: [0.5, 0.5]}}}}
        """,
    )
    np.testing.assert_allclose(moments(run, 0), [0.12, 2 / 3, 2 / 3], 0.01)
    np.testing.assert_allclose(moments(run, 1), [0.12, 1 / 3, 2 / 3], 0.01)


@pytest.mark.parametrize(("depth", "volume"), [(", depth: 0.5", 0.06), ("", 0.12)])
def test_a_polygon_in_3d_is_its_prism(wisp, depth, volume):
    shape = f"polygon: {{points: {ELL}, at: [0.3, 0.3, 0.5]{depth}}}"
    run = Run(wisp, f"domain: {{resolution: 40}}\ntime: {{frames: 0}}\nobstacles: [{{{shape}}}]")
    assert moments(run, 0)[0] == pytest.approx(volume, rel=0.02)


X = (1 - np.cos(np.linspace(0, np.pi, 30))) / 2
Y = 0.6 * (0.2969 * X**0.5 - 0.126 * X - 0.3516 * X**2 + 0.2843 * X**3 - 0.1015 * X**4)
UPPER, LOWER = ([f" {x:.6f}  {s * y:.6f}" for x, y in zip(X, Y, strict=True)] for s in (1, -1))
SELIG = "\n".join(["NACA 0012", *UPPER[::-1], *LOWER[1:]]) + "\n"
AIRFOILS = {
    "Selig": SELIG,
    "Lednicer": "\n".join(["NACA 0012", "  30.  30.", "", *UPPER, "", *LOWER]),
    "no title": SELIG.split("\n", 1)[1],
    "Windows": "\ufeff" + SELIG.replace("\n", "\r\n"),
    "commas": "x,y\n" + "\n".join(",".join(line.split()) for line in SELIG.splitlines()[1:]),
}
WING = """
domain: {size: [1, 0.25], resolution: 160}
time: {frames: 0}
obstacles: [{polygon: {file: wing.dat, chord: 0.8, at: [0.1, 0.125]}}]"""


@pytest.mark.parametrize("kind", AIRFOILS)
def test_an_airfoil_file_gives_the_section_s_area(wisp, kind):
    """The integrals of the NACA thickness: an area of 0.685 t c, with its centroid at 0.4204 c."""
    wisp.write("wing.dat", AIRFOILS[kind])
    wanted = [0.685 * 0.12 * 0.64, 0.1 + 0.4204 * 0.8, 0.125]
    np.testing.assert_allclose(moments(Run(wisp, WING), 0), wanted, 0.01)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SELIG.replace(".", ","), "decimal points"),
        (SELIG.replace(UPPER[5], " 0.1 oops"), "wing.dat:26:"),
        (SELIG.replace(UPPER[-1], "n/a 0.001"), "wing.dat:2:"),
        (SELIG.replace("NACA 0012", "y,x"), "must be x"),
        (SELIG.encode("utf-16"), "UTF-8"),
        ("NACA\n0 0\n1 0\n", "three lines"),
        ("0 0\n1 1\n1 0\n0 2\n", "crosses itself"),
    ],
    ids=["decimal commas", "a word", "a bad first row", "y first", "UTF-16", "a line", "a bow tie"],
)
def test_a_bad_airfoil_file_is_refused_with_its_cause(wisp, text, cause):
    wisp.write("wing.dat", text)
    assert cause in wisp.refusal("check", wisp.write("s.yaml", WING))


def test_a_disc_that_grows_drives_the_flow_of_a_source(on_each_engine):
    run = Run(
        on_each_engine,
        """
        domain: {size: [1, 1], resolution: 48, boundary: open}
        time: {fps: 10, frames: 3}
        output: {budgets: true}
        obstacles: [{sdf: "hypot(x - 0.5, y - 0.5) - 0.1 - 0.2*t"}]""",
    )
    radius = 0.1 + 0.2 * run["time"]
    out = -sum(run[f"flow/{side}"] for side in ("left", "right", "bottom", "top"))
    np.testing.assert_allclose(out[1:], 2 * np.pi * radius[1:] * 0.2, 0.05)
    r = np.hypot(run.x - 0.5, run.y - 0.5)
    ring = (r > 0.2) & (r < 0.24)
    np.testing.assert_allclose(run.speed[-1][ring], 0.2 * radius[-1] / r[ring], 0.08)


def test_a_moving_obstacle_s_term_does_not_depend_on_the_ambient_value(wisp):
    scene = """
        domain: {size: [1, 1], resolution: 32}
        time: {fps: 10, end: 1}
        scalars: {co2: {ambient: 420}}
        obstacles: [{name: o, sphere: {center: [0.5, 0.5], radius: 0.12}, offset: [0, -0.37*t]}]"""
    assert not Run(wisp, scene).budget("co2")["o"].any()


def test_a_first_point_of_whole_numbers_is_no_pair_of_counts(wisp):
    wisp.write("p.csv", "x,y\n2,2\n3,2\n3,3\n2.5,3.5\n2,3\n")
    scene = "domain: {size: [4, 4]}\ntime: {frames: 0}\nobstacles: [{polygon: p.csv}]"
    assert moments(Run(wisp, scene), 0)[0] == pytest.approx(1.25, rel=0.01)

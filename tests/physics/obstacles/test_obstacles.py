"""Obstacles: walls that hold, shells that carry, and the forces on them."""

import csv
import itertools

import numpy as np
import pytest
from conftest import ROOT, SANITIZED
from runs import BOTH_KINDS, METHODS, Run

H = 1 / 32


def slab(thickness, degrees, depth="-1, 2"):
    near, far = depth.split(",")
    low, high = 0.5 + 0.3 * H - thickness / 2, 0.5 + 0.3 * H + thickness / 2
    box = f"min: [{low}, -1, {near}], max: [{high}, 2, {far}]"
    return f"{{box: {{{box}}}, rotate: {{degrees: {degrees}}}}}"


# Each stands near x = 0.5, turned about the middle by so many degrees.
WALLS = {
    "one cell": (f"{{box: {{min: [0.5, 0, 0], max: [{0.5 + H}, 1, 0.125]}}}}", 0),
    "one cell, off the grid": (slab(H, 0), 0),
    "one cell at 45": (slab(H, 45), 45),
    "flush with the sides at 45": (slab(1.3 * H, 45, "0, 0.125"), 45),
    "a hundredth": (slab(H / 100, 0), 0),
    "a hundredth at 45": (slab(H / 100, 45), 45),
    "a tenth at 17": (slab(H / 10, 17), 17),
    "a formula at 45": ("{sdf: 'abs(x + y - 1.01) - 1e-4'}", 45),
    "a sheet through centres": (f"{{sdf: 'abs(x - {0.5 + H / 2}) - 1e-9'}}", 0),
    "a mesh of no thickness": ("{mesh: {file: sheet.obj}}", 45),
}
SHEET = "v 1.51 -.5 -1\nv -.49 1.5 -1\nv -.49 1.5 1\nv 1.51 -.5 1\nf 1 2 3 4\n"


@METHODS
@pytest.mark.parametrize("wall", WALLS)
def test_a_thin_wall_lets_nothing_through(wisp, wall, method):
    shape, degrees = WALLS[wall]
    wisp.write("sheet.obj", SHEET)
    steps = "" if method == "conservative" else ", steps_per_frame: 1"  # 5 cells each
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1, 0.125], resolution: 32}}
        time: {{fps: 6.4, frames: 12{steps}}}
        emitters:
          - {{box: {{min: [.2, .3, 0], max: [.45, .5, .1]}}, density: 1, velocity: [1, .2, 0]}}
        obstacles: [{shape}]""",
        method=method,
    )
    angle = np.radians(degrees)
    across = ((run.x - 0.51) * np.cos(angle) + (run.y - 0.5) * np.sin(angle)) / H
    assert run.density[:, across > 0.8].max() == 0
    assert run.density[-1, (across > -2) & (across < 0) & (run.y > 0.55)].max() > 0.2
    assert run.speed[:, across > 2].max() < 0.01


@METHODS
@pytest.mark.parametrize("hollow", [0.003, 0.06])
@pytest.mark.parametrize(
    "shape",
    [
        "sphere: {center: [.3, .5], radius: .2}",
        "box: {min: [.12, .35], max: [.48, .65]}",
        "sdf: 'hypot(x - .3, y - .5) - .2'",
    ],
)
def test_smoke_stays_in_a_moving_shell(wisp, shape, hollow, method):
    inside = (
        "max(abs(x - .3) - .18, abs(y - .5) - .15)"
        if "box" in shape
        else "hypot(x - .3, y - .5) - .2"
    )
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 48, boundary: open}}
        time: {{fps: 15, frames: 15}}
        initial: {{density: '{inside} < -0.0015', temperature: '{inside} > -0.0015'}}
        obstacles:
          - {{{shape}, hollow: {hollow},
             offset: [0.4*t, 0.1*sin(6*t)], rotate: {{degrees: 120*t}}}}
        """,
        method=method,
    )
    for t, smoke, heat, solid in zip(
        run["time"], run.density, run.temperature, run.solid, strict=True
    ):
        x, y, a = run.x - 0.3 - 0.4 * t, run.y - 0.5 - 0.1 * np.sin(6 * t), np.radians(120 * t)
        x, y = x * np.cos(a) + y * np.sin(a), y * np.cos(a) - x * np.sin(a)
        distance = (
            np.maximum(abs(x) - 0.18, abs(y) - 0.15) if "box" in shape else np.hypot(x, y) - 0.2
        )
        assert smoke[distance > 0.002].max() == 0
        assert heat[distance < -hollow / 2 - 0.0035].max() == 0
        assert not smoke[solid == 1].any()
        assert smoke[distance < -hollow - 0.002].min() == pytest.approx(1, abs=1e-3)


PLUME = """
    domain: {resolution: 24}
    time: {fps: 10, frames: 12}
    fluid: {buoyancy: {density: 2}}
    emitters: [{sphere: {center: [.5, .15, .5], radius: .12}, density: 1}]
    """


@BOTH_KINDS
def test_no_smoke_sits_in_a_solid(on_each_engine, method):
    run = Run(
        on_each_engine,
        PLUME + "obstacles: [{sphere: {center: [.5, .35, .5], radius: .17}}]",
        method=method,
    )
    distance = np.sqrt((run.x - 0.5) ** 2 + (run.y - 0.35) ** 2 + (run.z - 0.5) ** 2) - 0.17
    assert not run.density[run.solid == 1].any()
    assert (run.solid[:, distance < -0.87 * run.h] == 1).all()
    np.testing.assert_array_equal(np.isnan(run.pressure), run.solid == 1)
    assert not run.speed[:, distance < 0].any()
    assert run.density[-1, (distance < run.h) & (run.y > 0.35)].max() > 0.1
    assert run.solid[0].sum() * run.h**3 == pytest.approx(4 / 3 * np.pi * 0.17**3, rel=0.02)
    np.testing.assert_allclose(run["smoke"], run.total(), rtol=1e-5)


@pytest.mark.parametrize(
    "obstacle",
    [
        "{sphere: {center: [.5, .55, .5], radius: .2}}",
        "{sphere: {center: [.5, .55, .5], radius: .25}, hollow: 0.06}",
        "{box: {min: [9/24, 9/24, 9/24], max: [14/24, 14/24, 14/24]}, hollow: 2/24}",
        "{box: {min: [9/24, 9/24, 9/24], max: [15/24, 14/24, 14/24]}, hollow: 2/24}",
        "{sphere: {center: [.5, .2, .5], radius: .3}, hollow: 0.01}",
    ],
    ids=["solid", "cavity", "one cell", "two cells", "around the emitter"],
)
def test_a_sealed_pocket_converges_like_any_scene(wisp, obstacle):
    flags = "--set=domain.boundary.top=open", "--set=fluid.force=[0, -1, 0]"
    plain, run = Run(wisp, PLUME, *flags), Run(wisp, PLUME + f"obstacles: [{obstacle}]", *flags)
    assert run["pressure_iterations"].mean() <= plain["pressure_iterations"].mean() + 2
    assert run["divergence"].max() <= 1e-3


@BOTH_KINDS
@pytest.mark.parametrize("viscosity", [0, 0.01])
def test_fluid_at_rest_stays_at_rest_and_buoys_the_obstacle(on_each_engine, method, viscosity):
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [1, 1], resolution: 40, boundary: {{all: wall, top: open}}}}
        time: {{frames: 6}}
        fluid: {{buoyancy: {{temperature: -3}}, viscosity: {viscosity}}}
        solver: {{tolerance: 1e-9}}
        initial: {{temperature: 2}}
        obstacles: [{{name: disc, sphere: {{center: [.43, .52], radius: .21}}}}]
        """,
        "--precision=f64",
        method=method,
    )
    assert run.speed.max() < 1e-8
    np.testing.assert_allclose(
        run["forces/disc"][-1], [0, 6 * np.pi * 0.21**2, 0], rtol=0.02, atol=1e-7
    )


TUMBLED = {
    "box": "box: {min: [.55, .4, .3], max: [.85, .6, .7]}",
    "glider": "mesh: {file: 'builtin:glider', center: [.7, .5, .5], fit: .8}",
}


@pytest.mark.skipif(SANITIZED, reason="too many runs under the sanitizers")
@pytest.mark.parametrize("shape", TUMBLED)
def test_cut_cells_make_no_jet_in_a_stream(wisp, shape):
    """At any attitude. The start is potential flow, whose speed round the edges stays the scale."""
    random = np.random.default_rng(1)
    for _ in range(16):
        turn = f"axis: {random.normal(size=3).round(2).tolist()}, degrees: {random.integers(180)}"
        run = Run(
            wisp,
            f"""
            domain:
              {{size: [1.5, 1, 1], resolution: 36, boundary:
                {{left: {{type: inflow, velocity: [1, 0, 0]}}, right: open}}}}
            time: {{fps: 30, frames: 60}}
            initial: {{velocity: [1, 0, 0]}}
            obstacles: [{{{TUMBLED[shape]}, rotate: {{{turn}}}}}]
            output: {{every: 60}}""",
        )
        assert run["max_speed"].max() < 1.5 * run["max_speed"][0], turn


def test_a_sphere_is_no_staircase(wisp):
    """Potential flow round a disc, in a box whose sides are given that very flow."""
    u, v = "1 - (x^2 - y^2)/(x^2 + y^2)^2", "-2*x*y/(x^2 + y^2)^2"
    errors = []
    for n in 32, 128:
        run = Run(
            wisp,
            f"""
            domain:
              {{size: [4, 4], origin: [-2.03, -1.98], resolution: {n}, boundary:
                {{all: {{type: inflow, velocity: ['{u}', '{v}']}}}}}}
            time: {{frames: 0}}
            obstacles: [{{sphere: {{center: [0, 0], radius: 1}}}}]""",
        )
        z = run.x + 1j * run.y
        error = run.velocity[0, ..., 0] - 1j * run.velocity[0, ..., 1] - (1 - z**-2)
        errors.append(np.abs(error[abs(z) > 1.3]).mean())
    assert np.log(errors[0] / errors[1]) / np.log(4) > 1.6


@BOTH_KINDS
def test_an_accelerating_disc_feels_its_added_mass(wisp, method):
    """Inside a fixed ring of radius b, that is π a² (b² + a²)/(b² − a²)."""
    run = Run(
        wisp,
        """
        domain: {size: [1, 1], resolution: 96}
        time: {fps: 100, frames: 3}
        obstacles:
          - {sdf: '0.45 - hypot(x - .5, y - .5)'}
          - {name: disc, sphere: {center: [.5, .5], radius: .15}, offset: [t^2/2, 0]}
        """,
        method=method,
    )
    assert run["forces/disc"][-1, 0] == pytest.approx(-np.pi * 0.15**2 * 10 / 8, rel=0.02)


@pytest.mark.parametrize(("method", "error"), [("maccormack", 0.02), ("conservative", 0.005)])
def test_a_turning_cylinder_drags_the_fluid_round(on_each_engine, method, error):
    """Couette's flow between radii 0.2 and 0.45."""
    run = Run(
        on_each_engine,
        """
        domain: {size: [1, 1], resolution: 40}
        time: {fps: 20, frames: 20}
        fluid: {viscosity: 0.1}
        obstacles:
          - {sdf: '0.45 - hypot(x - .5, y - .5)'}
          - {sphere: {center: [.5, .5], radius: .2}, rotate: {degrees: 180/pi*t}}
        """,
        method=method,
    )
    r = np.hypot(run.x - 0.5, run.y - 0.5)
    around = (
        run.velocity[-1, ..., 1] * (run.x - 0.5) - run.velocity[-1, ..., 0] * (run.y - 0.5)
    ) / r
    wanted = 0.2**2 * (0.45**2 / r - r) / (0.45**2 - 0.2**2)
    assert abs(around - wanted)[(r > 0.23) & (r < 0.42)].max() < error * 0.2 * 2


def cube(skip=None):
    low, high = 4.5 / 16, 10.5 / 16
    lines = ["v {} {} {}".format(*corner) for corner in itertools.product([low, high], repeat=3)]
    quads = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]
    triangles = [t for a, b, c, d in quads for t in [(a, b, c), (a, c, d)]]
    return "\n".join(
        lines + ["f {} {} {}".format(*t) for n, t in enumerate(triangles) if n != skip]
    )


@pytest.mark.parametrize("skip", [0, 5, 9])
def test_a_cube_on_cell_centres_is_one_solid_with_or_without_a_triangle(wisp, skip):
    runs = []
    for text in cube(), cube(skip):
        wisp.write("cube.obj", text)
        runs.append(Run(wisp, PLUME + "obstacles: [{mesh: {file: cube.obj}}]", "--resolution=16"))
    assert (runs[0].solid[0] >= 0.5).sum() == 7**3
    np.testing.assert_allclose(runs[0].solid, runs[1].solid, atol=1e-6)
    np.testing.assert_allclose(runs[0].density, runs[1].density, atol=1e-4)


@pytest.mark.parametrize("kind", ["obstacles", "emitters"])
def test_rotation_is_right_handed_and_comes_before_the_offset(on_each_engine, kind):
    wisp = on_each_engine
    wisp.write("cube.obj", cube())
    shapes = {
        "box: {min: [.2, .4, .3], max: [.8, .6, .7]}": lambda x, y, z: (
            (abs(x) < 0.3) & (abs(y) < 0.1) & (abs(z) < 0.2)
        ),
        "cylinder: {from: [.2, .5, .5], to: [.8, .5, .5], radius: .15}": lambda x, y, z: (
            (abs(x) < 0.3) & (np.hypot(y, z) < 0.15)
        ),
        "sdf: 'hypot((x - .5)/2, hypot(y - .5, z - .5)) - .17'": lambda x, y, z: (
            np.hypot(x / 2, np.hypot(y, z)) < 0.17
        ),
        "mesh: {file: cube.obj, center: [.5, .5, .5], fit: .4}": lambda *x: (
            np.abs(x).max(axis=0) < 0.2
        ),
    }
    for shape, holds in shapes.items():
        more = ", density: 1" if kind == "emitters" else ""
        item = f"{{{shape}, rotate: {{axis: [0, 0, 2], degrees: 30}}, offset: [.1, 0, -.05]{more}}}"
        run = Run(wisp, f"{{domain: {{resolution: 24}}, time: {{frames: 1}}, {kind}: [{item}]}}")
        x, y, z, a = run.x - 0.6, run.y - 0.5, run.z - 0.45, np.radians(30)
        wanted = holds(x * np.cos(a) + y * np.sin(a), y * np.cos(a) - x * np.sin(a), z)
        share = (run.density + run.solid)[-1]
        assert share[wanted].min() > 0.05
        assert share[~wanted].max() < 0.95 or shape[:3] in ("sdf", "mes")
        assert ((share > 0.5) != wanted).sum() <= 0.08 * wanted.sum()


@BOTH_KINDS
@pytest.mark.parametrize(
    ("scene", "rate"),
    [
        (
            "obstacles: [{box: {min: [.4, -1], max: [.5, 2]}, offset: [0.4*t, 0]}]",
            0.2,
        ),
        (
            "  boundary: {left: {type: inflow, velocity: [0.6, 0]}}",
            0.3,
        ),
    ],
    ids=["piston", "inflow"],
)
def test_a_flow_that_cannot_balance_is_reported(on_each_engine, scene, rate, method):
    run = Run(
        on_each_engine,
        f"time: {{frames: 20}}\ndomain:\n  size: [1, 0.5]\n  resolution: 24\n{scene}",
        method=method,
        status=4,
    )
    assert "cannot balance" in run.said
    assert f" {rate} m" in run.said
    assert len(run.speed) == 21
    assert run.speed.max() < 1
    assert run["pressure_iterations"][3:].max() < 10


def test_a_projection_that_misses_its_tolerance_says_so(wisp):
    """A maze of one long corridor, which no coarse grid can see."""
    walls = [
        f"{{box: {{min: [{x}, {y}], max: [{x + 1}, {y + 1e-4}]}}}}"
        for x, y in zip(itertools.cycle([-0.01, 0.01]), np.arange(1, 192) / 192)
    ]
    scene = f"""
        domain: {{size: [1, 1], resolution: 192, boundary: {{top: open, bottom: open}}}}
        time: {{frames: 1}}
        solver: {{tolerance: 1e-12}}
        initial: {{velocity: [sin(40*y), 1]}}
        obstacles: [{", ".join(walls)}]"""
    run = Run(wisp, scene, "--precision=f64", status=4)
    assert "solver.tolerance" in run.said
    assert len(run.density) == 2
    assert run["divergence"].max() > 1e-12


def test_a_piston_between_open_ends_is_in_balance(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [1, 0.5], resolution: 24, boundary: {left: open, right: open}}
        time: {fps: 10, frames: 8}
        solver: {tolerance: 1e-5}
        obstacles: [{box: {min: [.2, -1], max: [.3, 2]}, offset: [0.4*t, 0]}]""",
    )
    assert abs(run.velocity - [0.4, 0, 0]).max() < 1e-3


@pytest.mark.parametrize("boundary", ["periodic", "slip"])
def test_fluxes_round_an_obstacle_conserve_and_make_no_energy(on_each_engine, boundary):
    run = Run(
        on_each_engine,
        f"""
        domain: {{size: [1, 1], resolution: 30, boundary: {boundary}}}
        time: {{fps: 2, frames: 12, cfl: 1}}
        solver: {{advection: conservative, tolerance: 1e-9}}
        initial: {{velocity: [sin(2*pi*y), 0.5 + cos(2*pi*x)], density: x < 0.5, temperature: 1}}
        obstacles:
          - sphere: {{center: [.41, .48], radius: .17}}
          - {{box: {{min: [.7, .8], max: [1.05, .801]}}, rotate: {{degrees: 30}}}}
        """,
        "--precision=f64",
    )
    np.testing.assert_allclose(run["smoke"], run["smoke"][0], rtol=1e-13)
    assert run.density.min() > -1e-8
    assert run.density.max() < 1 + 1e-8
    np.testing.assert_allclose(run.temperature[run.solid < 0.5], 1, rtol=1e-7)
    assert run["kinetic_energy"].max() < 1.01 * run["kinetic_energy"][0]


STIRRED = """
    domain: {size: [1, 1], resolution: 40}
    time: {fps: 10, frames: 25}
    initial: {density: '%s', temperature: 1}
    obstacles:
      - {box: {min: [.15, .48], max: [.65, .52]}, rotate: {degrees: 100*t}}
      %s"""


@pytest.mark.parametrize(("precision", "rounding"), [("f32", 1e-5), ("f64", 1e-12)])
def test_fluxes_conserve_smoke_beside_a_moving_wall(on_each_engine, precision, rounding):
    scene = STIRRED % ("hypot(x - .5, y - .62) < .08", "")
    run = Run(on_each_engine, scene, f"--precision={precision}", method="conservative")
    np.testing.assert_allclose(run["smoke"], run["smoke"][0], rtol=rounding)
    assert run.density.min() > -1e-6
    assert run.density.max() < 1 + 1e-3


@METHODS
@pytest.mark.parametrize(
    "other",
    [
        "- {box: {min: [.55, -1], max: [.551, 2]}}",
        "- {box: {min: [.2, .35], max: [.6, .39]}, rotate: {degrees: -70*t}}",
        "- {sphere: {center: [.4, .5], radius: .07}}",
    ],
    ids=["partition", "second paddle", "shaft"],
)
def test_obstacles_that_overlap_leave_no_leak_and_no_hole(wisp, other, method):
    flags = ["--set=domain.boundary.left=open", "--set=domain.boundary.right=open"]
    parted = "-1]" in other
    run = Run(wisp, STIRRED % ("x < .55", other), *(flags if parted else []), method=method)
    if parted:
        assert run.density[:, run.x > 0.551].max() == 0
    else:
        assert run.temperature[run.solid < 0.499].min() > 0.999


@pytest.mark.parametrize("viscosity", [0, 0.01])
@pytest.mark.parametrize("gap", [-1e-4, 0, 1e-4, 0.01])
def test_a_box_on_the_grid_is_buoyed_by_its_own_volume(wisp, gap, viscosity):
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 32}}
        time: {{frames: 1}}
        fluid: {{force: [0, -10], viscosity: {viscosity}}}
        obstacles: [{{name: a, box: {{min: [.25, {0.5 + gap}], max: [.75, {0.625 - gap}]}}}}]""",
    )
    assert run["forces/a"][-1, 1] == pytest.approx(10 * 0.5 * (0.125 - 2 * gap), rel=0.03)


def test_a_jump_in_a_motion_is_no_speed(wisp):
    run = Run(
        wisp,
        """
        domain: {size: [1, 1], resolution: 20, boundary: open}
        time: {fps: 10, frames: 12}
        obstacles: [{sphere: {center: [.3, .5], radius: .1}, offset: ['mod(0.4*t, 0.4)', 0]}]""",
        method="conservative",
    )
    assert run["max_speed"].max() < 1
    assert run["steps"].max() < 10


@pytest.mark.parametrize("axis", [[1, 2, 3], [0, 1, 0], [1, 0, 0]])
def test_a_turning_mesh_leaves_no_hole(wisp, axis):
    run = Run(
        wisp,
        """
        domain: {resolution: 32}
        time: {fps: 10, frames: 15}
        initial: {density: 1}
        obstacles:
          - mesh: {file: 'builtin:glider', center: [.5, .5, .5], fit: .8}
            rotate: {degrees: 120*t}""",
        f"--set=obstacles.0.rotate.axis={axis}",
    )
    assert run.density[run.solid < 0.499].min() > 0.999


@pytest.mark.parametrize("offset", ["[.2*sin(3*t), 0]", "[0, .2*sin(3*t)]"])
def test_a_thin_wall_that_moves_through_buoyant_smoke_keeps_it_whole(wisp, offset):
    """There the scalars take half a step on either side of the wall's move."""
    run = Run(
        wisp,
        f"""
        domain: {{size: [1, 1], resolution: 96}}
        time: {{fps: 20, frames: 20}}
        fluid: {{buoyancy: {{density: 3}}}}
        initial: {{density: 'hypot(x - .5, y - .35) < .2', temperature: 1}}
        obstacles:
          - {{box: {{min: [.4, .5], max: [.6, .503]}}, offset: {offset}, rotate: {{degrees: 40*t}}}}
        """,
    )
    np.testing.assert_allclose(run["smoke"], run["smoke"][0], rtol=1e-5)
    np.testing.assert_allclose(run.temperature[run.solid < 0.499], 1, rtol=1e-3)
    assert run.density.min() > -1e-6
    assert run.density.max() < 1 + 1e-3


def watertight_meshes():
    index = ROOT.parent / "shared/reference/meshes/index.csv"
    if not index.exists():
        return [pytest.param(None, 0, marks=pytest.mark.skip(reason=f"{index} is not here"))]
    rows = [r for r in csv.DictReader(index.read_text().splitlines()) if r["watertight"] == "yes"]
    sides = [max(float(r[a + "max"]) - float(r[a + "min"]) for a in "xyz") for r in rows]
    return [
        pytest.param(index.parent / r["file"], float(r["volume"]) / side**3, id=r["file"])
        for r, side in zip(rows, sides, strict=True)
    ]


@pytest.mark.parametrize(("path", "volume"), watertight_meshes())
def test_real_meshes_fill_their_volume(wisp, path, volume):
    mesh = f"{{file: '{path}', center: [.5, .5, .5], fit: 0.9}}"
    run = Run(wisp, f"{{domain: {{resolution: 128}}, obstacles: [{{mesh: {mesh}}}]}}", "--frames=0")
    assert run.solid.mean() == pytest.approx(volume * 0.9**3, rel=0.03)

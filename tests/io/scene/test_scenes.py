"""Reads scene files: their keys, defaults and checks."""

import math
import subprocess

import h5py
import pytest
import yaml
from conftest import BUILD, ROOT

BALL = "sphere: {center: [0.5, 0.5, 0.5], radius: 0.2}"
LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 8)}]\n" for n in range(12)
)


def emitter(text):
    return f"domain: {{}}\nemitters:\n  - {text}\n"


def obstacle(text, size="[1, 1, 1]"):
    return f"domain: {{size: {size}}}\nobstacles:\n  - {text}\n"


def side(text):
    return f"domain:\n  boundary:\n    {text}\n"


def wave(text):
    return f"domain: {{resolution: 8}}\n{text}\nmodel: schroedinger\n"


def tracers(text):
    return f"domain: {{}}\nparticles: {{{text}}}\n"


MISTAKES = [
    ("", "1:1", "the scene needs 'domain'"),
    ("- domain", "1:1", "the scene must be lines of 'key: value'"),
    ("domain: {size: [1, 1\n", "2:1", "broken YAML"),
    (b"domain: {}\ntime: \xff\n", "2:7", "UTF-8"),
    ("domain: {}\n---\ndomain: {}", "2:1", "a second YAML document"),
    ("domain: !!python/object {}", "1:9", "no YAML tags"),
    ("domain: &a {size: *a}", "1:19", "no finished anchor"),
    ("domain: {}\n[a]: 1", "2:1", "a key must be a word"),
    ('domain: {}\n"time\\0": {}', "2:1", "zero byte"),
    ("domain: {}\ntiem: {}", "2:1", "unknown key 'tiem' in the scene; did you mean 'time'?"),
    ('domain: {}\n"a\\nb": 1', "2:1", "unknown key 'a b'"),
    ("domain: {}\nview: {zoom: 2}", "2:8", "unknown key 'zoom' in view"),
    ("domain:\n  resolution: 8\n  resolution: 9", "3:3", "first given at s.yaml:2:3"),
    ("domain: {resolution: many}", "1:22", "must be a whole number, not 'many'"),
    ("domain: {resolution: 8.5}", "1:22", "must be a whole number"),
    ("domain: {resolution: 1e12}", "1:22", "must be from 1 to"),
    ("domain: {resolution: [8]}", "1:22", "not a list of 1"),
    ("domain: {resolution: 40000}", "1:22", "40000×40000×40000 cells need"),
    ("domain: {size: [1, -1, 1]}", "1:20", "'size' must be above 0, not '-1'"),
    ("domain: {size: [1, .nan, 1]}", "1:20", "a finite number, not '.nan'"),
    ("domain: {size: [1, NaN, 1]}", "1:20", "a finite number"),
    ("domain: {size: [1, 1e999, 1]}", "1:20", "a finite number"),
    ("domain: {size: [1]}", "1:16", "a list of 2 or 3 numbers"),
    ("domain: {size: [1, 1], origin: [0, 0, 0]}", "1:32", "2 numbers in a 2D scene"),
    ("domain: {size: [1, 1], boundary: {back: open}}", "1:35", "no 'back' side"),
    ("domain: {boundary: {top: opne}}", "1:26", "did you mean 'open'?"),
    ("domain: {boundary: {top: {}}}", "1:26", "a side needs 'type'"),
    ("domain: {}\nversion: 2", "2:10", "'version' must be 1"),
    ("domain: {}\ntime: {fps: }", "2:13", "not empty"),
    ("domain: {}\ntime: {cfl: 1, steps_per_frame: 2}", "2:13", "both choose the step"),
    ("domain: {}\nsolver: {tolerance: 1}", "2:21", "between 0 and 1"),
    ("domain: {}\nemitters: {density: 1}", "2:11", "must be a list"),
    (emitter("density: 1"), "3:5", "needs a shape"),
    (emitter("sphere: {radious: 1, center: [0, 0, 0]}"), "3:14", "did you mean 'radius'?"),
    (emitter("sphere: {radius: 1}"), "3:13", "a sphere needs 'center'"),
    (emitter(f"{BALL}\n    box: {{}}"), "4:5", "a second shape"),
    (emitter("box: {min: [0, 1, 0], max: [1, 0, 1]}"), "3:32", "in y it is not"),
    (emitter("cylinder: {from: [1, 1, 1], to: [1, 1, 1], radius: 1}"), "3:37", "must differ"),
    (emitter(f"{BALL}\n    start: 2\n    stop: 1"), "5:11", "later than 'start'"),
    ("domain: {resolution: 9/2}", "1:22", "a whole number, not '9/2'"),
    ("domain: {size: [1, 1-2, 1]}", "1:20", "above 0, not '1-2'"),
    (
        "domain: {}\nfluid: {viscosity: t}",
        "2:20",
        "a finite number, not 't': it cannot depend on t",
    ),
    ("domain: {}\nfluid: {force: [0, x, 0]}", "2:20", "a formula of t, not 'x'"),
    ("domain: {}\ninitial: {frame: 2}", "2:18", "'frame' needs a 'file'"),
    ("domain: {}\ntime: {cfl: 1.1}\nsolver: {advection: conservative}", "2:13", "'cfl' above 1"),
    (side("top: periodic"), "3:10", "top is periodic and bottom is slip"),
    (side("{all: periodic, right: open}"), "3:11", "left is periodic and right is open"),
    (side("top: {type: slip, velocity: [1, 0, 0]}"), "3:23", "takes only scalars and a heat_flux"),
    (side("top: {type: open, density: 1}"), "3:23", "'density' means nothing"),
    (side("all: {type: open, temperature: 1}"), "3:23", "type open, which takes no values"),
    (side("all: {type: periodic, density: 0}"), "3:27", "type periodic, which takes no values"),
    (side("top: {type: wall, velocity: [1, 0*t, 0]}"), "3:33", "the y of its velocity must be 0"),
    (side("all: {type: wall, velocity: [0, 0, 1]}"), "3:33", "must be 0 on the back side"),
    (side("left: inflow"), "3:11", "an inflow needs 'velocity'"),
    (obstacle("name: cow"), "3:5", "sphere, box, cylinder, polygon, sdf or mesh"),
    (obstacle(f"{{sdf: x, {BALL}}}"), "3:6", "'sdf' is a second shape"),
    (obstacle("sdf: z", "[1, 1]"), "3:10", "of x, y and t, not 'z'"),
    (obstacle("{sdf: x, hollow: 0}"), "3:22", "'hollow' must be above 0"),
    (obstacle("mesh: {fit: -1, file: builtin:glider}"), "3:17", "'fit' must be above 0"),
    (obstacle("{sdf: x, rotate: {axis: [0, 1, 0]}}"), "3:22", "rotate needs 'degrees'"),
    (obstacle("{sdf: x, rotate: {axis: [0, 0, 0], degrees: t}}"), "3:29", "no direction"),
    (obstacle("{sdf: x, rotate: {axis: [0, 1, 1], degrees: t}}", "[1, 1]"), "3:29", "about z"),
    (obstacle("{sdf: x, name: a/b}"), "3:20", "cannot hold a '/'"),
    (obstacle("{sdf: x, name: .}"), "3:20", "or be '.'"),
    (obstacle("{sdf: x, name: ..}"), "3:20", "or '..'"),
    (obstacle("{sdf: x, name: ''}"), "3:20", "'name' must be text"),
    (obstacle('{sdf: x, name: "a\\n"}'), "3:20", "no control characters"),
    (obstacle(f"{{sdf: x, name: {'a' * 201}}}"), "3:20", "at most 200 bytes"),
    (obstacle("{sdf: x, name: obstacle1}\n  - sdf: y"), "4:5", "0 and 1 are both named"),
    ("domain: {}\nprobes: [{at: [0, 1.01, 0]}]", "2:15", "whose y runs from 0 to 1"),
    ("domain: {}\nprobes: [&p {name: a, at: [0, 0, 0]}, *p]", "2:20", "both named 'a'"),
    *[
        (
            wave(f"{section}:\n  {key}: 0"),
            "3:3",
            f"'{key}' means nothing in {section} for model sch",
        )
        for section, keys in [
            ("fluid", "viscosity buoyancy diffusivity decay vorticity force"),
            ("initial", "density temperature file frame"),
        ]
        for key in keys.split()
    ],
    *[
        (wave(f"emitters: [{{sdf: x, {key}: 1}}]"), "2:21", f"'{key}' means nothing in an emitter")
        for key in ["density", "temperature", "rate"]
    ],
    (wave("solver: {tolerance: 0.1}"), "2:1", "'solver' means nothing"),
    (wave("initial: {velocity: [y, 0, 0]}"), "2:21", "'velocity' is a uniform stream"),
    (wave("initial: {velocity: [0, -3, 0]}"), "2:21", "hbar to 0.12, or domain.resolution to 10"),
    (wave("emitters: [{sdf: x, velocity: [t, 0, 2.6]}]"), "2:31", "at most πħ/h = 2.51327"),
    (wave("obstacles: [{sdf: x, rotate: {degrees: t}}]"), "2:40", "'degrees' cannot depend on t"),
    (wave("output: {fields: [temperature]}"), "2:18", "'fields' has 'temperature'"),
    (wave("fluid: {hbar: 0}"), "2:15", "'hbar' must be above 0"),
    (
        wave("initial: {rings: [{normal: [0, 0, 0], center: [0, 0, 0], radius: 1}]}"),
        "2:28",
        "'normal' has no direction",
    ),
    (side("top: open") + "model: schroedinger", "3:10", "'top' must be periodic"),
    ("domain: {boundary: slip}\nmodel: schroedinger", "1:20", "'boundary' must be periodic"),
    ("domain: {}\nfluid: {hbar: 1}\nmodel: schrodinger", "3:8", "did you mean 'schroedinger'?"),
    ("domain: {}\nfluid: {hbar: 0.1}", "2:9", "'hbar' means nothing in fluid for model smoke"),
    ("domain: {}\ninitial: {rings: []}", "2:11", "'rings' means nothing"),
    *[
        (tracers(f"{key}: {value}"), "2:13", f"'{key}' means nothing with no particles")
        for key, value in [("rate", 1), ("lifetime", 1), ("seed", 0), ("region", "{sdf: x}")]
    ],
    (tracers("count: 1, region: {hollow: 1}"), "2:31", "this needs a shape"),
    (tracers("count: 1, region: {mesh: no.obj}"), "2:38", "no.obj"),
    (
        tracers("count: 9, lifetime: 3e-308") + "emitters: [sdf: x]",
        "2:33",
        "'lifetime' is so short",
    ),
    ("domain: {}\noutput: {fields: [particles]}", "2:18", "there are none"),
    ("domain: " + "[" * 100000, "1:41", "32 deep"),
    (LAUGHS, "6:15", "100,000 nodes"),
]


@pytest.mark.parametrize(("text", "place", "cause"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_a_mistake_gets_its_place_and_cause(wisp, text, place, cause):
    line = wisp.refusal("run", wisp.write("s.yaml", text), "-o", "out.h5")
    assert line.startswith(f"s.yaml:{place}: ")
    assert cause in line


def test_an_endless_file_is_refused(wisp):
    assert "4 MiB" in wisp.refusal("check", "/dev/zero")


def resolved(wisp, text, *flags):
    wisp("run", wisp.write("s.yaml", text), "--frames=0", "-o", "out.h5", "--overwrite", *flags)
    with h5py.File(wisp.folder / "out.h5") as file:
        return yaml.safe_load(file["scene"][()])


def test_the_defaults(wisp):
    scene = resolved(wisp, "domain:")
    sides = scene["domain"].pop("boundary")
    assert [side["type"] for side in sides.values()] == ["slip"] * 6
    assert scene["domain"] == {"size": [1, 1, 1], "origin": [0, 0, 0], "resolution": 64}
    assert scene["time"] == {"fps": 60, "frames": 0, "cfl": "auto", "steps_per_frame": "auto"}
    assert scene["solver"] == {"advection": "auto", "tolerance": 1e-3}
    assert scene["output"] == {"fields": ["density"], "every": 1}


def test_set_changes_one_copy_of_an_alias_and_adds_to_lists(wisp):
    text = f"domain: {{resolution: 4}}\nemitters:\n  - &e {{{BALL}, rate: 1}}\n  - *e\n"
    settings = ["emitters.1.rate=2", f"emitters.2={{{BALL}, rate: 3}}", "fluid.force=[1, 2, 3]"]
    scene = resolved(wisp, text, *[f"--set={setting}" for setting in settings])
    assert [e["rate"] for e in scene["emitters"]] == [1, 2, 3]
    assert scene["fluid"]["force"] == [1, 2, 3]


EVERYTHING = r"""
domain:
  size: [2*pi, pi]
  resolution: 2^4
  boundary:
    all: {type: wall, temperature: x*t}
    left: {type: inflow, velocity: ["6*y * (1 - y)", 0], density: 1/4}
    right: open
fluid: {viscosity: 1e-3, diffusivity: {temperature: 1}, force: [sin (t), 0]}
emitters: [{sdf: x - 1, rate: t, hollow: 0.5}]
obstacles:
  - {name: "12", box: {min: [2, 1], max: [3, 2]}, rotate: {degrees: 90*t}, offset: [t, 0]}
  - {sphere: {center: [5, 1], radius: 0.5}}
probes: [{name: "null", at: [2*pi, 0]}, {name: 'a: "b" \ #é', at: [1, 1]}, {at: [1, 2]}]
"""


def test_the_resolved_scene_keeps_formulas_and_names_and_reads_back_the_same(wisp):
    scene = resolved(wisp, EVERYTHING)
    assert scene["domain"]["size"] == [2 * math.pi, math.pi]
    assert scene["domain"]["boundary"] == {
        "left": {"type": "inflow", "velocity": ["6*y * (1 - y)", 0], "density": 0.25},
        "right": {"type": "open"},
        "bottom": {"type": "wall", "temperature": "x*t"},
        "top": {"type": "wall", "temperature": "x*t"},
    }
    assert scene["emitters"] == [{"sdf": "x - 1", "hollow": 0.5, "rate": "t", "start": 0}]
    assert scene["obstacles"][0]["rotate"] == {"axis": [0, 0, 1], "degrees": "90*t"}
    names = [item["name"] for item in scene["obstacles"] + scene["probes"]]
    assert names == ["12", "obstacle1", "null", r'a: "b" \ #é', "probe2"]
    with h5py.File(wisp.folder / "out.h5") as file:
        text = file["scene"][()]
    assert resolved(wisp, text) == scene


@pytest.mark.parametrize(
    ("key", "value", "cure"),
    [
        ("temperature", 0, "fluid.diffusivity.temperature"),
        ("velocity", [1, 0, 0], "fluid.viscosity"),
    ],
)
def test_a_wall_value_that_does_nothing_gets_a_warning(wisp, key, value, cure):
    name = wisp.write("s.yaml", side(f"top: {{type: wall, {key}: {value}}}"))
    assert f"{key} does nothing while {cure} is 0" in wisp("check", name).stderr
    assert wisp("check", name, f"--set={cure}=1").stderr == ""


def test_the_size_gives_way_to_cubic_cells_with_a_warning(wisp):
    wisp.write("s.yaml", "domain: {size: [1, 0.26, 0.001], resolution: 10}")
    assert wisp.json("check", "s.yaml")["grid"] == [10, 3, 1]
    warning = "s.yaml:1:16: warning: cells are cubes, so the size along y is 0.3 "
    assert warning in wisp("check", "s.yaml").stderr


RINGS = """
model: schroedinger
domain: {size: [2, 1], resolution: 16}
initial: {velocity: [-1, 0.1], rings: [{center: [1, 0.5], normal: [2, 0], radius: 0.2}]}
emitters: [{sdf: x - 0.3, velocity: [1, 0]}]
particles: {count: 10, region: {mesh: {file: "builtin:glider", center: [1, 0.5], fit: 1}}}
"""


def test_a_schroedinger_scene_has_only_its_own_keys_and_reads_back_the_same(wisp):
    scene = resolved(wisp, RINGS)
    assert [side["type"] for side in scene["domain"]["boundary"].values()] == ["periodic"] * 4
    assert scene["fluid"] == {"hbar": 0.1}
    assert scene["initial"] == {
        "velocity": [pytest.approx(-3 * 2 * math.pi * 0.1 / 2), 0],
        "rings": [{"center": [1, 0.5], "normal": [2, 0], "radius": 0.2}],
    }
    assert "the stream along x is -0.942478 m/s, not -1" in wisp("check", "s.yaml").stderr
    assert resolved(wisp, yaml.safe_dump(scene)) == scene
    assert "warning" not in wisp("check", "s.yaml").stderr


@pytest.mark.parametrize("cure", ["fluid.hbar=0.12", "domain.resolution=10"])
def test_each_cure_for_a_speed_that_is_too_high_works(wisp, cure):
    name = wisp.write("s.yaml", wave("initial: {velocity: [0, -3, 0]}"))
    assert "is empty; set particles.count" in wisp("check", name, f"--set={cure}").stderr


BOX = {"box": {"min": [-1, 0], "max": [1, 1]}}


@pytest.mark.parametrize(
    ("given", "emitters", "derived"),
    [
        ({}, [], {"region": BOX}),
        ({"rate": 3}, [], {"region": BOX}),
        ({}, [{"sdf": "x"}], {"rate": 25}),
        ({"lifetime": 2}, [{"sdf": "x"}], {"rate": 50}),
        ({"lifetime": 2, "rate": 3, "seed": 7}, [{"sdf": "x"}], {}),
        ({"region": {"sdf": "x", "hollow": 0.5, "offset": ["t", 0]}}, [{"sdf": "x"}], {}),
    ],
)
def test_where_and_how_fast_particles_are_released(wisp, given, emitters, derived):
    domain = {"size": [2, 1], "origin": [-1, 0], "resolution": 8}
    particles = {"count": 100, **given}
    text = yaml.safe_dump({"domain": domain, "emitters": emitters, "particles": particles})
    assert resolved(wisp, text)["particles"] == {"seed": 0, **particles, **derived}
    assert ("emitter does nothing" in wisp("check", "s.yaml").stderr) == ("region" in given)


def test_the_reference_page_has_the_table_of_keys():
    table = subprocess.check_output(BUILD / "tests/print_keys", text=True)
    assert table in (ROOT / "docs/scenes.md").read_text(), "paste in the output of print_keys"

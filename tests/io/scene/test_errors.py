"""Every error in a scene is reported once, and keys that have no effect get a warning."""

import re

import pytest

BALL = "sphere: {center: [0.5, 0.5, 0.5], radius: 0.2}"
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


def marked(text):
    """The text without its marks, and the place of the character after each '§'."""
    places = []
    while "§" in text:
        lines = text[: text.index("§")].split("\n")
        places.append(f"s.yaml:{len(lines)}:{len(lines[-1]) + 1}")
        text = text.replace("§", "", 1)
    return text, places


def assert_report(wisp, text, causes, encoding="utf-8"):
    text, places = marked(text)
    said = wisp("check", wisp.write("s.yaml", text.encode(encoding)), status=2).stderr
    assert [line.split(": ")[0] for line in said.splitlines()] == places, said
    for line, cause in zip(said.splitlines(), causes, strict=True):
        assert cause in line


def emitter(text, domain="{}"):
    return f"domain: {domain}\nemitters:\n  - {text}\n"


TAB, CURLY, COMMA = "a tab indents this line", "curly quotes", "decimals take a point"
SLIPS = [
    ("domain:\n§\tsize: [1, 1]", TAB),
    ("domain:\r\n  resolution: 8\r\n  §\tsize: [1, 1]", TAB),
    ("domain:\n  resolution: 8\n§\tsize: [1, 1]", TAB),
    ("domain: {}\nemitters:\n  -§\tsdf: x", TAB),
    ('{\n\t"domain": {}\n\t§"time": {}\n}', "did not find expected ',' or '}'"),
    ("domain:\n§\u00a0\u00a0size: [1, 1]", "no-break space"),
    ("domain:\n  size: [1, 1]\n  resolution:§\u00a08\ntime: {}", "no-break space"),
    ("§```yaml\ndomain: {}\n```", "a fence from Markdown"),
    ('{\n  §// the box\n  "domain": {}\n}', "a comment starts with '#'"),
    ("domain: {}\ninitial: {density: §“x*y”}", CURLY),
    ("domain: {}\ninitial: {density: §“max(x, y, z)”}", CURLY),
    ("domain: {}\ninitial:\n  velocity: [§‘max(x, y)’, 0, 0]", CURLY),
    ("domain: {}\ninitial:\n  density: §“x < 1 ? 1 : 0”", CURLY),
    ('domain: {}\ninitial:\n  density: "é§”\ntime: {}', CURLY),
    ("domain: {}\nobstacles: [{sdf: x, name: §„Kuh“}]", CURLY),
    ("domain: {boundary: §“open”}", CURLY),
    ("§“domain”: {}", CURLY),
    ("domain: {}\ntime: fps§: 1 # it’s", "mapping values are not allowed"),
    ("domain: {}\nfluid:\n  viscosity: §0,5", COMMA),
    ("domain: {}\ntime: {fps: §0,5, frames: 2}", f"{COMMA}: 0.5"),
    ("domain: {}\nfluid: {viscosity: §1,5e-3}", f"{COMMA}: 1.5"),
    ("domain: {size: [1, 1], origin: [§-0,5, 1]}", f"{COMMA}: -0.5"),
    ("domain: {origin: [§0,5,0,5,0,5]}", COMMA),
    ("domain: {origin: [§0,5; 0,5; 0,5]}", COMMA),
    ("domain: {size: [1, §1,5, 1]}", f"{COMMA}: 1.5"),
    ("domain: {size: [§0,5, 1]}", COMMA),
    ("domain: {size: [§1,5, 1], origin: [0, 0]}\nprobes: [at: [1, 1]]", COMMA),
    ("domain: {}\ninitial: {density: §max(x, y, 1)}", "a formula with commas needs quotes"),
    ("domain: {§resolution:8}", "a ':' needs a space after it"),
    ("domain: {Size: [1, 1], §SIZE: [1, 1]}", "'SIZE' is repeated; it was first given at s.yaml:1"),
    (emitter("sphere: {center: [0, 0, 0], §centre: [1, 1, 1], radius: 1}"), "is repeated"),
    ("domain: {<<: §8}", "'<<' merges a section"),
    ("domain: {<<: {}, §<<: {}}", "'<<' is repeated"),
    ("domain: {<<: {resolution: 8, §resolution: 9}}", "is repeated"),
]


@pytest.mark.parametrize(("text", "cause"), SLIPS)
def test_a_slip_is_named(wisp, text, cause):
    assert_report(wisp, text, [cause])


@pytest.mark.parametrize(
    ("text", "cause", "encoding"),
    [
        ("# é\r\ndomain:\r\n§\tsize: [1, 1]", TAB, "utf-16"),
        ("domain: {}\ntime:\n  fps: §“1 ? 2 : 3”", CURLY, "utf-16"),
        ("domain: {} # é §\x01", "control characters", "utf-8-sig"),
        ("domain: {}\n# 20 §°C", "save it as plain text in UTF-8", "cp1252"),
    ],
)
def test_the_place_holds_in_any_encoding(wisp, text, cause, encoding):
    assert_report(wisp, text, [cause], encoding)


FLAT = "probes: [at: [1.5, 1]]\nemitters: [box: {min: [0, 0], max: [1, 1]}]\n"
LONE_MISTAKES = [
    f"§domian: {{size: [2, 2]}}\n{FLAT}",
    f"§world: {{size: [2, 2]}}\n{FLAT}",
    f"§{FLAT}",
    f"domain: §8\n{FLAT}",
    f"domain: {{§siez: [2, 2]}}\n{FLAT}",
    f"domain: {{§extent: [2, 2]}}\n{FLAT}",
    f"domain: {{size: §2}}\n{FLAT}",
    f"domain: {{size: [§-2, 2]}}\n{FLAT}",
    f"domain:\n§size: [2, 2]\n{FLAT}",
    f"domain: {{size: [2, 2], resolution: §0}}\n{FLAT}",
    "model: §wave\ndomain: {boundary: {top: periodic}}\nfluid: {hbar: 1}",
    "§modle: schroedinger\ndomain: {}\nfluid: {hbar: 1}",
    "model: schroedinger\ndomain: {}\nfluid: {hbar: §0}\ninitial: {velocity: [1, 0, 0]}",
    "domain: {boundary: {left: periodic, right: §periodik}}",
    "domain: {boundary: {left: periodic, §rigth: periodic}}",
    "domain: {boundary: {left: periodic, §east: periodic}}",
    "domain: {boundary: {left: periodic, all: §periodik}}",
    "domain: {boundary: {left: {type: inflow, §speed: [1, 0, 0]}}}",
    "domain: {boundary: {all: {type: wall, velocity: §[1, 1, 1]}}}",
    "domain: {}\nparticles: {count: §many, rate: 1}\noutput: {fields: particles}",
    "domain: {}\nparticles: {§rate: 1, seed: 2}\noutput: {fields: particles}",
    "domain: {}\n§tracers: {count: 9}\noutput: {fields: particles}",
    "domain: {}\ninitial: {§path: a.h5, frame: 2}",
    "domain: {}\nview: {slice: {axis: §w, at: 5}}",
    emitter("§spere: {center: [0, 0, 0], radius: 1}"),
    emitter("§ball: {center: [0, 0, 0], radius: 1}"),
    emitter("sphere: {center: [0, 0, 0], §r: 1}"),
    emitter("sphere: §{}"),
    emitter("sphere:\n      center: [0, 0, 0]\n    §radius: 1"),
    emitter("box: {min: [0, 0, 0], max: [1, §one, 1]}"),
    emitter("{sdf: §ex, start: 1}"),
    emitter("{sdf: x, start: §soon, stop: 0}"),
    emitter("&a {sdf: x, rate: §fast}\n  - *a\n  - {<<: *a, start: 1}"),
]


@pytest.mark.parametrize("text", LONE_MISTAKES)
def test_one_mistake_breeds_no_others(wisp, text):
    assert_report(wisp, text, [""])


MANY = """\
probes:
  - {name: §a/b, at: §[2, 0, 0]}
obstacles:
  - mesh: §lost.obj
  - mesh: {file: §gone.obj, fit: §-1}
§emiters:
  - sphere: {center: [§a, 0, §b], §radious: 1}
  - {box: {min: [0, 1, 0], max: §[1, 0, 1]}, rate: §0,5, start: 2, stop: §1}
domain:
  boundary: {top: §opne, left: §periodic}
output: {fields: [§densty, §velocty]}
"""


def test_all_mistakes_come_together_in_the_order_of_the_file(wisp):
    causes = ["'/'", "outside the box", "lost.obj", "gone.obj", "above 0", "mean 'emitters'?"]
    causes += ["'a'", "'b'", "mean 'radius'?", "in y it is not", COMMA, "later than 'start'"]
    causes += ["mean 'open'?", "in pairs", "mean 'density'?", "mean 'velocity'?"]
    assert_report(wisp, MANY, causes)


def test_mistakes_in_flags_follow_those_in_the_file(wisp):
    wisp.write("s.yaml", "time: {fps: 1}\ndomain: {resolution: 0}")
    error = wisp.json("check", "s.yaml", "--set=time.fps=0", status=2)["error"]
    places = [line.split(": ")[0] for line in error.split("\n")]
    assert places == ["s.yaml:2:22", "--set time.fps=0"]


@pytest.mark.parametrize(
    ("count", "tail"), [(200, r"and (\d+) more"), (1200, r".* least (\d+) .*")]
)
def test_mistakes_that_do_not_fit_are_counted(wisp, count, tail):
    wisp.write("s.yaml", "domain: {}\nobstacles:\n" + "  - sdf: q\n" * count)
    *lines, last = wisp("check", "s.yaml", status=2).stderr.splitlines()
    assert len(lines) > 10
    for n, line in enumerate(lines):
        assert re.fullmatch(rf"s.yaml:{n + 3}:10: .* is unknown", line)
    assert len(lines) + int(re.fullmatch(tail, last)[1]) == min(count, 1000)


def test_a_decimal_comma_that_leaves_a_sound_list_gets_a_warning(wisp):
    said = wisp("check", wisp.write("s.yaml", "domain: {origin: [0,5, 1]}")).stderr
    assert said.startswith("s.yaml:1:19: warning: 0,5 is read as two numbers")


OUTSIDE, SMALL, THIN = "is outside the box", "smaller than a cell", "thinner than a cell"
SHAPES = [  # in the unit box, with cells of 0.1
    ("sphere: {center: [0.5, 1.3, 0.5], radius: 0.2}", OUTSIDE),
    ("sphere: {center: [0.5, 1.1, 0.5], radius: 0.2}", None),
    ("sphere: {center: [-0.15, -0.15, 0.5], radius: 0.2}", OUTSIDE),
    ("box: {min: [0, -1, 0], max: [1, 0, 1]}", OUTSIDE),
    ("box: {min: [-5, -0.3, 0], max: [6, -0.1, 1]}, rotate: {degrees: 45}", None),
    ("box: {min: [3, 3, 3], max: [4, 4, 4]}, rotate: {degrees: t}", OUTSIDE),
    ("cylinder: {from: [0.5, 1.1, 0.5], to: [0.5, 2, 0.5], radius: 3}", OUTSIDE),
    ("cylinder: {from: [0, 1.1, 0.5], to: [1, 1.1, 0.5], radius: 0.3}", None),
    ("mesh: {file: a.obj, center: [2, 0, 0]}", OUTSIDE),
    ("mesh: a.obj", None),
    (f"{BALL}, offset: [0, 0, 1]", OUTSIDE),
    (f"{BALL}, offset: [0, 0, 1 - t]", None),
    (f"{BALL}, offset: [1, 0, 1 - t]", OUTSIDE),
    ("sdf: x + 1", OUTSIDE),
    ("sdf: x + 1, offset: [1.5, 0, 0]", None),
    ("sdf: x + 1, offset: [t, 0, 0]", None),
    ("sdf: 'hypot(x - 0.5, y - 0.5, z - 0.5) - 0.04'", None),
    ("sphere: {center: [0.5, 0.5, 0.5], radius: 0.01}", None),
]
NOZZLES = [
    ("sdf: 'hypot(x - 0.5, y - 0.5, z - 0.5) - 0.04'", SMALL),
    ("sdf: 'hypot(x - 0.95, y - 0.25, z - 0.65) - 0.06'", None),
    ("sphere: {center: [0.5, 0.5, 0.5], radius: 0.049}", f"{SMALL} (0.098 m against 0.1 m)"),
    ("sphere: {center: [0.55, 0.55, 0.55], radius: 0.05}", None),
    ("mesh: {file: a.obj, fit: 0.09}", SMALL),
    ("box: {min: [0, 0, 0], max: [1, 0.04, 1]}", THIN),
    ("box: {min: [0, 0, 0], max: [1, 0.06, 1]}", None),
    ("cylinder: {from: [0, 0.5, 0.5], to: [1, 0.5, 0.5], radius: 0.01}", THIN),
]


@pytest.mark.parametrize(
    ("model", "shape", "cause"),
    [("smoke", *case) for case in SHAPES] + [("schroedinger", *case) for case in NOZZLES],
)
def test_an_emitter_that_the_grid_cannot_show_gets_a_warning(wisp, model, shape, cause):
    wisp.write("a.obj", TETRAHEDRON)
    text = (
        emitter(f"{{{shape}, velocity: [0.1, 0, 0]}}", "{resolution: 10}")
        + f"\nmodel: {model}\noutput: {{fields: [velocity]}}\nparticles: {{count: 1}}"
    )
    lines = wisp("check", wisp.write("s.yaml", text)).stderr.splitlines()
    assert len(lines) == (cause is not None)
    assert all(line.startswith("s.yaml:3:5: warning: ") and cause in line for line in lines)


def test_a_2d_emitter_is_judged_in_its_plane(wisp):
    text = emitter("{box: {min: [-2, 3], max: [-1.5, 3.5]}, rate: 1}", "{size: [1, 1]}")
    assert OUTSIDE in wisp("check", wisp.write("s.yaml", text)).stderr
    assert wisp("check", "s.yaml", "--set=domain.origin=[-2, 3]").stderr == ""


def patch(text, second=""):
    return f"domain: {{boundary: {{left: {{type: wall, patches: [{text}{second}]}}}}}}"


SQUARE = "min: [0, 0.2, 0.2], max: [0, 0.6, 0.6]"
ENGINEERING = [
    ("domain: {}\nscalars: {§velocity: {}}", "another meaning"),
    ("domain: {}\nscalars: {§density: {}}", "always there"),
    ("domain: {}\nscalars: {§a/b: {}}", "a letter and up to 31 more"),
    (emitter(f"{{{BALL}, §c02: 1}}") + "scalars: {co2: {}}", "did you mean 'co2'"),
    ("domain: {}\ntime: {frames: 3, §end: 2}", "'frames'"),
    (patch("§{min: [1, 0, 0], max: [1, 1, 1]}"), "not on the left side"),
    (patch(f"{{{SQUARE}}}", f", §{{{SQUARE}}}"), "overlaps patch 0"),
    (patch(f"{{{SQUARE}, name: §top}}"), "two terms of the budgets"),
    (patch(f"§{{{SQUARE}, type: periodic}}"), "periodic"),
    (f"domain: {{}}\nobstacles: [{{{BALL}, temperature: 1, §heat_flux: 1}}]", "not both"),
    (
        f"domain: {{}}\nobstacles: [{{{BALL}, offset: [t, 0, 0], §free: {{density: 1}}}}]",
        "depend on t",
    ),
    ("domain: {}\nprobes: [§{from: [0, 0, 0]}]", "'from' and 'to'"),
]


@pytest.mark.parametrize(("text", "cause"), ENGINEERING)
def test_scalars_patches_and_bodies_are_checked(wisp, text, cause):
    assert_report(wisp, text, [cause])


EFFECTS = [
    ("domain: {}\nforces: [§{start: 1}]", "a force needs"),
    ("domain: {}\nforces: [§{drag: 1, soft: 1}]", "needs a shape"),
    ("domain: {}\nforces: [{vortex: {center: [0, 0, 0], strength: 1, axis: §[0, 0, 0]}}]", "zero"),
    (
        "domain: {}\nforces: [{acceleration: [§" + "sin(x)+(" * 8 + "x" + ")" * 8 + ", 0, 0]}]",
        "too deeply",
    ),
    ("domain: {}\noutput: {detail: {factor: §3}}", "1, 2 or 4"),
    ("domain: {}\nscalars: {flame: {}}\n§combustion: {rate: 1}", "makes the field 'flame'"),
    (emitter(f"{{{BALL}, §flame: 1}}") + "combustion: {rate: 1}", "unknown key"),
    (emitter(f"{{{BALL}, rate: {{keys: [[1, 0], §[1, 2]]}}}}"), "must rise"),
    (emitter(f"{{{BALL}, rate: {{keys: [[1, 0]], §eas: step}}}}"), "did you mean 'ease'"),
    (emitter(f"{{{BALL}, offset: {{keys: [[1, §2]]}}, rate: 1}}"), "a list of 3"),
    (emitter("{mesh: {file: §builtin:glider, fps: 3}, rate: 1}"), "need a series"),
]


@pytest.mark.parametrize(("text", "cause"), EFFECTS)
def test_fire_forces_and_keyframes_are_checked(wisp, text, cause):
    assert_report(wisp, text, [cause])


AROUND = [
    "sphere: {center: [0.5, 0.5, 0.5], radius: 0.3}",
    "sdf: y - 0.75",
    "box: {min: [0, 0, 0], max: [0.8, 0.5, 0.5]}, rotate: {degrees: 90}, offset: [0.1, 0.2, 0.25]",
    "polygon: {points: [[0, 0], [1.5, 0], [0, 1.5]]}",
]
FUEL = emitter(f"{{{BALL}, fuel: 1, temperature: 2*sin(t)}}")
NO_EFFECT = [
    *(
        (
            emitter(f"{{{BALL}, rate: 1}}") + f"obstacles: [{{{o}}}]",
            "wholly inside",
            "emitters.0.offset=[0, 0.4, 0]",
        )
        for o in AROUND
    ),
    (FUEL, "nothing can ignite", "combustion.rate=1"),
    (FUEL + "combustion: {ignition: 3}", "nothing is hotter than 2", "combustion.ignition=1.9"),
    ("domain: {}\ncombustion: {rate: 1}", "no fuel", "initial={fuel: 1, temperature: x}"),
    (
        emitter(f"{{{BALL}, rate: 1}}") + "view: {smoke: {glow: 1}}",
        "no temperature",
        "initial.temperature=1",
    ),
    ("domain: {}\noutput: {detail: 2}", "get detail", "initial.density=x"),
]


@pytest.mark.parametrize(("text", "words", "cure"), NO_EFFECT)
def test_what_cannot_show_gets_a_warning(wisp, text, words, cure):
    name = wisp.write("s.yaml", text)
    assert words in wisp("check", name).stderr
    assert "warning" not in wisp("check", name, "--set", cure).stderr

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
    (emitter("sphere: {radious: 1}"), "3:14", "in a sphere; did you mean 'radius'?"),
    (emitter("sphere: {radius: 1}"), "3:13", "a sphere needs 'center'"),
    (emitter(f"{BALL}\n    box: {{}}"), "4:5", "a second shape"),
    (emitter("box: {min: [0, 1, 0], max: [1, 0, 1]}"), "3:32", "in y it is not"),
    (emitter("cylinder: {from: [1, 1, 1], to: [1, 1, 1], radius: 1}"), "3:37", "must differ"),
    (emitter(f"{BALL}\n    start: 2\n    stop: 1"), "5:11", "later than 'start'"),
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
    assert scene["solver"] == {"advection": "maccormack", "tolerance": 1e-3}
    assert scene["output"] == {"fields": ["density"], "every": 1}


def test_set_changes_one_copy_of_an_alias_and_adds_to_lists(wisp):
    text = f"domain: {{resolution: 4}}\nemitters:\n  - &e {{{BALL}, rate: 1}}\n  - *e\n"
    settings = ["emitters.1.rate=2", f"emitters.2={{{BALL}, rate: 3}}", "fluid.force=[1, 2, 3]"]
    scene = resolved(wisp, text, *[f"--set={setting}" for setting in settings])
    assert [e["rate"] for e in scene["emitters"]] == [1, 2, 3]
    assert scene["fluid"]["force"] == [1, 2, 3]


def test_the_size_gives_way_to_cubic_cells_with_a_warning(wisp):
    wisp.write("s.yaml", "domain: {size: [1, 0.26, 0.001], resolution: 10}")
    assert wisp.json("check", "s.yaml")["grid"] == [10, 3, 1]
    warning = "s.yaml:1:16: warning: cells are cubes, so the size along y is 0.3 "
    assert warning in wisp("check", "s.yaml").stderr


def test_the_reference_page_has_the_table_of_keys():
    table = subprocess.check_output(BUILD / "tests/print_keys", text=True)
    assert table in (ROOT / "docs/scenes.md").read_text(), "paste in the output of print_keys"

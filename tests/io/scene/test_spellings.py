"""A scene gives the same run however it was typed and saved."""

import json
import re
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
import yaml

CLEAN = """\
domain:
  size: [1, 1]
  resolution: 8
  boundary:
    top: open
time: {frames: 2, cfl: auto}
fluid:
  viscosity: 0.001
  buoyancy: {density: 2}
solver: {advection: semi-lagrangian}
emitters:
  - sphere: {center: [0.5, 0.25], radius: 0.2}
    density: 1
    velocity: [0, 0.5]
  - sphere: {center: [0.25, 0.75], radius: 0.2}
    density: 3
    velocity: [0, 0.5]
output: {fields: [density, velocity]}
view: {smoke: {color: [1, 0, 0]}}
"""
DATA = yaml.safe_load(CLEAN)
WINDOWS = CLEAN.replace("\n", "\r\n")
SPACED = json.dumps(DATA, separators=("\n\t,", "\n\t:\n"))
NUMBER = r"(?<=[ \[])\d[\d.]*"


def with_emitters(text):
    return re.sub(r"(?s)emitters:.*(?=output:)", f"emitters:\n{text}", CLEAN)


SPELLINGS = {
    "CRLF": WINDOWS,
    "byte-order mark": "\ufeff# Rauch über Köln\r\n" + WINDOWS,
    "UTF-16": ("\ufeff" + WINDOWS).encode("utf-16-le"),
    "UTF-16, big-endian": ("\ufeff" + WINDOWS).encode("utf-16-be"),
    "upper case": CLEAN.upper(),
    "title case": CLEAN.title(),
    "British": CLEAN.replace("center", "Centre").replace("color", "colour"),
    "exponents": CLEAN.replace("0.001", "1e-3").replace("0.25", "+2.5E-1").replace("8", "8."),
    "no leading zero": CLEAN.replace("0.", "."),
    "quoted numbers": re.sub(NUMBER, r'"\g<0>"', CLEAN).replace('"0.5"', "' 0.5'"),
    "no spaces in lists": re.sub(r"(?<=\d), (?=\d)", ",", CLEAN),
    "anchors": CLEAN.replace("[0, 0.5]", "*up").replace("*up", "&up [0, 0.5]", 1),
    "merge key": with_emitters(
        "  - &a {sphere: &s {center: [0.5, 0.25], radius: 0.2}, density: 1, velocity: [0, 0.5]}\n"
        "  - {Density: 3, <<: *a, sphere: {<<: *s, centre: [0.25, 0.75]}}\n"
    ),
    "list of merges": with_emitters(
        "  - &a {<<: {density: 1, velocity: [0, 0.5]}, sphere: {center: [.5, .25], radius: .2}}\n"
        "  - <<: [{density: 3}, {density: 4, sphere: {center: [.25, .75], radius: .2}}, *a]\n"
    ),
    "document marks": f"%YAML 1.1\n---\n{CLEAN}...\n",
    "dashes at both ends": f"---\n{CLEAN}---\n",
    "empty sections": CLEAN.replace("top: open", "top: open\n    left:").replace(
        "density: 3", "density: 3\n    rotate:"
    )
    + "initial:\nobstacles:\nprobes: ~\nparticles:\n  region:\n  # count: 9\n",
    "JSON": json.dumps({**DATA, "initial": None}, separators=(",", ":")),
    "JSON with tabs": json.dumps({"$schema": "scene.schema.json", **DATA}, indent="\t"),
    "JSON with space everywhere": f"\t\n\t{SPACED}\r\n\t",
    "JSON with a distant colon": json.dumps(DATA, separators=(",", " " * 2000 + ":")),
    "JSON with escapes": json.dumps({"$schema": "a/b", **DATA})
    .replace("/", "\\/")
    .replace("m", "\\u006D"),
}


def run(wisp, name, *flags):
    """The resolved scene and the last frame."""
    assert "warning" not in wisp("run", name, "-o", "out.h5", "--overwrite", *flags).stderr
    with h5py.File(wisp.folder / "out.h5") as file:
        return file["scene"][()], file["VTKHDF/CellData/density"][-1].tolist()


@pytest.fixture(scope="module")
def runs():
    return {}


@pytest.fixture
def clean(wisp, runs):
    if not runs:
        runs["clean"] = run(wisp, wisp.write("clean.yaml", CLEAN))
    assert np.max(runs["clean"][1]) > 2
    return runs["clean"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_spelling_gives_the_same_run(wisp, clean, spelling):
    assert SPELLINGS[spelling] != CLEAN
    assert run(wisp, wisp.write("s.yaml", SPELLINGS[spelling])) == clean


def test_a_path_may_have_spaces_and_accents(wisp, clean):
    (wisp.folder / "mes scènes").mkdir()
    assert run(wisp, wisp.write("mes scènes/fumée 1.YML", CLEAN)) == clean


def test_set_finds_a_key_in_any_spelling(wisp, clean):
    text = CLEAN.replace("center: [0.25, 0.75]", "CENTER: [0.5, 0.5]").replace("open", "wall")
    flags = ["--set=Emitters.1.Sphere.Centre=[0.25, 0.75]", "--set=DOMAIN.BOUNDARY.TOP=Open"]
    assert run(wisp, wisp.write("s.yaml", text), *flags) == clean


def test_names_stay_text_in_the_frame_file(wisp):
    names = ["Cow", "cow", "<&>", "]]>", "...", "%s%n", "a b", "a:b", "a\\b", "“é”", "é" * 100]
    scene = {
        **DATA,
        "obstacles": [{"name": name, "sdf": "x - 0.01"} for name in names],
        "probes": [{"name": name, "at": [0.5, 0.5]} for name in names],
    }
    run(wisp, wisp.write("s.json", json.dumps(scene)))
    with h5py.File(wisp.folder / "out.h5") as file:
        assert set(file["diagnostics/forces"]) == set(file["diagnostics/probes"]) == set(names)
    ElementTree.parse(wisp.folder / "out.xdmf")


NAMES = [
    "😀",
    "a😀𝔸b",
    "\U0010ffff",
    '"😀\\',
    "\\ud83d\\ude00",
    "it's #😀",
    "\x7f\x80\x9f",
    "\ufffe\uffff",
]
NAMES += ["a \x85 b", "a \u2028 b \u2029 c", "\ufeffa"]


def probe_names(stored):
    return [probe["name"] for probe in yaml.safe_load(stored)["probes"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("escaped", [True, False])
def test_json_may_hold_any_character(wisp, encoding, escaped):
    scene = {**DATA, "probes": [{"name": name, "at": [0.5, 0.5]} for name in NAMES]}
    text = json.dumps(scene, ensure_ascii=escaped).encode(encoding)
    stored, _ = run(wisp, wisp.write("s.json", text))
    assert probe_names(stored) == NAMES
    assert run(wisp, wisp.write("again.yaml", stored))[0] == stored


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        (r'"\uD83D\uDE00"', "😀"),
        (r"""'a "\ud83d\ude00"'""", r'a "\ud83d\ude00"'),
        (r"""'a'', "\ud83d\ude00"'""", r"""a', "\ud83d\ude00" """.strip()),
        (r'a "\ud83d\ude00"', r'a "\ud83d\ude00"'),
    ],
)
def test_only_double_quotes_hold_escapes(wisp, spelling, name):
    wisp.write("s.yaml", f'# a "quote\n{CLEAN}probes:\n  - {{at: [0.5, 0.5], name: {spelling}}}\n')
    flags = ["--set=probes.1.at=[0.5, 0.5]", "--set=probes.1.name=" + json.dumps("🌫")]
    assert probe_names(run(wisp, "s.yaml", *flags)[0]) == [name, "🌫"]


@pytest.mark.parametrize("codes", ["d83d", "de00", "de00 d83d", "d83d 61", "d83d d83d"])
def test_a_lone_surrogate_is_refused(wisp, codes):
    name = "".join(chr(int(code, 16)) for code in codes.split())
    text = json.dumps({"probes": [{"name": name}]}, indent=1)
    said = wisp.refusal("check", wisp.write("s.json", text))
    assert said.startswith("s.json:4:")
    assert "half of a surrogate pair" in said


def test_a_comment_above_json_is_named(wisp):
    said = wisp.refusal("check", wisp.write("s.json", "// a run\n" + json.dumps(DATA, indent=2)))
    assert said.startswith("s.json:1:1: broken YAML: a comment starts with '#'")

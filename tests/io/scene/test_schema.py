"""The JSON Schema that editors use, tried with an outside validator."""

import json
import subprocess

import jsonschema
import pytest
import yaml
from conftest import BUILD, ROOT
from test_scenes import EVERYTHING, RINGS, resolved

TEXT = (ROOT / "docs/scene.schema.json").read_text()
VALIDATOR = jsonschema.Draft7Validator(json.loads(TEXT))


def test_the_schema_is_current_and_is_a_schema():
    printed = subprocess.check_output(BUILD / "tests/print_schema", text=True)
    assert printed == TEXT, "write the output of print_schema to docs/scene.schema.json"
    VALIDATOR.check_schema(VALIDATOR.schema)


@pytest.mark.parametrize("folder", ["scenes", "validation", "bench"])
def test_the_scenes_that_ship_are_valid(folder):
    paths = sorted((ROOT / folder).glob("*.yaml"))
    assert paths
    for path in paths:
        VALIDATOR.validate(yaml.safe_load(path.read_text()))


EMPTY = "$schema: a\ndomain: {boundary: {top: }}\nfluid:\nemitters:\nparticles: {region: }"


ROOM = (ROOT / "tests/io/checkpoint/states/room.yaml").read_text()


@pytest.mark.parametrize(
    "text", [EVERYTHING, RINGS, EMPTY, ROOM], ids=["smoke", "rings", "empty", "room"]
)
def test_a_scene_is_valid_as_given_and_as_resolved(wisp, text):
    VALIDATOR.validate(yaml.safe_load(text))
    VALIDATOR.validate(resolved(wisp, text, "--resolution=8"))


WRONG = [
    "domain: {resolution: 8.5}",
    "domain: {resolution: 0}",
    "domain: {resolution: many}",
    "domain: {size: [1]}",
    "domain: {size: [1, 0]}",
    "domain: {boundary: opne}",
    "domain: {boundary: {top: {temperature: 1}}}",
    "tiem: {}",
    "time: {fps: auto}",
    "solver: {tolerance: 1}",
    "fluid: {force: [x, 0, 0]}",
    "fluid: {hbar: 1}",
    "model: schroedinger\nemitters: [{sdf: x, rate: 1}]",
    "emitters: {sdf: x}",
    "emitters: [{density: 1}]",
    "emitters: [{sdf: x, mesh: builtin:glider}]",
    "emitters: [{sphere: {radius: 1}}]",
    "obstacles: [{sdf: x, name: a/b}]",
    "obstacles: [{sdf: x, name: ..}]",
    "output: {fields: [smoke]}",
    "view: {background: [1, 1]}",
    "emitters: [{sdf: x, co2: 1}]",
    "scalars: {co2: {difusivity: 1}}",
    "obstacles: [{sdf: x, free: {spin: true}}]",
    "obstacles: [{polygon: {points: [[0, 0], [1, 1]]}}]",
]


@pytest.mark.parametrize("text", WRONG)
def test_what_wisp_refuses_is_not_valid(wisp, text):
    scene = {"domain": {}, **yaml.safe_load(text)}
    assert not VALIDATOR.is_valid(scene)
    wisp.refusal("check", wisp.write("s.json", json.dumps(scene)))

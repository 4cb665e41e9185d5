"""The meshes that a scene names."""

import h5py
import numpy as np
import pytest
import yaml
from conftest import ROOT
from sampling import sample

TETRAHEDRON = "v 1 1 1\nv 5 1 1\nv 1 3 1\nv 1 1 2\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


def scene(mesh, size="[1, 1, 1]", kind="obstacles"):
    return f"domain: {{size: {size}, resolution: 8}}\n{kind}:\n  - mesh: {mesh}\n"


@pytest.mark.parametrize(
    ("text", "corners"),
    [
        (scene("a.obj"), [1, 1, 1, 5, 3, 2]),
        (scene("{file: a.obj, fit: 2}"), [2, 1.5, 1.25, 4, 2.5, 1.75]),
        (scene("{file: a.obj, center: [0, 1, 2]}"), [-2, 0, 1.5, 2, 2, 2.5]),
        (scene("a.obj", "[1, 1]"), [1, 1, -0.5, 5, 3, 0.5]),
        (scene("{file: a.obj, center: [0, 1], fit: 8}", "[1, 1]"), [-4, -1, -1, 4, 3, 1]),
    ],
)
def test_a_mesh_is_placed(wisp, text, corners):
    wisp.write("a.obj", TETRAHEDRON)
    assert sample(wisp, text, []).tolist() == [corners]


def test_a_built_in_mesh_is_the_file_that_ships(wisp):
    shipped = sample(wisp, scene(f"'{ROOT}/scenes/glider.obj'"), [])
    assert np.array_equal(sample(wisp, scene("{file: builtin:glider}"), []), shipped)


def stored(wisp, name):
    wisp("run", name, "--frames=0", "-o", "out.h5", "--overwrite")
    with h5py.File(wisp.folder / "out.h5") as file:
        return file["scene"][()]


def test_the_stored_scene_finds_its_meshes_from_any_folder(wisp):
    (wisp.folder / "my scenes").mkdir()
    wisp.write("my scenes/é.obj", TETRAHEDRON)
    text = stored(wisp, wisp.write("my scenes/s.yaml", scene("é.obj\n  - mesh: builtin:glider")))
    files = [obstacle["mesh"]["file"] for obstacle in yaml.safe_load(text)["obstacles"]]
    assert files == [str(wisp.folder.resolve() / "my scenes/é.obj"), "builtin:glider"]
    assert stored(wisp, wisp.write("again.yaml", text)) == text


@pytest.mark.parametrize("kind", ["obstacles", "emitters"])
@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("no/a.obj", "no/a.obj: "),
        ("a.obj", "a.obj:9"),
        ("builtin:cow", "there is no built-in mesh 'cow'; wisp has glider"),
    ],
)
def test_a_broken_mesh_is_led_by_its_place_in_the_scene(wisp, kind, file, cause):
    wisp.write("a.obj", TETRAHEDRON + "f 1 2 x\n")
    line = wisp.refusal("check", wisp.write("s.yaml", scene(f"{{file: {file}}}", kind=kind)))
    assert line.startswith(f"s.yaml:3:18: {cause}")


def test_the_notes_of_a_mesh_become_warnings(wisp):
    wisp.write("a.obj", TETRAHEDRON + "curv 0 1 1 2\n")
    (line,) = wisp("check", wisp.write("s.yaml", scene("a.obj"))).stderr.splitlines()
    assert line.startswith("s.yaml:3:11: warning: a.obj:9")
    assert "'curv' is left out" in line

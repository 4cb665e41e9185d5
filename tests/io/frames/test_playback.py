"""Reading a frame file for a viewer, against h5py and NumPy."""

import json
import subprocess

import h5py
import numpy as np
import pytest
import yaml
from conftest import BUILD

FIELDS = ["density", "temperature", "velocity", "pressure", "vorticity", "solid"]
DENSITY, TEMPERATURE, SPEED, VORTICITY, PRESSURE, PARTICLES = range(6)
DRIVER = BUILD / "tests/read_frames"
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
ORIGIN, H = [-1, 2e6, 0.5], 0.1


def make(wisp, fields="density", dimensions=3, precision="f32"):
    """Frames 0, 3, 6 and 7 in a.h5, whose fields are then filled with the random numbers given."""
    domain = {"size": [0.7, 0.5, 0.3][:dimensions], "origin": ORIGIN[:dimensions], "resolution": 7}
    scene = {"domain": domain, "time": {"fps": 8, "frames": 7}, "output": {"every": 3}}
    wisp.write("a.yaml", yaml.dump(scene | {"particles": {"count": 6}}))
    wisp("run", "a.yaml", "--fields", fields, "--precision", precision, "-o", "a.h5")
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        for field in file["VTKHDF/CellData"].values():
            field[...] = np.random.default_rng(list(field.name.encode())).normal(size=field.shape)
        return {name: field[...].astype(float) for name, field in file["VTKHDF/CellData"].items()}


def ask(wisp, *words, name="a.h5", status=0):
    """The answers, and the lines of complaint."""
    command = [DRIVER, name, *map(str, words)]
    result = subprocess.run(command, cwd=wisp.folder, capture_output=True, text=True, timeout=60)
    assert result.returncode == status, result.stderr
    return list(map(json.loads, result.stdout.splitlines())), result.stderr.splitlines()


def answer(wisp, *words, **options):
    (found,), () = ask(wisp, *words, **options)
    return found


def refusal(wisp, *words, **options):
    (), (line,) = ask(wisp, *words, status=2, **options)
    return line


def check_channel(wisp, record, channel, expected):
    found = answer(wisp, "channel", record, channel)
    slack = 1e-6 * np.abs(expected).max()
    assert found["values"] == pytest.approx(expected.ravel(), abs=slack)
    assert found["span"] == pytest.approx([expected.min(), expected.max()], abs=slack)


@pytest.mark.parametrize(("dimensions", "precision"), [(3, "f32"), (2, "f64")])
def test_channels_come_from_the_stored_fields(wisp, dimensions, precision):
    stored = make(wisp, ",".join(FIELDS), dimensions, precision)
    with h5py.File(wisp.folder / "a.h5") as file:
        scene = file["scene"].asstr()[()]
    assert answer(wisp, "info") == {
        "records": 4,
        "fields": 0b111111,
        "channels": 0b11111,
        "particles": 0,
        "dimensions": dimensions,
        "cells": [7, 5, 3 if dimensions == 3 else 1],
        "origin": ORIGIN if dimensions == 3 else [*ORIGIN[:2], 0],
        "spacing": pytest.approx(H),
        "yaml": scene,
    }
    check_channel(wisp, 0, DENSITY, stored["density"][0])
    check_channel(wisp, 1, TEMPERATURE, stored["temperature"][1])
    check_channel(wisp, 2, PRESSURE, stored["pressure"][2])
    check_channel(wisp, 3, SPEED, np.linalg.norm(stored["velocity"][3], axis=-1))
    w = stored["vorticity"][1]
    check_channel(wisp, 1, VORTICITY, np.linalg.norm(w, axis=-1) if dimensions == 3 else w[..., 2])


@pytest.mark.parametrize("dimensions", [2, 3])
def test_vorticity_is_found_from_the_velocity(wisp, dimensions):
    u = make(wisp, "velocity", dimensions)["velocity"][2]
    assert answer(wisp, "info")["channels"] == 1 << SPEED | 1 << VORTICITY

    def curl(a, b):
        return np.gradient(u[..., b], H, axis=2 - a) - np.gradient(u[..., a], H, axis=2 - b)

    w = curl(0, 1)
    if dimensions == 3:
        w = np.linalg.norm([curl(1, 2), curl(2, 0), w], axis=0)
    check_channel(wisp, 2, VORTICITY, w)


def test_particles_keep_their_places_far_from_the_origin(wisp):
    make(wisp, "particles", precision="f64")
    cells = np.random.default_rng(0).random((6, 3)) * [7, 5, 3]
    cells[4] = np.nan
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        file["particles/position"][2] = ORIGIN + H * cells
    (info, found), () = ask(wisp, "info", "channel", 2, PARTICLES)
    assert (info["particles"], info["channels"]) == (6, 1 << PARTICLES)
    assert found["values"] == pytest.approx(cells.ravel(), abs=1e-6, nan_ok=True)


def test_frames_and_records_name_each_other_and_a_refusal_harms_nothing(wisp):
    make(wisp)
    refused = {
        "find 8": "there is no frame 8; the last is 7",
        "find -2": "there is no frame -2; the last is 7",
        "find 4": "frame 4 was not kept; the nearest that were are 3 and 6",
        "when 4": "there is no record 4; the last is 3",
        f"channel -1 {DENSITY}": "there is no record -1; the last is 3",
        f"channel 0 {SPEED}": "this file holds no velocity; run with --fields velocity",
        f"channel 0 {PARTICLES}": "this file holds no particles; run with --fields particles",
    }
    words = " ".join([*refused, "find 0 find 3 find 6 find 7 find -1 when 0 when 2 when 3"])
    answers, lines = ask(wisp, *words.split(), status=2)
    assert lines == [f"a.h5: {cause}" for cause in refused.values()]
    assert answers == [0, 1, 2, 3, 3, [0, 0], [6, 6 / 8], [7, 7 / 8]]


def test_a_file_is_read_while_it_grows(wisp):
    wisp.write("a.yaml", "domain: {size: [1, 1], resolution: 4}\ninitial: {density: 2}")
    run = wisp.start("run", "a.yaml", "--frames=1000000", "--threads=1", "--quiet", "-o", "a.h5")
    try:
        command = [DRIVER, wisp.folder / "a.h5", "info"]
        while subprocess.run(command, capture_output=True).returncode:
            assert run.poll() is None
        for _ in range(10):
            (info, last, found), () = ask(wisp, "info", "find", -1, "channel", 0, DENSITY)
            assert (last, found["span"]) == (info["records"] - 1, [2, 2])
    finally:
        run.kill()
        run.communicate()


def test_a_frame_file_is_known_by_content_or_extension(wisp):
    h5py.File(wisp.folder / "frames.yaml", "w").close()
    wisp.write("scene.yaml", "domain: {}")
    known = {"frames.yaml": True, "a.h5": True, "a.HDF5": True, "a.vtkhdf": True}
    known |= {"scene.yaml": False, "plume": False, ".": False, "": False}
    assert {name: answer(wisp, "recognise", name=name) for name in known} == known


def replace(file, name, **dataset):
    del file[name]
    file.create_dataset(name, **dataset)


def claim_a_huge_grid(file):
    file["VTKHDF"].attrs["WholeExtent"] = [0, 1024] * 3
    replace(file, "VTKHDF/CellData/density", shape=(4, 1024, 1024, 1024), dtype="f4", chunks=True)


DAMAGES = {
    "not a frame file of wisp's": lambda f: f.attrs.pop("wisp_format"),
    "format 2, from a newer wisp": lambda f: f.attrs.create("wisp_format", 2),
    "its grid is": lambda f: f["scene"].attrs.create("dimensions", 2),
    "CellData/density is missing or malformed": claim_a_huge_grid,
    "density is missing": lambda f: f["VTKHDF"].attrs.create("WholeExtent", [0, 2] * 3),
    "Values is missing": lambda f: f["VTKHDF/Steps"].attrs.create("NSteps", 2**60),
    "position is missing": lambda f: f.create_dataset("particles/position", (4, 2**40, 3), "f4"),
    "time is missing": lambda f: replace(f, "diagnostics/time", shape=(8,), dtype="S4000"),
    "its scene is missing": lambda f: f.__delitem__("scene"),
    "scene is missing or malformed": lambda f: replace(f, "scene", data=[1, 2]),
    "its scene has 9×9×9 cells": lambda f: replace(f, "scene", data="domain: {resolution: 9}"),
    "(its scene):2:1: broken YAML": lambda f: replace(f, "scene", data="domain: ["),
}


def test_a_foreign_newer_or_damaged_file_is_named_as_such(wisp):
    make(wisp)
    whole = (wisp.folder / "a.h5").read_bytes()
    for cause, damage in DAMAGES.items():
        with h5py.File(wisp.folder / wisp.write("b.h5", whole), "r+") as file:
            damage(file)
        assert cause in refusal(wisp, "scene", name="b.h5")
    wide_chunks = whole.replace(np.uint32([3, 5, 7]).tobytes(), np.uint32([3, 5, 9999]).tobytes())
    contents = {"truncated": whole[:-100], "nor any HDF5": b"", "density is missing": wide_chunks}
    for cause, content in contents.items():
        assert cause in refusal(wisp, "info", name=wisp.write("b.h5", content))
    assert "No such file" in refusal(wisp, "info", name="c.h5")


def test_damaged_bytes_spoil_only_what_they_hold(wisp):
    stored = make(wisp)
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        file["VTKHDF/CellData/density"][2] = np.inf
        chunk = file["VTKHDF/CellData/density"].id.get_chunk_info(1).byte_offset
        text_length = file["scene"].id.get_offset()
    content = bytearray((wisp.folder / "a.h5").read_bytes())
    content[chunk + 20 : chunk + 24] = b"wisp"
    wisp.write("a.h5", bytes(content))
    assert "damaged" in refusal(wisp, "channel", 1, DENSITY)
    assert "density of frame 6 is not finite" in refusal(wisp, "channel", 2, DENSITY)
    check_channel(wisp, 3, DENSITY, stored["density"][3])
    content[text_length + 3] = 0xF0
    assert "its scene is missing" in refusal(wisp, "info", name=wisp.write("b.h5", bytes(content)))


def test_the_scene_outlives_the_files_that_it_named(wisp):
    wisp.write("a.yaml", "domain: {resolution: 4}")
    wisp("run", "a.yaml", "--frames=0", "-o", "start.h5")

    def mesh(name):
        return {"mesh": {"file": wisp.write(name, TETRAHEDRON), "fit": 0.4}}

    scene = {
        "domain": {"size": [1, 0.6, 1], "resolution": 4},
        "time": {"fps": 24, "frames": 0},
        "initial": {"file": "start.h5"},
        "emitters": [mesh("gone.obj") | {"density": 1}],
        "particles": {"count": 5, "region": mesh("gone.obj")},
        "obstacles": [
            mesh("gone.obj") | {"name": "cow"},
            mesh('é "kept".obj') | {"name": "null"},
            mesh("gone.obj"),
            {"sdf": "y - 0.1", "offset": ["0.1*t", 0, 0]},
        ],
    }
    wisp("run", wisp.write("a.yaml", yaml.dump(scene)), "-o", "a.h5")
    obstacles = yaml.safe_load(answer(wisp, "info")["yaml"])["obstacles"]
    whole = answer(wisp, "scene")
    assert (yaml.safe_load(whole["yaml"])["obstacles"], whole["warnings"]) == (obstacles, "")

    for name in ("gone.obj", "start.h5"):
        (wisp.folder / name).unlink()
    found = answer(wisp, "scene")
    assert (found["fps"], found["cells"], found["particles"]) == (24, [4, 2, 4], 5)
    assert yaml.safe_load(found["yaml"])["obstacles"] == obstacles[1::2]
    assert found["warnings"].splitlines() == [
        f"a.h5 (its scene): warning: obstacle '{name}' is left out: {wisp.folder}/gone.obj: "
        "No such file or directory"
        for name in ("cow", "obstacle2")
    ]


@pytest.mark.parametrize("model", ["smoke", "schroedinger"])
def test_the_scene_keeps_its_model_and_takes_only_a_view(wisp, model):
    wisp.write("a.yaml", f"model: {model}\ndomain: {{size: [2, 1], resolution: 8}}")
    wisp("run", "a.yaml", "--frames=0", "-o", "a.h5")
    found = answer(wisp, "scene", "view", "{}")
    assert (found["model"], found["cells"]) == (model, [8, 4, 1])
    assert "view.nonsense: " in refusal(wisp, "scene", "view.nonsense", 1)
    for key in ("time.fps", "viewer"):
        assert f"{key}: the frames in a.h5 are fixed" in refusal(wisp, "scene", key, 1)

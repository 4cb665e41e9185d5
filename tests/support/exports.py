"""Waits for and compares frame files, as plain h5py reads them."""

import time

import h5py
import numpy as np
import pytest

RECORDED = ("VTKHDF/", "particles/")
SMALL = ("run", "plume2d", "--resolution=12", "--engine=cpu")
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 {}\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


def contents(wisp):
    return {path.name: path.read_bytes() for path in wisp.folder.iterdir() if path.is_file()}


def refusal(wisp, *words):
    """Returns the error of a refused run, and checks that it changed no file."""
    before = contents(wisp)
    line = wisp.refusal(*words)
    assert contents(wisp) == before
    return line


def wait_for(path):
    for _ in range(6000):
        if path.exists():
            return
        time.sleep(0.005)
    pytest.fail(f"{path} never came")


def series_of(path):
    """Every dataset but the scene, by its path."""
    found = {}

    def take(name, item):
        if isinstance(item, h5py.Dataset) and name != "scene":
            found[name] = item[...]

    with h5py.File(path) as file:
        file.visititems(take)
    return found


def count_sound_records(path, truth, frames_of=lambda records: records, most=None):
    """Counts the committed records, and checks them and their diagnostics against the truth."""
    with h5py.File(path) as file:
        records = int(file["VTKHDF/Steps"].attrs["NSteps"])
        assert len(file["VTKHDF/Steps/Values"]) == records  # or VTK overruns its memory
        for name, wanted in truth.items():
            count = min(records, most or records)
            count = count if name.startswith(RECORDED) else frames_of(count)
            assert file[name][:count].tobytes() == wanted[:count].tobytes(), (name, records)
    return records


def assert_same_run(path, other):
    ours, theirs = series_of(path), series_of(other)
    assert list(ours) == list(theirs)
    for name, values in ours.items():
        np.testing.assert_array_equal(values, theirs[name], name)
        assert values.tobytes() == theirs[name].tobytes(), name
    with h5py.File(path) as a, h5py.File(other) as b:
        assert a["scene"][()] == b["scene"][()]
        assert a["VTKHDF/Steps"].attrs["NSteps"] == len(ours["VTKHDF/Steps/Values"])

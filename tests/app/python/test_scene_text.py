"""Text in scenes that come from Python."""

import json

import h5py
import pytest
from package import wisp


def scene(name):
    return {
        "domain": {"size": [1, 1], "resolution": 8},
        "time": {"frames": 0},
        "probes": [{"name": name, "at": [0.5, 0.5]}],
    }


@pytest.mark.parametrize("form", [dict, json.dumps, lambda data: "\t" + json.dumps(data)])
@pytest.mark.parametrize(
    ("name", "expected"), [("😀", "😀"), ("\ud83d\ude00", "😀"), ("a\x7f\x85b", "a\x7f\x85b")]
)
def test_names_reach_the_frame_file(tmp_path, form, name, expected):
    wisp.Simulation(form(scene(name)), output=tmp_path / "out.h5").close()
    with h5py.File(tmp_path / "out.h5") as file:
        assert list(file["diagnostics/probes"]) == [expected]


def test_a_lone_surrogate_is_bad_input():
    with pytest.raises(wisp.InputError, match="half of a surrogate pair"):
        wisp.Simulation(scene("\ud83d"))
    with pytest.raises(wisp.InputError, match="scene:1:.* UTF-8"):
        wisp.Simulation(json.dumps(scene("\ud83d"), ensure_ascii=False))

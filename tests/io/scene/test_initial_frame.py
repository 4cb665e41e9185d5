"""Starting from a frame of an earlier run."""

import h5py
import numpy as np
import pytest
import yaml
from sampling import sample
from scipy.ndimage import map_coordinates

BOX = "size: [0.7, 0.5, 0.3], origin: [-1, 2, 0.1]"
ORIGIN, CELLS, H = np.array([-1, 2, 0.1]), np.array([7, 5, 3]), 0.1
FIELDS = ("density", "temperature", "velocity")


@pytest.fixture
def earlier(wisp):
    """Frames 0, 3, 6 and 7, filled with random numbers, as [record, z, y, x, column]."""
    scene = wisp.write("a.yaml", f"domain: {{{BOX}, resolution: 7}}\noutput: {{every: 3}}")
    wisp("run", scene, "--frames=7", "--fields", ",".join(FIELDS), "-o", "a.h5")
    values = np.random.default_rng(0).random((4, 3, 5, 7, 5), np.float32)
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        for name, columns in zip(FIELDS, (0, 1, slice(2, 5)), strict=True):
            file["VTKHDF/CellData"][name][...] = values[..., columns]
    return values


def later(initial="file: a.h5", domain=BOX):
    return f"domain: {{{domain}, resolution: 14}}\ninitial: {{{initial}}}"


def sample_at(wisp, text, cells):
    """At positions counted in the earlier run's cells, as [z, y, x]."""
    points = np.pad(ORIGIN + (cells[::-1].T + 0.5) * H, ((0, 0), (0, 1)))
    return sample(wisp, text, points)[:, :5]


@pytest.mark.parametrize(("frame", "record"), [(0, 0), (3, 1), (6, 2), (7, 3), (-1, 3)])
def test_a_frame_is_exact_at_its_centres(wisp, earlier, frame, record):
    centres = np.indices(CELLS[::-1]).reshape(3, -1)
    values = sample_at(wisp, later(f"file: a.h5, frame: {frame}"), centres)
    assert np.array_equal(values, earlier[record].reshape(-1, 5))


def test_between_centres_it_is_trilinear_and_wraps_only_periodic_axes(wisp, earlier):
    cells = np.random.default_rng(1).uniform(-9, 16, (3, 5000))
    text = later(domain=f"{BOX}, boundary: {{left: periodic, right: periodic}}")
    clamped = [cells[0].clip(0, 2), cells[1].clip(0, 4), cells[2]]
    fields = np.moveaxis(earlier[-1].astype(float), -1, 0)
    wanted = [map_coordinates(field, clamped, order=1, mode="grid-wrap") for field in fields]
    np.testing.assert_allclose(sample_at(wisp, text, cells).T, wanted, atol=1e-12)


def test_only_whole_records_count(wisp, earlier):
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        file["VTKHDF/Steps"].attrs["NSteps"] = 2
    assert np.array_equal(sample_at(wisp, later(), np.zeros((3, 1)))[0], earlier[1, 0, 0, 0])


def test_a_field_that_it_lacks_comes_from_the_scene_with_a_warning(wisp, earlier):
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        del file["VTKHDF/CellData/temperature"]
    text = later("file: a.h5, temperature: 9, density: 1")
    assert sample_at(wisp, text, np.zeros((3, 1)))[0, 1] == 9
    said = wisp("check", wisp.write("s.yaml", text)).stderr
    assert "s.yaml:2:17: warning: a.h5 has no temperature" in said
    assert "s.yaml:2:48: warning: this density does nothing" in said


def test_paths_start_at_the_scene_or_for_a_flag_here_and_are_stored_whole(wisp, earlier):
    (wisp.folder / "é in").mkdir()
    scene = wisp.write("é in/s.yaml", later("file: ../a.h5"))
    for flags in ([], ["--set=initial.file=a.h5"]):
        wisp("run", scene, "--frames=0", "-o", "b.h5", "--overwrite", *flags)
        with h5py.File(wisp.folder / "b.h5") as file:
            initial = yaml.safe_load(file["scene"][()])["initial"]
        assert (initial["file"], initial["frame"]) == (str(wisp.folder.resolve() / "a.h5"), 7)


def test_the_input_is_not_replaced_unasked(wisp, earlier):
    before = (wisp.folder / "a.h5").read_bytes()
    assert "--overwrite" in wisp.refusal("run", wisp.write("s.yaml", later()), "-o", "a.h5")
    assert (wisp.folder / "a.h5").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (later("file: b.h5"), "b.h5: cannot read the frame file: No such file"),
        (later("file: a.yaml"), "a.yaml: this is not a frame file"),
        (later("file: a.h5, frame: 8"), "there is no frame 8; the last is 7"),
        (later("file: a.h5, frame: 1"), "frame 1 was not kept; the nearest that were are 0 and 3"),
        (later(domain="size: [1, 1]"), "a.h5 is from a 3D run, and this scene is 2D"),
    ],
)
def test_a_wrong_request_gets_its_place_and_cause(wisp, earlier, text, cause):
    line = wisp.refusal("check", wisp.write("s.yaml", text))
    assert line.startswith("s.yaml:2:17: ")
    assert cause in line


def test_one_layer_of_3d_cells_is_not_2d(wisp):
    wisp("run", wisp.write("a.yaml", "domain: {size: [8, 8, 1], resolution: 8}"), "-o", "a.h5")
    wisp("check", "a.yaml", "--set=initial.file=a.h5")
    assert "from a 3D run" in wisp.refusal("check", "plume2d", "--set=initial.file=a.h5")


DAMAGES = {
    "not a frame file of wisp's": lambda f: f.attrs.pop("wisp_format"),
    "format 2, from a newer wisp": lambda f: f.attrs.create("wisp_format", 2),
    "its grid is": lambda f: f["VTKHDF"].attrs.create("Spacing", [0, 0, 0]),
    "density is missing or malformed": lambda f: f["VTKHDF/CellData/density"].resize(2, 0),
    "/diagnostics/time is missing": lambda f: f.__delitem__("diagnostics/time"),
    "no whole frame": lambda f: f["VTKHDF/Steps"].attrs.create("NSteps", 0),
    "not finite": lambda f: f["VTKHDF/CellData/velocity"].__setitem__(3, np.nan),
    "no density, temperature or velocity": lambda f: f["VTKHDF/CellData"].clear(),
}


@pytest.mark.parametrize("cause", DAMAGES)
def test_a_foreign_newer_or_damaged_file_is_named_as_such(wisp, earlier, cause):
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        DAMAGES[cause](file)
    assert cause in wisp.refusal("check", wisp.write("s.yaml", later()))


def test_a_truncated_file_is_named_as_such(wisp, earlier):
    wisp.write("a.h5", (wisp.folder / "a.h5").read_bytes()[:-100])
    assert "truncated" in wisp.refusal("check", wisp.write("s.yaml", later()))

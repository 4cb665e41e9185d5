"""wisp plot, on real frame files to which h5py has added series."""

import csv
import io
import shutil
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from conftest import BUILD, Wisp
from PIL import Image

ROWS = 9
NAME = 'a,"b" <&>'
BLUE, VERMILION = (0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00)
draws = pytest.mark.skipif(not (BUILD / "lib/wisp/chart.so").exists(), reason="it has no cairo")


def add_series(diagnostics):
    del diagnostics["torques"]
    random = np.random.default_rng(1)
    for name, shape, units in [
        ("totals/gas", (), "m^2"),
        ("budget/gas/emitted", (), "m^2"),
        ("budget/gas/lost", (), np.bytes_("m^2")),
        ("torques/vane", (3,), "m^4/s^2"),
        ("bodies/vane/position", (3,), "m"),
        ("bodies/vane/angular_velocity", (3,), "1/s"),
        ("bodies/vane/orientation", (4,), "1"),
        ("probes/rake/gas", (3,), "1"),
        ("probes/rake/velocity", (3, 3), "m/s"),
        (f"probes/{NAME}/pressure", (), "m^2/s^2"),
    ]:
        diagnostics[name] = random.normal(size=(ROWS, *shape))
        diagnostics[name].attrs["units"] = units
    diagnostics["probes/rake"].attrs.update({"from": [1.0, 1, 0], "to": [4.0, 5, 0]})


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    wisp = Wisp(tmp_path_factory.mktemp("plot"))
    wisp("run", "street", "--resolution=48", f"--frames={ROWS - 1}", "--engine=cpu", "-o", "a.h5")
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        add_series(file["diagnostics"])
    return wisp.folder / "a.h5"


@pytest.fixture(autouse=True)
def path(wisp, original):
    wisp.env["ASAN_OPTIONS"] = "detect_leaks=0"  # Fontconfig keeps memory to the end
    return shutil.copy(original, wisp.folder)


def stored(path, name):
    with h5py.File(path) as file:
        return file["diagnostics"][name][()]


def store(path, name, values):
    with h5py.File(path, "r+") as file:
        file["diagnostics"].pop(name, None)
        file["diagnostics"][name] = values


def parse(text):
    names, *rows = csv.reader(io.StringIO(text))
    return dict(zip(names, np.array(rows, float).T, strict=True))


def table(wisp, *words):
    return parse(wisp("plot", "a.h5", *words, "-o", "-").stdout)


def pixels(wisp, color, name="a.png"):
    """The rows and columns of the pixels of that colour."""
    picture = np.array(Image.open(wisp.folder / name).convert("RGB"), int)
    return np.nonzero(abs(picture - color).max(axis=2) < 40)


def test_csv_has_every_time_series_exactly(wisp, path):
    result = wisp.json("plot", "a.h5", "-o", "a.csv")
    columns = parse((wisp.folder / "a.csv").read_text())
    assert ["time", *result["columns"]] == list(columns)
    assert (result["output"], result["rows"]) == ("a.csv", ROWS)
    assert {"steps", "totals/gas", f"probes/{NAME}/pressure"} <= set(columns)
    assert not any("rake" in name for name in columns)
    for name, values in columns.items():
        series, _, component = name.rpartition("/")
        if component in ("w", "x", "y", "z"):
            expected = stored(path, series)[:, "wxyz".index(component) - 4]
        else:
            expected = stored(path, name)
        np.testing.assert_array_equal(values, expected)


def test_extreme_numbers_read_back(wisp, path):
    values = [np.nan, np.inf, -np.inf, 5e-324, np.finfo(float).max, 0.1 + 0.2, 1 / 3, -0.0, 1e22]
    store(path, "smoke", values)
    np.testing.assert_array_equal(table(wisp, "smoke")["smoke"], values)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["smoke", "enstrophy", "smoke", "time"], ["smoke", "enstrophy"]),
        (["/diagnostics/budget/"], ["budget/gas/emitted", "budget/gas/lost"]),
        (["gas"], ["budget/gas/emitted", "budget/gas/lost", "totals/gas"]),
        (["wake/velocity"], ["probes/wake/velocity/x", "probes/wake/velocity/y"]),
        (["wake/vorticity", "torques"], ["probes/wake/vorticity/z", "torques/vane/z"]),
        (["vane/angular_velocity"], ["bodies/vane/angular_velocity/z"]),
        (["vane/orientation"], [f"bodies/vane/orientation/{c}" for c in "wxyz"]),
        (["probes/wake/velocity/z"], ["probes/wake/velocity/z"]),
        (["probes/*/pressure"], [f"probes/{NAME}/pressure", "probes/wake/pressure"]),
        ([NAME], [f"probes/{NAME}/pressure"]),
    ],
)
def test_words_select_columns(wisp, words, names):
    assert list(table(wisp, *words)) == ["time", *names]


def test_a_vector_in_3d_has_three_components(wisp):
    probe = "probes=[{name: p, at: [0.5, 0.5, 0.5]}]"
    wisp("run", "plume", "--resolution=12", "--frames=0", "--set", probe, "-o", "b.h5")
    columns = parse(wisp("plot", "b.h5", "p/vorticity", "-o", "-").stdout)
    assert list(columns) == ["time", *(f"probes/p/vorticity/{c}" for c in "xyz")]
    assert list(columns["time"]) == [0]


def test_from_and_to_cut_a_time_series(wisp, path):
    columns = table(wisp, "smoke", "--from=2", "--to=5")
    for name in "time", "smoke":
        np.testing.assert_array_equal(columns[name], stored(path, name)[2:6])


@pytest.mark.parametrize(
    ("flags", "frames"),
    [
        ([], [8]),
        (["--frame=-1"], [8]),
        (["--frame=0"], [0]),
        (["--from=0"], range(ROWS)),
        (["--from=3", "--to=6"], range(3, 7)),
    ],
)
def test_a_line_is_a_profile(wisp, path, flags, frames):
    gas = stored(path, "probes/rake/gas")
    gas[4, 1] = np.nan
    store(path, "probes/rake/gas", gas)
    velocity = stored(path, "probes/rake/velocity")[frames].mean(axis=0)
    expected = {
        "x": [1, 2.5, 4],
        "y": [1, 3, 5],
        "z": [0, 0, 0],
        "distance": [0, 2.5, 5],
        "probes/rake/gas": np.nanmean(gas[frames], axis=0),
        "probes/rake/velocity/x": velocity[:, 0],
        "probes/rake/velocity/y": velocity[:, 1],
    }
    columns = table(wisp, "rake", *flags)
    assert list(columns) == list(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(columns[name], values, rtol=0, atol=1e-15 * (len(frames) - 1))


def test_the_list_gives_units_and_shapes(wisp):
    result = wisp.json("plot", "a.h5", "--list")
    series = {s["name"]: s for s in result["series"]}
    assert result["frames"] == ROWS - 1
    units = {"kinetic_energy": "m^2/s^2", "budget/gas/lost": "m^2", "torques/vane": "m^4/s^2"}
    assert {name: series[name]["units"] for name in units} == units
    line = series["probes/rake/velocity"]
    assert (line["points"], line["components"], line["to"]) == (3, 3, [4, 5, 0])
    lines = wisp("plot", "a.h5", "torques", "--list").stdout.splitlines()
    assert [line.split() for line in lines] == [["torques/vane", "m^4/s^2", "vector"]]


def test_rows_past_the_last_complete_record_are_ignored(wisp, path):
    with h5py.File(path, "r+") as file:
        file["VTKHDF/Steps"].attrs["NSteps"] = 5
    store(path, "smoke", np.arange(6.0))
    assert list(table(wisp, "smoke", "enstrophy")["smoke"]) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("totals/gas", np.zeros(ROWS - 1)),
        ("totals/gas", np.zeros((ROWS, 2))),
        ("totals/gas", np.zeros((ROWS, 3, 3))),
        ("totals/gas", np.zeros(ROWS, "S8")),
        ("totals/gas", np.zeros(ROWS, complex)),
        ("totals/gas", 1.0),
        ("probes/rake/gas", np.zeros(ROWS)),
        ("probes/rake/gas", np.zeros((ROWS, 0))),
    ],
)
def test_a_damaged_series_harms_no_other(wisp, path, name, values):
    store(path, name, values)
    assert f"damaged: its series '{name}'" in wisp.refusal("plot", "a.h5", name, "-o", "a.csv")
    result = wisp("plot", "a.h5", "-o", "-")
    assert f"'{name}' is damaged" in result.stderr
    assert "smoke" in parse(result.stdout)


def test_a_line_that_the_file_cannot_hold_is_damaged(wisp, path):
    with h5py.File(path, "r+") as file:
        file.create_dataset("diagnostics/probes/rake/huge", (ROWS, 2**40), float, chunks=(1, 8))
    assert "damaged" in wisp.refusal("plot", "a.h5", "rake/huge")


def test_a_time_that_is_a_vector_is_refused(wisp, path):
    store(path, "time", np.zeros((ROWS, 3)))
    assert "damaged" in wisp.refusal("plot", "a.h5")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["kinetic_enrgy"], "did you mean 'kinetic_energy'?"),
        (["wkae"], "did you mean 'wake'?"),
        (["budget/gas/nothing_like_it"], "budget/gas has emitted, lost;"),
        (["nothing_like_it"], "the file has bodies, budget, "),
        (["time"], "no series to plot"),
        (["rake", "smoke", "-o", "a.csv"], "a table each"),
        (["smoke", "--frame=2"], "--frame is for a line"),
        (["rake", "--frame=9"], "no frame 9; the last is 8"),
        (["rake", "--frame=2", "--from=0"], "without --from"),
        (["--from=5", "--to=4"], "--from 5 is after --to 4"),
        (["-o", "a.jpg"], ".png, .svg, .pdf or .csv"),
        (["--size=0x5"], "--size takes WxH"),
        (["--size=9x9", "-o", "a.csv"], "not for CSV"),
        (["--list", "-o", "a.csv"], "--list goes without"),
    ],
)
def test_bad_usage_is_explained(wisp, words, cause):
    assert cause in wisp.refusal("plot", "a.h5", *words)


@pytest.mark.parametrize("output", ["b.csv", pytest.param("b.png", marks=draws)])
def test_only_overwrite_replaces_a_file_and_never_the_input(wisp, path, output):
    wisp.write(output, "old")
    assert "--overwrite" in wisp.refusal("plot", "a.h5", "smoke", "-o", output)
    wisp("plot", "a.h5", "smoke", "-o", output, "--overwrite")
    assert (wisp.folder / output).read_bytes() != b"old"
    (wisp.folder / output).unlink()
    (wisp.folder / output).symlink_to(path)
    assert "input" in wisp.refusal("plot", "a.h5", "smoke", "-o", output, "--overwrite")


@draws
def test_the_overview_has_a_panel_for_each_quantity(wisp, path):
    store(path, "probes/wake/temperature", np.zeros(ROWS))
    result = wisp.json("plot", "a.h5")
    panels = set(result["panels"])
    assert {"kinetic_energy", "budget/gas", "probes/*/pressure"} <= panels
    assert not panels & {"time", "steps", "probes/wake/temperature"}
    assert f"probes/rake/gas at {stored(path, 'time')[-1]:.4g} s" in panels
    assert Image.open(wisp.folder / "a.png").size == (result["width"], result["height"])


@draws
def test_a_curve_follows_its_values_and_breaks_at_nan(wisp, path):
    store(path, "smoke", [0, 1, 2, 3, np.nan, 5, 6, 7, 8])
    wisp("plot", "a.h5", "smoke")
    rows, columns = pixels(wisp, BLUE)
    along = (columns - columns.min()) / np.ptp(columns)
    up = (rows.max() - rows) / np.ptp(rows)
    assert abs(along - up).max() < 0.01
    assert along[along < 0.5].max() == pytest.approx(3 / 8, abs=0.01)
    assert along[along > 0.5].min() == pytest.approx(5 / 8, abs=0.01)


@draws
def test_a_spike_among_many_points_is_drawn(wisp, path):
    spike = np.zeros((ROWS, 20001))
    spike[:, 15001] = 1
    store(path, "probes/rake/gas", spike)
    wisp("plot", "a.h5", "rake/gas")
    rows, columns = pixels(wisp, BLUE)
    assert (columns[rows.argmin()] - columns.min()) / np.ptp(columns) == pytest.approx(0.75, 0.01)
    assert np.ptp(rows) > 500


@draws
@pytest.mark.parametrize("value", [0, 7, 1.7e308, 5e-324, np.inf, np.nan])
def test_any_values_and_names_can_be_drawn(wisp, path, value):
    store(path, b"flow/\xff\n" + b"x" * 600, np.full(ROWS, value))
    store(path, "flow/é<", value * (-1.0) ** np.arange(ROWS))
    wisp("plot", "a.h5", "flow")
    assert all(pixels(wisp, color)[0].size for color in (BLUE, VERMILION))


@draws
def test_svg_and_pdf(wisp):
    for name in "a.svg", "a.pdf":
        wisp("plot", "a.h5", "probes", "--size=800x500", "-o", name)
    svg = ElementTree.parse(wisp.folder / "a.svg").getroot()
    assert (svg.get("width"), svg.get("height")) == ("800px", "500px")
    assert (wisp.folder / "a.pdf").read_bytes().rstrip().endswith(b"%%EOF")


def test_without_cairo_there_is_still_csv(wisp):
    (wisp.folder / "lib").mkdir()
    (wisp.folder / "bin").mkdir()
    shutil.copy(BUILD / "lib/libwisp.so.0", wisp.folder / "lib")
    wisp.program = shutil.copy(wisp.program, wisp.folder / "bin")
    assert "-o FILE.csv works" in wisp.refusal("plot", "a.h5", status=3)
    assert len(table(wisp, "smoke")["smoke"]) == ROWS


def test_no_other_command_loads_cairo(wisp):
    wisp.env["LD_DEBUG"] = "libs"
    assert "cairo" not in wisp("plot", "a.h5", "-o", "-").stderr

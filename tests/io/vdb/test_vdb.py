"""The files of --vdb, as OpenVDB's own module reads them."""

import resource
import signal

import drift
import numpy as np
import pytest
from conftest import SANITIZED
from exports import wait_for
from readers import h5py_records, vdb_grids, vdb_record

RUN = ("run", "s.yaml", "--vdb", "f_%04d.vdb")
WIDE = [(4105, 2, 3), (2, 3, 4105), (130, 137, 2), (2, 130, 137)]


@pytest.fixture(autouse=True)
def scene(wisp):
    wisp.write("s.yaml", drift.scene())


def assert_files(wisp, frames, dimensions=3):
    paths = sorted(wisp.folder.glob("*.vdb"))
    assert [path.name for path in paths] == [f"f_{frame:04}.vdb" for frame in frames]
    assert [vdb_grids(path)[1]["frame"] for path in paths] == frames
    drift.assert_frames([vdb_record(p, drift.cells(dimensions)) for p in paths], frames, dimensions)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_every_value_is_in_its_place_in_every_file(wisp, dimensions, precision):
    wisp.write("s.yaml", drift.scene(dimensions))
    wisp(*RUN, "--precision", precision)
    assert_files(wisp, [0, 3, 6, 7], dimensions)
    assert {path.suffix for path in wisp.folder.iterdir()} == {".yaml", ".vdb"}


def test_a_plume_is_its_frame_file_rounded_to_floats(wisp):
    words = "--resolution=18", "--frames=2", "--fields=density,temperature,velocity", "-o", "out.h5"
    wisp("run", "plume", *words, "--precision=f64", "--vdb", "fumée & <100%%> %d.vdb")
    wanted = h5py_records(wisp.folder / "out.h5")[2]
    found = vdb_record(wisp.folder / "fumée & <100%> 2.vdb", (12, 18, 12))
    for name, values in wanted.fields.items():
        assert values.std() > 0
        np.testing.assert_array_equal(found.fields[name], values.astype(np.float32), name)


def at_rest(wisp, cells, density):
    """The file of a box of unit cells, whose centres are at whole numbers."""
    domain = f"{{size: {list(cells)}, origin: [-0.5, -0.5, -0.5], resolution: {max(cells)}}}"
    wisp.write("s.yaml", f"domain: {domain}\ninitial: {{density: '{density}'}}")
    wisp(*RUN, "--frames=0")
    return wisp.folder / "f_0000.vdb"


@pytest.mark.parametrize("cells", WIDE[:1] if SANITIZED else WIDE)
def test_a_grid_wider_than_a_node_is_whole(wisp, cells):
    """The inner nodes are 128 and 4,096 cells wide."""
    nx, ny, _ = cells
    path = at_rest(wisp, cells, f"x + {nx}*(y + {ny}*z)")
    density = vdb_record(path, cells).fields["density"]
    np.testing.assert_array_equal(density.ravel(), np.arange(np.prod(cells)))


def test_only_cells_that_hold_something_are_stored(wisp):
    cells = (270, 20, 3)
    path = at_rest(wisp, cells, "-2 * (x > 262.5) * (x < 265.5) * (y > 16.5) * (z < 1.5)")
    wanted = np.zeros(cells[::-1])
    wanted[:2, 17:, 263:266] = -2
    np.testing.assert_array_equal(vdb_record(path, cells).fields["density"], wanted)
    grids, _ = vdb_grids(path)
    density = grids["density"]
    assert (density.leafCount(), density.nonLeafCount()) == (2, 3)
    assert (density["file_bbox_min"], density["file_bbox_max"]) == ((263, 17, 0), (265, 19, 1))
    assert density["file_voxel_count"] == 18
    assert grids["temperature"].empty()
    assert grids["velocity"].empty()
    masks = 2 * (32**3 + 16**3) // 8  # of the two inner nodes
    assert path.stat().st_size < masks + 3000
    assert {name: (grid.gridClass, grid.vectorType) for name, grid in grids.items()} == {
        "density": ("fog volume", "invariant"),
        "temperature": ("fog volume", "invariant"),
        "velocity": ("unknown", "contravariant relative"),
        "vel": ("unknown", "contravariant relative"),
    }


def series_bytes(wisp):
    return {path.name: path.read_bytes() for path in wisp.folder.glob("f_*")}


def test_a_resumed_run_goes_on_with_the_series_and_replaces_its_own_files(wisp):
    wisp(*RUN, "-o", "out.h5", "--frames=4")
    early = (wisp.folder / "out.checkpoint.h5").read_bytes()
    wisp(*RUN, "-o", "out.h5", "--resume")
    wisp.write("out.checkpoint.h5", early)
    wisp(*RUN, "-o", "out.h5", "--resume", "--frames=11")
    assert_files(wisp, [0, 3, 4, 6, 7, 9, 11])


@pytest.mark.parametrize("other", [None, "--set=time.fps=7", "--precision=f64"])
def test_a_resumed_run_replaces_no_file_of_another(wisp, other):
    wisp("run", "s.yaml", "-o", "out.h5")
    if other:
        wisp(*RUN, other, "--frames=11")
    else:
        wisp.write("f_0009.vdb", "precious")
    before = series_bytes(wisp)
    said = wisp.refusal(*RUN, "-o", "out.h5", "--resume", "--frames=11")
    assert ".vdb: this file is not this run's" in said
    assert series_bytes(wisp) == before


def test_a_run_that_fails_leaves_the_series_that_it_was_to_overwrite(wisp):
    words = "run", "plume2d", "--resolution=12", "--vdb=f_%d.vdb", "--overwrite"
    wisp(*words, "--frames=2", "--set=initial.density=1")
    before = series_bytes(wisp)
    said = wisp(*words, "--frames=9", "--set=fluid.buoyancy.temperature=1e300", status=1).stderr
    assert "blew up in frame 1" in said
    assert series_bytes(wisp) == before


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_series_that_was_stopped_while_overwriting_is_resumed(wisp, stop):
    wisp.write("f_0000.vdb", "old")
    last = wisp.folder / wisp.write("f_999999.vdb", "old")
    words = *RUN, "-o", "out.h5", "--checkpoint-every=0"
    process = wisp.start(*words, "--frames=999999", "--overwrite")
    wait_for(wisp.folder / "f_0003.vdb.wisp-new")
    process.send_signal(stop)
    process.communicate()
    assert last.exists() == (stop == signal.SIGKILL)
    last.unlink(missing_ok=True)
    reached = max(int(name[2:6]) for name in series_bytes(wisp))
    end = reached - reached % 3 + 9
    wisp(*words, "--frames", end, "--resume")
    assert_files(wisp, sorted({reached, *range(0, end + 1, 3)}))
    assert not list(wisp.folder.glob("*wisp-*"))


def test_an_existing_file_is_refused_before_any_is_written(wisp):
    for name in ("f_0003.vdb", "f_0007.vdb"):
        (wisp.folder / "f_0003.vdb").unlink(missing_ok=True)
        wisp.write(name, "precious")
        for flags in ([], ["--resume"]):
            said = wisp.refusal(*RUN, "-o", "out.h5", *flags)
            assert said == f"wisp: {name}: this file exists; --overwrite replaces it"
        assert (wisp.folder / name).read_text() == "precious"
    wisp(*RUN, "--overwrite")
    assert_files(wisp, [0, 3, 6, 7])


def test_files_that_the_run_does_not_write_are_no_obstacle(wisp):
    names = [wisp.write(name, "precious") for name in ("f_0004.vdb", "f_0009.vdb", "f_3.vdb")]
    wisp(*RUN)
    assert {(wisp.folder / name).read_text() for name in names} == {"precious"}


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("f.vdb", "needs a place for its number"),
        ("f_%s%n.vdb", "needs a place for its number"),
        ("%d/f.vdb", "needs a place for its number"),
        ("f_%d_%d.vdb", "two places"),
        ("f_%4d.vdb", "like %04d"),
        ("f_%0999d.vdb", "at most 20 digits"),
    ],
)
def test_a_bad_pattern_is_refused(wisp, pattern, cause):
    said = wisp.refusal("run", "s.yaml", "--vdb", pattern)
    assert said.startswith(f"wisp: {pattern}: ")
    assert cause in said


def test_a_missing_folder_is_refused(wisp):
    assert "none/f_0.vdb: " in wisp.refusal("run", "s.yaml", "--vdb", "none/f_%d.vdb")


def test_a_failed_write_gives_its_cause_and_leaves_no_part(wisp):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    said = wisp(*RUN, status=1, preexec_fn=limit).stderr
    assert said.splitlines()[-1] == "wisp: f_0000.vdb: cannot write: File too large"
    assert [path.name for path in wisp.folder.iterdir()] == ["s.yaml"]


def test_a_resumed_series_keeps_its_axes(wisp):
    wisp(*RUN, "-o", "out.h5", "--frames=3", "--up=z")
    before = series_bytes(wisp)
    assert "resume it with --up z" in wisp.refusal(*RUN, "-o", "out.h5", "--resume")
    assert series_bytes(wisp) == before
    wisp(*RUN, "-o", "out.h5", "--resume", "--up=z")
    assert vdb_grids(wisp.folder / "f_0007.vdb")[1]["up_axis"] == "z"

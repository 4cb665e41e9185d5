"""Frame files and their XDMF sidecars, as VTK's readers open them; ParaView uses the same."""

import time

import drift
import h5py
import numpy as np
import pytest
from readers import h5py_records, vtkhdf_records, xdmf_records

READERS = (h5py_records, vtkhdf_records, xdmf_records)


def export(wisp, *words, name="out.h5", dimensions=3):
    wisp("run", wisp.write("s.yaml", drift.scene(dimensions)), *words, "-o", name)
    return wisp.folder / name


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("precision", "dtype"), [("f32", np.float32), ("f64", np.float64)])
def test_every_value_is_in_its_place_at_every_time(wisp, dimensions, precision, dtype):
    path = export(wisp, "--precision", precision, dimensions=dimensions)
    for read in READERS:
        drift.assert_frames(read(path), [0, 3, 6, 7], dimensions, dtype)


def test_every_field_has_the_bits_that_h5py_finds(wisp):
    """Its vectors vary from cell to cell, and its times and spacing are not exact in binary."""
    fields = "--fields=density,temperature,velocity,pressure,vorticity,solid,particles"
    words = "--resolution=14", "--frames=2", "--precision=f64", "--set=particles.count=9", fields
    ball = "--set=obstacles=[{sphere: {center: [0.4, 0.6, 0.5], radius: 0.2}}]"
    wisp("run", "plume", *words, ball, "-o", "out.h5")
    wanted, *others = (read(wisp.folder / "out.h5") for read in READERS)
    assert [np.nanstd(values) > 0 for values in wanted[-1].fields.values()] == [True] * 6
    for records in others:
        np.testing.assert_equal(records, wanted)


@pytest.mark.parametrize("name", ["out.vtkhdf", "a: b/ fumée  & <煙> \"'%s|]]>.h5"])
def test_a_name_is_only_a_name_and_the_folder_may_move(wisp, name):
    (wisp.folder / "old" / name).parent.mkdir(parents=True)
    export(wisp, name=f"old/{name}")
    moved = (wisp.folder / "old").rename(wisp.folder / "new")
    for read in READERS:
        drift.assert_frames(read(moved / name), [0, 3, 6, 7])


@pytest.mark.parametrize(
    ("name", "cause"),
    [("12:30.h5", "with a ':'"), ("a\tb.h5", "control"), ("caf\udce9.h5", "UTF-8")],
)
def test_a_name_that_xdmf_cannot_hold_gets_a_warning_and_no_side_file(wisp, name, cause):
    said = wisp("run", wisp.write("s.yaml", drift.scene()), "-o", name).stderr
    (warning,) = (line for line in said.splitlines() if "warning" in line)
    assert "XDMF" in warning
    assert cause in warning
    assert not list(wisp.folder.glob("*.xdmf"))
    drift.assert_frames(h5py_records(wisp.folder / name), [0, 3, 6, 7])


def test_a_single_record_opens_and_the_run_goes_on(wisp):
    path = export(wisp, "--frames=0")
    for read in READERS:
        records = read(path)
        drift.assert_frames(records, [0] * max(len(records), 1))
    export(wisp, "--resume")
    for read in READERS:
        drift.assert_frames(read(path), [0, 3, 6, 7])


def test_a_resumed_run_drops_the_record_that_was_off_the_schedule(wisp):
    export(wisp)
    path = export(wisp, "--resume", "--frames=11")
    for read in READERS:
        drift.assert_frames(read(path), [0, 3, 6, 9, 11])


def test_records_past_the_count_and_past_the_side_file_are_left_out(wisp):
    """What a kill can leave: a record that is not yet counted, and a sidecar that lags."""
    side_file = export(wisp, "--frames=3").with_suffix(".xdmf")
    older = side_file.read_bytes()
    path = export(wisp, "--resume")
    side_file.write_bytes(older)
    with h5py.File(path, "r+") as file:
        file["VTKHDF/Steps"].attrs.modify("NSteps", 3)
        file["VTKHDF/Steps/Values"].resize([3])
    drift.assert_frames(vtkhdf_records(path), [0, 3, 6])
    drift.assert_frames(xdmf_records(path), [0, 3])


def wait_for_text(path, text):
    deadline = time.monotonic() + 60
    while not (path.exists() and text in path.read_text()):
        assert time.monotonic() < deadline, f"{path} never held {text}"
        time.sleep(0.002)


def test_a_killed_run_opens(wisp):
    endless = wisp.write("s.yaml", drift.scene()), "--frames=1000000", "--checkpoint-every=0.01"
    process, path = wisp.start("run", *endless, "-o", "out.h5"), wisp.folder / "out.h5"
    try:
        wait_for_text(path.with_suffix(".xdmf"), "frame 6")
    finally:
        process.kill()
        process.communicate()
    for read in READERS:
        records = read(path)
        drift.assert_frames(records, range(0, 3 * max(len(records), 3), 3))

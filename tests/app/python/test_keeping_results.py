"""What a frame file holds after a Python script ends, fails, forks or resumes it."""

import shutil
import subprocess
import sys

import h5py
import numpy as np
import pytest
from package import wisp

# A stream of one cell a frame.
STREAM = {
    "domain": {"size": [8, 2], "resolution": 8, "boundary": "periodic"},
    "time": {"fps": 1, "frames": 6},
    "initial": {"velocity": [1, 0], "density": "x < 1"},
}
PULSES = [np.roll(np.arange(8) == 0, frame) for frame in range(13)]


def rows(path):
    with h5py.File(path) as file:
        return file["VTKHDF/CellData/density"][: file["VTKHDF/Steps"].attrs["NSteps"], 0, 0]


def script(folder, text, status=0):
    head = f"import os, sys, time, h5py, wisp\nSTREAM = {STREAM}\n"
    command = [sys.executable, "-B", "-c", head + text]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert result.returncode == status, result.stderr


@pytest.fixture
def out(tmp_path):
    with wisp.Simulation(STREAM, output=tmp_path / "out.h5") as sim:
        sim.run()
    return tmp_path / "out.h5"


@pytest.mark.parametrize("frames", [0, 2, 9])
def test_resuming_with_no_checkpoint_drops_no_record(out, frames):
    final = out.rename(out.with_name("final.h5"))
    with wisp.Simulation(STREAM, output=final, resume=True) as sim:
        assert len(rows(final)) == 7
        sim.run(frames)
    np.testing.assert_allclose(rows(final), PULSES[: max(frames, 6) + 1], atol=1e-5)


def test_a_run_that_is_steered_another_way_drops_no_record(tmp_path):
    out, kept = tmp_path / "out.h5", tmp_path / "out.checkpoint.h5"
    with wisp.Simulation(STREAM, output=out) as sim:
        sim.run(2)
    shutil.copy(kept, tmp_path / "early")
    with wisp.Simulation(STREAM, output=out, resume=True) as sim:
        sim.run()
    shutil.copy(tmp_path / "early", kept)

    def steer(frames):
        with wisp.Simulation(STREAM, output=out, resume=True) as sim:
            assert sim.frame == 2
            sim["density"] = 5
            sim.run(frames)

    with pytest.raises(wisp.Error, match="keeps its records up to frame 6"):
        steer(2)
    np.testing.assert_allclose(rows(out), PULSES[:7], atol=1e-5)
    steer(4)
    np.testing.assert_allclose(rows(out), [*PULSES[:3], *[np.full(8, 5)] * 4], atol=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "with wisp.Simulation(STREAM, output='out.h5', overwrite=True) as sim: sim.run(2); 1/0",
        "sim = wisp.Simulation(STREAM, output='out.h5', overwrite=True); sim.run(2); 1/0",
        "sim = wisp.Simulation(STREAM, output='out.h5', overwrite=True); 1/0",
    ],
)
def test_a_script_that_fails_leaves_the_file_that_it_was_to_overwrite(out, text):
    before = {path: path.read_bytes() for path in out.parent.iterdir()}
    script(out.parent, text, status=1)
    assert {path: path.read_bytes() for path in out.parent.iterdir()} == before


def test_the_last_frame_replaces_the_old_file_before_the_close(out):
    with wisp.Simulation(STREAM, set={"initial.density": 3}, output=out, overwrite=True) as sim:
        sim.run(5)
        np.testing.assert_allclose(rows(out), PULSES[:7], atol=1e-5)
        sim.run()
        np.testing.assert_allclose(rows(out), np.full((7, 8), 3), atol=1e-5)


def test_records_are_counted_while_the_script_does_something_else(tmp_path):
    text = """
sim = wisp.Simulation(STREAM, output='out.h5')
sim.run(5)
while h5py.File('out.h5')['VTKHDF/Steps'].attrs['NSteps'] < 6:
    time.sleep(0.02)
os.kill(os.getpid(), 9)
"""
    script(tmp_path, text, status=-9)
    np.testing.assert_allclose(rows(tmp_path / "out.h5"), PULSES[:6], atol=1e-5)


def test_forked_children_leave_the_file_to_their_parent(tmp_path):
    text = """
with wisp.Simulation(STREAM, output='out.h5') as sim:
    for ending in range(6):
        sim.run(1)
        if not os.fork():
            if ending % 3 == 1:
                try:
                    sim.advance()
                except wisp.InputError as error:
                    sys.exit('forked' not in str(error))
                sys.exit(1)
            sys.exit(sim.close() if ending % 3 else 0)
        assert os.wait()[1] == 0
    release, hold = os.pipe()
    if not os.fork():
        os.close(hold)
        os._exit(len(os.read(release, 1)))
with wisp.Simulation(STREAM, output='out.h5', resume=True) as sim:  # while that child lives
    sim.run(6)
"""
    script(tmp_path, text)
    np.testing.assert_allclose(rows(tmp_path / "out.h5"), PULSES, atol=1e-5)

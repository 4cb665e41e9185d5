"""Each way of asking a run to stop leaves a whole file and a checkpoint."""

import signal

import h5py
import pytest
from exports import SMALL, wait_for

STOPS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGXCPU", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGPIPE"]
ENDLESS = (*SMALL, "--frames=9999999", "-o", "out.h5")


def progress_of(wisp, name="out"):
    with h5py.File(wisp.folder / f"{name}.checkpoint.h5") as file:
        return file["progress/frame"][0], file["progress/time"][0]


def assert_checkpoint_is_of_the_last_record(wisp):
    frame, time = progress_of(wisp)
    with h5py.File(wisp.folder / "out.h5") as file:
        assert len(file["diagnostics/time"]) == frame + 1
        assert file["VTKHDF/Steps/Values"][-1] == time


@pytest.mark.parametrize("name", STOPS)
def test_a_signal_stops_the_run_even_if_it_comes_twice(wisp, name):
    number = getattr(signal, name)
    process = wisp.start(*ENDLESS)
    process.stderr.readline()
    for _ in range(200):
        process.send_signal(number)
    process.communicate()
    assert process.returncode == 128 + number
    assert_checkpoint_is_of_the_last_record(wisp)


def test_a_closed_pipe_stops_the_run(wisp):
    """As in `wisp run … 2>&1 | head -1`."""
    with wisp.start(*ENDLESS, "--set=output.every=1000") as process:
        process.stderr.readline()
        process.stderr.close()
        process.stdout.close()
    assert process.returncode == 128 + signal.SIGPIPE
    assert_checkpoint_is_of_the_last_record(wisp)


def test_under_nohup_a_hang_up_is_ignored(wisp):
    process = wisp.start(*ENDLESS, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.stderr.readline()
    process.send_signal(signal.SIGHUP)
    process.terminate()
    process.communicate()
    assert process.returncode == 128 + signal.SIGTERM


def test_a_frame_of_very_many_steps_is_not_awaited(wisp):
    """That frame would take hours."""
    words = *ENDLESS, "--set=time.steps_per_frame=1000000", "--resolution=512", "--vdb=%d.vdb"
    reached = 0
    for _ in range(2):
        process = wisp.start(*words, "--resume")
        process.stderr.readline()
        wait_for(wisp.folder / "0.vdb")
        process.terminate()
        process.communicate(timeout=120)
        assert process.returncode == 128 + signal.SIGTERM
        frame, time = progress_of(wisp)
        assert frame == 0
        assert time >= reached
        reached = time
    assert [path.name for path in wisp.folder.glob("*.vdb")] == ["0.vdb"]

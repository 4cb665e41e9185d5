"""Tests --resume from the command line."""

import shutil
import signal

import h5py
import numpy as np
import pytest
from conftest import CUDA, ROOT, SANITIZED
from exports import SMALL, TETRAHEDRON, assert_same_run, refusal, series_of, wait_for

STATES = ROOT / "tests/io/checkpoint/states"


@pytest.mark.parametrize("scene", ["smoke", "conservative", "schroedinger"])
def test_a_run_extended_twice_is_the_unbroken_run(wisp, scene):
    """Its earlier ends fall on and off the schedule of records."""
    words = "run", STATES / f"{scene}.yaml", "--set=output.every=2"
    words += ("--fields=density,velocity,pressure,solid,particles",)
    whole = wisp.json(*words, "--frames=7", "-o", "whole.h5")
    for frames, threads in ((2, 1), (3, 2), (3, 1), (7, 1)):
        told = wisp.json(*words, "--frames", frames, "--threads", threads, "-o", "a.h5", "--resume")
    assert_same_run(wisp.folder / "a.h5", wisp.folder / "whole.h5")
    assert all(told[key] == whole[key] for key in ("frames", "steps", "pressure_iterations"))
    side_file = (wisp.folder / "whole.xdmf").read_text()
    assert (wisp.folder / "a.xdmf").read_text() == side_file.replace("whole.h5", "a.h5")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_goes_on_from_its_checkpoint(wisp, stop):
    is_kill, out, kept = stop == signal.SIGKILL, "out.vtkhdf", wisp.folder / "out.checkpoint.h5"
    words = *SMALL, "--set=output.every=7"
    process = wisp.start(
        *words, "--frames=9999999", "-o", out, *["--checkpoint-every=0.05"] * is_kill
    )
    try:
        wait_for(kept if is_kill else wisp.folder / out)
        for flag in ("--resume", "--overwrite"):
            assert "another run is writing" in wisp(*words, "-o", out, flag, status=2).stderr
    finally:
        process.send_signal(stop)
        process.communicate()
    assert process.returncode == (-stop if is_kill else 128 + stop)
    with h5py.File(kept) as checkpoint, h5py.File(wisp.folder / out) as file:
        frame, frames = checkpoint["progress/frame"][0], len(file["diagnostics/time"])
    assert 0 < frame < frames if is_kill else frame == frames - 1
    words += (f"--frames={frames + 9}",)
    assert f"goes on from frame {frame}\n" in wisp(*words, "-o", out, "--resume").stderr
    wisp(*words, "-o", "whole.h5")
    assert_same_run(wisp.folder / out, wisp.folder / "whole.h5")


def test_with_no_checkpoint_it_starts_from_frame_0(wisp):
    wisp(*SMALL, "--frames=5", "-o", "whole.h5")
    wisp(*SMALL, "--frames=3", "-o", "out.h5")
    (wisp.folder / "out.checkpoint.h5").unlink()
    assert "fluid.vorticity" in refusal(
        wisp, *SMALL, "--set=fluid.vorticity=9", "-o", "out.h5", "--resume"
    )
    assert "from frame 0" in wisp(*SMALL, "--frames=5", "-o", "out.h5", "--resume").stderr
    assert_same_run(wisp.folder / "out.h5", wisp.folder / "whole.h5")


def test_a_run_that_is_stopped_while_it_catches_up_drops_no_record(wisp):
    """The file is moved without its checkpoint, and the next run is cut short."""
    words = *SMALL, "--frames=6000", "--set=output.every=50"
    wisp(*words, "-o", "out.h5")
    final = (wisp.folder / "out.h5").rename(wisp.folder / "final.h5")
    before = final.read_bytes()
    process = wisp.start(*words, "-o", final, "--resume", "--checkpoint-every=0")
    wait_for(wisp.folder / "final.checkpoint.h5")
    process.terminate()
    process.communicate()
    assert process.returncode == 128 + signal.SIGTERM
    assert final.read_bytes() == before
    assert "already reaches frame 6000" in refusal(
        wisp, *words, "--frames=81", "-o", final, "--resume"
    )


def spoil_record(path, record):
    """As if the run had been steered, or made on an engine that rounds another way."""
    with h5py.File(path, "r+") as file:
        file["VTKHDF/CellData/density"][record] += 1


def test_a_finished_file_that_the_scene_does_not_repeat_is_kept(wisp):
    out = wisp.folder / "out.h5"
    wisp(*SMALL, "--frames=5", "-o", out)
    (wisp.folder / "out.checkpoint.h5").unlink()
    spoil_record(out, 3)
    before = out.read_bytes()
    said = wisp(*SMALL, "--frames=9", "-o", out, "--resume", status=2).stderr
    assert "frame 3 differs" in said
    assert out.read_bytes() == before


@pytest.mark.parametrize("every", [1, 4])
def test_records_past_the_checkpoint_that_differ_are_replaced_once_the_run_is_past_them(
    wisp, every
):
    out, kept = wisp.folder / "out.h5", wisp.folder / "out.checkpoint.h5"
    words = *SMALL, f"--set=output.every={every}"
    wisp(*words, "--frames=22", "-o", "whole.h5")
    wisp(*words, "--frames=4", "-o", out)
    early = kept.read_bytes()
    wisp(*words, "--frames=18", "-o", out, "--resume")
    kept.write_bytes(early)
    spoil_record(out, 12 // every)
    wisp(*words, "--frames=22", "-o", out, "--resume")
    assert_same_run(out, wisp.folder / "whole.h5")


def test_a_moved_project_goes_on(wisp):
    (wisp.folder / "old").mkdir()
    wisp.write("old/m.obj", TETRAHEDRON.format(1))
    wisp(
        "run",
        "plume",
        "--resolution=6",
        "--frames=1",
        "--fields=density,temperature,velocity",
        "-o",
        "old/start.h5",
    )
    shape = "mesh: {file: m.obj, fit: 0.5}"
    wisp.write(
        "old/s.yaml",
        f"domain: {{resolution: 6}}\ninitial: {{file: start.h5}}\nobstacles: [{{{shape}}}]\n"
        f"emitters: [{{{shape}, offset: [0.4, 0.4, 0.4], rate: 1}}]",
    )
    wisp("run", "old/s.yaml", "--frames=2", "-o", "old/out.h5", "--vdb=old/f_%d.vdb")
    new = (wisp.folder / "old").rename(wisp.folder / "new")
    words = "run", "new/s.yaml", "--frames=4"
    assert (
        "from frame 2" in wisp(*words, "-o", "new/out.h5", "--vdb=new/f_%d.vdb", "--resume").stderr
    )
    wisp(*words, "-o", "whole.h5")
    assert_same_run(new / "out.h5", wisp.folder / "whole.h5")


@pytest.mark.skipif(not CUDA, reason="this build has one engine")
@pytest.mark.skipif(SANITIZED, reason="the sanitizers build the simulator in f32")
def test_another_engine_goes_on(wisp, simulator):
    words = *SMALL, "--precision=f64", "--set=solver.tolerance=1e-9"
    wisp(*words, "--frames=6", "-o", "whole.h5")
    wisp(*words, "--frames=3", "-o", "out.h5")
    wisp(*words, "--frames=6", "-o", "out.h5", "--resume", "--engine=cudasim")
    ours, whole = (series_of(wisp.folder / name) for name in ("out.h5", "whole.h5"))
    density = "VTKHDF/CellData/density"
    np.testing.assert_allclose(ours[density], whole[density], atol=1e-8)


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--set=fluid.viscosity=0.5", "fluid.viscosity was 0 and is now 0.5"),
        ("--resolution=13", "domain.resolution was 12 and is now 13"),
        ("--set=emitters.0.sphere.radius=0.25", "emitters.0.sphere.radius was"),
        ("--set=probes=[{at: [0.5, 0.5]}]", "probes was empty and is now a list of 1"),
        ("--set=time.fps=7", "time.fps was"),
        ("--set=output.every=2", "output.every was 1"),
        ("--fields=velocity", "output.fields was"),
        ("--frames=2", "already reaches frame 3"),
        ("--precision=f64", "--precision=f32"),
        ("--compression=5", "--compression=1"),
        ("--overwrite", "give one of them"),
    ],
)
def test_a_change_is_refused_by_name(wisp, flag, words):
    wisp(*SMALL, "--frames=3", "-o", "out.h5")
    assert words in refusal(wisp, *SMALL, "-o", "out.h5", "--resume", flag)


def test_the_view_may_change(wisp):
    wisp(*SMALL, "--frames=1", "-o", "out.h5")
    wisp(*SMALL, "--frames=2", "-o", "out.h5", "--resume", "--set=view.camera.zoom=1.75")
    with h5py.File(wisp.folder / "out.h5") as file:
        assert b"zoom: 1.75" in file["scene"][()]


def test_a_changed_mesh_is_refused(wisp):
    wisp.write("m.obj", TETRAHEDRON.format(1))
    scene = wisp.write("s.yaml", "domain: {resolution: 6}\nobstacles: [{mesh: {file: m.obj}}]")
    wisp("run", scene, "--frames=1", "-o", "out.h5")
    wisp.write("m.obj", TETRAHEDRON.format(0.9))
    assert "obstacles.0.mesh.file" in refusal(wisp, "run", scene, "-o", "out.h5", "--resume")


def test_a_newer_truncated_or_foreign_file_is_named_and_left_alone(wisp):
    out, words = wisp.folder / "out.h5", (*SMALL, "-o", "out.h5", "--resume")
    wisp(*SMALL, "--frames=3", "-o", out)
    sound = out.read_bytes()
    with h5py.File(out, "r+") as file:
        file.attrs["wisp_format"] = 2
    assert "newer" in refusal(wisp, *words)
    out.write_bytes(sound[: len(sound) // 2])
    assert "truncated" in refusal(wisp, *words)
    h5py.File(out, "w").close()
    assert "not a frame file" in refusal(wisp, *words)
    out.write_text("precious")
    assert "not a frame file" in refusal(wisp, *words)


def test_a_checkpoint_that_is_ahead_of_its_frames_is_refused(wisp):
    wisp(*SMALL, "--frames=2", "-o", "out.h5")
    wisp(*SMALL, "--frames=4", "-o", "other.h5")
    (wisp.folder / "other.checkpoint.h5").rename(wisp.folder / "out.checkpoint.h5")
    assert "does not reach" in refusal(wisp, *SMALL, "-o", "out.h5", "--resume")


@pytest.mark.parametrize("name", ["out.xdmf", "out.checkpoint.h5"])
def test_a_side_file_is_not_replaced_unasked(wisp, name):
    wisp.write(name, "precious")
    assert f"{name}: this file exists" in refusal(wisp, *SMALL, "-o", "out.h5")
    assert f"{name}: this file exists" in refusal(wisp, *SMALL, "-o", "out.h5", "--resume")


@pytest.mark.parametrize("flag", ["--resume", "--compression=2", "--checkpoint-every=9"])
def test_these_flags_need_a_frame_file(wisp, flag):
    assert "needs a frame file" in refusal(wisp, *SMALL, flag)


def test_a_chosen_advection_may_not_become_auto(wisp):
    wisp(*SMALL, "--frames=2", "--set=solver.advection=maccormack", "-o", "out.h5")
    said = wisp.refusal(*SMALL, "--set=solver.advection=auto", "-o", "out.h5", "--resume")
    assert "solver.advection was maccormack and is now auto" in said


@pytest.mark.parametrize("advection", ["maccormack", "auto"])
def test_a_run_of_format_1_is_read_and_goes_on(wisp, advection):
    """One cell of smoke rides a stream at one cell a frame. The stored scene spells out what was
    then the default advection, which its user may have left out."""
    for path in (ROOT / "tests/io/format1").glob("stream.*"):
        shutil.copy(path, wisp.folder)
    stream, wanted = wisp.folder / "stream.h5", np.zeros((6, 2, 3, 8))
    for frame in range(1, 6):
        wanted[frame, 1, 2, 1 + frame] = 4
    with h5py.File(stream) as file:
        text = file["scene"].asstr()[()]
    assert "advection: maccormack" in text
    scene = wisp.write("scene.yaml", text.replace("maccormack", advection))
    wisp("run", scene, "--frames=0", "--set=initial={file: stream.h5}", "-o", "started.h5")
    started = series_of(wisp.folder / "started.h5")["VTKHDF/CellData/density"]
    np.testing.assert_allclose(started[0], wanted[2], atol=1e-5)
    assert "from frame 2" in wisp("run", scene, "--frames=5", "-o", stream, "--resume").stderr
    np.testing.assert_allclose(series_of(stream)["VTKHDF/CellData/density"], wanted, atol=1e-5)

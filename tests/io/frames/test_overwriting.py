"""What --overwrite replaces, when it does, and what it never does."""

import os
import shutil
import signal

import h5py
import numpy as np
import pytest
from exports import SMALL, TETRAHEDRON, assert_same_run, contents, refusal, series_of, wait_for

BLOW_UP = "--set=fluid.force=['t < 0.1 ? 0 : 1e300', 0]"
STAGED = "out.h5.wisp-new"


@pytest.fixture
def old(wisp):
    wisp(*SMALL, "--frames=4", "--set=initial.density=x", "-o", "out.h5")
    return contents(wisp)


def test_a_run_that_fails_leaves_the_old_files(wisp, old):
    assert "blew up" in wisp(*SMALL, BLOW_UP, "-o", "out.h5", "--overwrite", status=1).stderr
    assert contents(wisp) == old


def test_a_failed_run_that_has_a_checkpoint_is_kept_beside_the_old_one(wisp, old):
    words = *SMALL, BLOW_UP, "-o", "out.h5", "--overwrite", "--checkpoint-every=0"
    assert f"{STAGED} holds an unfinished run" in wisp(*words, status=1).stderr
    assert contents(wisp).items() > old.items()
    assert len(series_of(wisp.folder / STAGED)["VTKHDF/Steps/Values"]) > 2
    resumed = wisp(*SMALL, "--frames=6", "--set=initial.density=x", "-o", "out.h5", "--resume")
    assert "from frame 4" in resumed.stderr
    wisp(*SMALL, "--frames=1", "-o", "out.h5", "--overwrite")
    assert set(contents(wisp)) == set(old)


def test_a_run_that_ends_well_replaces_all_three_files(wisp, old):
    wisp(*SMALL, "--frames=2", "-o", "out.h5", "--overwrite")
    assert set(contents(wisp)) == set(old)
    assert "frame 3" not in (wisp.folder / "out.xdmf").read_text()
    assert "from frame 2" in wisp(*SMALL, "--frames=3", "-o", "out.h5", "--resume").stderr
    wisp(*SMALL, "--frames=3", "-o", "whole.h5")
    assert_same_run(wisp.folder / "out.h5", wisp.folder / "whole.h5")


def test_an_output_that_is_a_link_stays_one(wisp, old):
    (wisp.folder / "link.h5").symlink_to("out.h5")
    wisp(*SMALL, "--frames=2", "-o", "link.h5", "--overwrite")
    assert (wisp.folder / "link.h5").is_symlink()
    assert len(series_of(wisp.folder / "out.h5")["VTKHDF/Steps/Values"]) == 3


def interrupted(wisp, *words):
    """Stops a run that is overwriting out.h5, and gives the frame that it reached."""
    process = wisp.start(*words, "--frames=9999999", "--overwrite")
    wait_for(wisp.folder / STAGED)
    assert "another run is writing" in wisp(*words, "--overwrite", status=2).stderr
    process.terminate()
    said = process.communicate()[1]
    assert process.returncode == 128 + signal.SIGTERM
    return int(said.split("interrupted after frame ")[1].split(";")[0])


def test_an_interrupted_run_is_whole_and_replaces_the_old_one(wisp, old):
    frame = interrupted(wisp, *SMALL, "-o", "out.h5")
    assert set(contents(wisp)) == set(old)
    assert len(series_of(wisp.folder / "out.h5")["diagnostics/time"]) == frame + 1


def test_a_run_replaces_the_file_that_it_starts_from_only_when_it_is_complete(wisp, old):
    shutil.copy(wisp.folder / "out.h5", wisp.folder / "copy.h5")
    words = *SMALL, "--set=initial={file: out.h5}", "-o", "out.h5"
    wisp(*words, BLOW_UP, "--overwrite", status=1)
    frames = f"--frames={interrupted(wisp, *words) + 2}"
    assert contents(wisp).items() > old.items()
    wisp(*words, frames, "--resume")
    wisp(*SMALL, "--set=initial={file: copy.h5}", frames, "-o", "whole.h5")
    ours, whole = (series_of(wisp.folder / name) for name in ("out.h5", "whole.h5"))
    np.testing.assert_equal(ours, whole)


def spellings(wisp, name, ending):
    """Other paths to the file, of which the links have this ending."""
    (wisp.folder / "sub").mkdir()
    (wisp.folder / f"soft{ending}").symlink_to(name)
    os.link(wisp.folder / name, wisp.folder / f"hard{ending}")
    return name, f"sub/../{name}", wisp.folder / name, f"soft{ending}", f"hard{ending}"


@pytest.mark.parametrize("name", ["s.yaml", "a.obj", "b.obj", "c.obj"])
def test_no_output_replaces_a_scene_or_a_mesh(wisp, name):
    for mesh in "abc":
        wisp.write(f"{mesh}.obj", TETRAHEDRON.format(1))
    scene = """
    domain: {resolution: 6}
    obstacles: [{mesh: {file: a.obj, fit: 0.2}}]
    emitters: [{mesh: {file: b.obj}, rate: 1}]
    particles: {count: 1, region: {mesh: {file: c.obj}}}
    """
    run = "run", wisp.write("s.yaml", scene), "--frames=2", "--overwrite"
    for path in spellings(wisp, name, ".h5"):
        assert "this is the input" in refusal(wisp, *run, "-o", path)
    for link, flag in (
        ("x.xdmf", "-o=x.h5"),
        ("y.checkpoint.h5", "-o=y.h5"),
        ("1.vdb", "--vdb=%d.vdb"),
    ):
        (wisp.folder / link).symlink_to(name)
        assert "this is the input" in refusal(wisp, *run, *flag.split("="))


@pytest.mark.parametrize("name", ["a.txt", "b.txt"])
def test_no_output_replaces_a_matrix(wisp, name):
    inputs = wisp.write("a.txt", "2 0.5\n0.5 3\n"), wisp.write("b.txt", "4\n5\n")
    for path in spellings(wisp, name, ".npy"):
        assert "this is the input" in refusal(wisp, "solve", *inputs, "-o", path, "--overwrite")
        assert "this is the input" in refusal(wisp, "power", name, "-o", path, "--overwrite")


def test_a_solution_may_join_its_matrix_in_a_file_but_not_replace_it(wisp):
    with h5py.File(wisp.folder / "m.h5", "w") as file:
        file["A"] = [[2.0, 0], [0, 4]]
    for matrix, output in ("m.h5", "m.h5:/A"), ("m.h5:/A", "m.h5"), ("m.h5:/A", "./m.h5://A"):
        assert "this is the input" in refusal(wisp, "solve", matrix, "-o", output, "--overwrite")
    for _ in range(2):
        wisp("solve", "m.h5:/A", "-o", "m.h5:/x", "--overwrite")
    with h5py.File(wisp.folder / "m.h5") as file:
        assert file["A"][1, 1] == 4
        np.testing.assert_allclose(file["x"][:, 0], 1, rtol=1e-14)


@pytest.mark.parametrize("other", ["out.vtkhdf", "out.hdf5", "out"])
@pytest.mark.parametrize("flags", [[], ["--overwrite"], ["--resume"]])
def test_no_run_takes_over_the_side_files_of_a_namesake(wisp, old, other, flags):
    words = *SMALL, "--set=initial.density=x", *flags
    assert "are those of out.h5" in refusal(wisp, *words, "-o", other)
    shutil.copy(wisp.folder / "out.h5", wisp.folder / other)
    assert ("those of out.h5" if flags else "exists") in refusal(wisp, *words, "-o", other)
    wisp(*SMALL, "--set=initial.density=x", "--frames=5", "-o", "out.h5", "--resume")


def test_a_resumed_run_replaces_no_foreign_side_file(wisp, old):
    wisp.write("out.xdmf", "precious")
    words = *SMALL, "--set=initial.density=x", "-o", "out.h5", "--resume"
    assert "out.xdmf: this file is not this run's" in refusal(wisp, *words)


@pytest.mark.parametrize(
    "words",
    [
        (*SMALL, "--frames=1", "-o", "out.h5"),
        (*SMALL, "--frames=1", "--vdb=%d.vdb"),
        ("power", "--random=2", "-o", "v.npy"),
    ],
)
def test_drafts_that_no_one_holds_are_removed(wisp, words):
    stale = [".wisp-aB3xYz", ".wisp-aB3xYy-0123abcd"]
    kept = [".wisp-aB3xYx-0123abcd", ".wisp-notes", ".wisp-aB3xYz.bak", ".wisp-locked"]
    for name in stale + kept:
        wisp.write(name, "")
    os.utime(wisp.folder / stale[1], (0, 0))  # another host's, from long ago
    with (wisp.folder / ".wisp-locked").open("w") as draft:
        os.lockf(draft.fileno(), os.F_LOCK, 0)
        wisp(*words)
    assert sorted(path.name for path in wisp.folder.glob(".wisp-*")) == sorted(kept)

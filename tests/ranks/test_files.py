"""The files of a run on several ranks: frames, OpenVDB files and checkpoints."""

import os
import resource
import signal
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import FULL, SANITIZED
from exports import assert_same_run, count_sound_records, series_of, wait_for
from support.ranks import NEEDS_MPI, on_ranks

pytestmark = NEEDS_MPI

# Frame 0 has the same bits on any number of ranks, if the velocity needs no projection.
STILL = """
domain: {{size: {size}, resolution: {resolution}, boundary: periodic}}
time: {{frames: 0}}
initial: {{density: "max(0, sin(9*x*y{z}))", temperature: x - y, velocity: [sin(y), sin(x){w}]}}
particles: {{count: 100003}}
output: {{fields: [density, temperature, velocity, particles]}}
"""
MOVING = """
domain: {size: [1, 1.2, 0.7], resolution: 12}
solver: {tolerance: 1e-13}
emitters: [{sphere: {center: [0.5, 0.4, 0.4], radius: 0.25}, density: 1, velocity: [1, 2, 0]}]
particles: {count: 11}
output: {fields: [density, velocity, particles], every: 2}
"""
RUN = ("run", "s.yaml", "--precision=f64", "--engine=cpu", "-q")


def still(*cells):
    size, is_3d = [n / 10 for n in cells], len(cells) == 3
    return STILL.format(size=size, resolution=max(cells), z=" + z" * is_3d, w=", 0.5" * is_3d)


def records_in(path):
    with h5py.File(path) as file:
        return int(file["VTKHDF/Steps"].attrs["NSteps"])


def assert_close(path, other):
    """The same records, to what the solver's tolerance leaves."""
    ours, theirs = series_of(path), series_of(other)
    assert ours.keys() == theirs.keys()
    for name, values in ours.items():
        assert values.shape == theirs[name].shape, name
        if not name.startswith("diagnostics/") or name.endswith(("time", "smoke")):
            np.testing.assert_allclose(values, theirs[name], rtol=0, atol=1e-10, err_msg=name)


# Chunks of layers that straddle the blocks; of rows; of parts of a row; and an empty block.
SHAPES = [((139, 41, 47), 4), ((2, 2), 5), *[((701, 530), 3), ((100001, 3), 2)] * FULL]


def test_clipped_and_turned_volumes_are_those_of_one_rank(wisp):
    emitter = "{sphere: {center: [.5, .4, .3], radius: .2}, density: 1, color: [1, .5, 0]}"
    wisp.write("s.yaml", f"domain: {{size: [1, .8, .7], resolution: 20}}\nemitters: [{emitter}]")
    words = "run", "s.yaml", "--frames=1", "--engine=cpu", "--up=z", "--vdb-half", "--vdb-clip=0.1"
    wisp(*words, "--vdb=one%d.vdb")
    on_ranks(wisp, 3)(*words, "--vdb=many%d.vdb")
    assert (wisp.folder / "many1.vdb").read_bytes() == (wisp.folder / "one1.vdb").read_bytes()


@pytest.mark.parametrize(("cells", "ranks"), SHAPES)
def test_the_files_are_those_of_one_rank(wisp, cells, ranks):
    wisp.write("s.yaml", still(*cells))
    words = "run", "s.yaml", "--threads=2", "--engine=cpu"
    wisp(*words, "-o", "one.h5", "--vdb=one%d.vdb")
    on_ranks(wisp, ranks)(*words, "-o", "many.h5", "--vdb=many%d.vdb")
    with h5py.File(wisp.folder / "one.h5") as one, h5py.File(wisp.folder / "many.h5") as many:
        for name in [
            *(f"VTKHDF/CellData/{n}" for n in one["VTKHDF/CellData"]),
            "particles/position",
        ]:
            assert (many[name].chunks, many[name].compression) == (one[name].chunks, "gzip")
            assert many[name][...].tobytes() == one[name][...].tobytes(), name
    assert (wisp.folder / "many0.vdb").read_bytes() == (wisp.folder / "one0.vdb").read_bytes()
    assert (wisp.folder / "many.xdmf").exists()


def test_a_checkpoint_of_three_ranks_resumes_on_two_and_then_on_one(wisp):
    wisp.write("s.yaml", MOVING)
    wisp(*RUN, "--frames=7", "-o", "one.h5")
    on_ranks(wisp, 3)(*RUN, "--frames=3", "-o", "many.h5", "--resume", "--vdb=f%d.vdb")
    result = on_ranks(wisp, 2)(
        *RUN[:-1], "--frames=5", "-o", "many.h5", "--resume", "--vdb=f%d.vdb"
    )
    assert result.stderr.count("goes on from frame 3") == 1
    wisp(*RUN, "--frames=7", "-o", "many.h5", "--resume")
    assert_close(wisp.folder / "many.h5", wisp.folder / "one.h5")
    assert (wisp.folder / "f4.vdb").exists()


def test_a_resumed_run_keeps_the_records_that_it_repeats_and_replaces_those_that_differ(wisp):
    """Each field has several chunks, and the stored one that differs lies in the middle."""
    wisp.write("s.yaml", still(139, 41, 47).replace("sin(y), sin(x), 0.5", "0.1, 0.2, 0.3"))
    words, many = ("run", "s.yaml", "--engine=cpu", "-o", "out.h5"), on_ranks(wisp, 2)
    many(*words, "--frames=1")
    checkpoint = (wisp.folder / "out.checkpoint.h5").read_bytes()
    many(*words, "--frames=3", "--resume")
    wisp.write("out.checkpoint.h5", checkpoint)
    wisp.write("truth.h5", (wisp.folder / "out.h5").read_bytes())
    with h5py.File(wisp.folder / "out.h5", "r+") as file:
        file["VTKHDF/CellData/velocity"][3, 0, 0, 0, 0] = 7
    many(*words, "--frames=3", "--resume")
    assert_same_run(wisp.folder / "out.h5", wisp.folder / "truth.h5")


def ranks_of(launcher):
    """Each rank's process, in order."""
    tasks = Path(f"/proc/{launcher.pid}/task").glob("*/children")
    children = [int(pid) for path in tasks for pid in path.read_text().split()]

    def rank_of(pid):
        environment = Path(f"/proc/{pid}/environ").read_bytes()
        return int(environment.split(b"OMPI_COMM_WORLD_RANK=")[1].split(b"\0")[0])

    return sorted(children, key=rank_of)


@pytest.fixture
def long_run(wisp, request):
    """Three ranks that have committed some records."""
    if "mpirun" in request.node.name:  # its usual second before SIGKILL may not do on a busy disk
        wisp.env["OMPI_MCA_odls_base_sigkill_timeout"] = "4"
    wisp.write("s.yaml", MOVING)
    launcher = on_ranks(wisp, 3).start(*RUN, "--frames=1000000", "-o", "many.h5")
    wait_for(wisp.folder / "many.h5")
    while launcher.poll() is None and records_in(wisp.folder / "many.h5") < 3:
        time.sleep(0.02)
    yield launcher
    launcher.terminate()
    launcher.communicate()


@pytest.mark.parametrize("target", ["rank 2", "mpirun", *["all ranks"] * FULL])
def test_sigterm_writes_a_checkpoint(wisp, long_run, target):
    ranks = ranks_of(long_run)
    for pid in {"rank 2": ranks[2:], "mpirun": [long_run.pid], "all ranks": ranks}[target]:
        os.kill(pid, signal.SIGTERM)
    out, _ = long_run.communicate(timeout=30)
    assert target == "mpirun" or (long_run.returncode, out.count("frames (")) == (143, 1)
    with h5py.File(wisp.folder / "many.checkpoint.h5") as file:
        frame = int(file["progress/frame"][0])
    assert frame >= 4
    assert records_in(wisp.folder / "many.h5") >= frame // 2 + 1


@pytest.mark.parametrize("victim", [0, *[1] * FULL])
def test_a_killed_rank_ends_all_and_leaves_a_file_that_resumes(wisp, long_run, victim):
    ranks = ranks_of(long_run)
    os.kill(ranks[victim], signal.SIGKILL)
    long_run.communicate(timeout=30)
    assert long_run.returncode == 137
    frames = f"--frames={2 * records_in(wisp.folder / 'many.h5') + 2}"
    many = on_ranks(wisp, 3)
    many(*RUN, frames, "-o", "truth.h5")
    truth = series_of(wisp.folder / "truth.h5")
    assert count_sound_records(wisp.folder / "many.h5", truth, lambda n: 2 * n - 1) >= 3
    many(*RUN, frames, "-o", "many.h5", "--resume")
    assert_same_run(wisp.folder / "many.h5", wisp.folder / "truth.h5")


def test_a_full_disk_on_rank_0_ends_all_with_one_message_and_a_whole_file(wisp):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9 << 20, 9 << 20))

    wisp.write("s.yaml", still(139, 41, 47))
    words = "run", "s.yaml", "-q", "--frames=9", "--compression=0", "-o", "out.h5"
    result = on_ranks(wisp, 3)(*words, status=1, preexec_fn=limit_files)
    assert result.stderr == "wisp: out.h5: cannot write: File too large\n"
    assert records_in(wisp.folder / "out.h5") == 1


def test_ranks_start_from_a_frame_that_is_too_large_to_be_read_at_once(wisp):
    scene = still(139, 81, 47).replace("sin(y), sin(x), 0.5", "sin(y), sin(z), 0.5")
    wisp("run", wisp.write("s.yaml", scene), "--compression=0", "-o", "a.h5")
    words = "run", "s.yaml", "--set=initial={file: a.h5}", "--compression=0", "-o", "b.h5"
    on_ranks(wisp, 3)(*words)
    with h5py.File(wisp.folder / "a.h5", "r+") as a, h5py.File(wisp.folder / "b.h5") as b:
        for name, values in a["VTKHDF/CellData"].items():
            assert np.array_equal(values, b["VTKHDF/CellData"][name]), name
        a["VTKHDF/CellData/temperature"][0, 40, 70, 100] = np.nan
    assert "a.h5: the temperature of frame 0 is not finite" in wisp.refusal(*words, "--overwrite")


def test_a_frame_file_may_have_more_than_2_to_the_31_cells(wisp):
    """Only the chunk with the last cells is stored, and the new scene lies within it."""
    wisp.write("s.yaml", "domain: {size: [8, 8, 8], resolution: 8}\ntime: {frames: 1}")
    wisp("run", "s.yaml", "--fields=density", "-o", "a.h5")
    with h5py.File(wisp.folder / "a.h5", "r+") as file:
        del file["VTKHDF/CellData/density"]
        file["VTKHDF"].attrs["WholeExtent"] = [0, 2048] * 3
        shape = {"shape": (2, 2048, 2048, 2048), "chunks": (1, 8, 8, 8), "dtype": "f4"}
        corner = np.random.default_rng(0).random((8, 8, 8), np.float32)
        file.create_dataset("VTKHDF/CellData/density", **shape)[1, -8:, -8:, -8:] = corner
        file["padding"] = np.zeros(32 << 20, "u1")  # or the file is too short to be believed
    start = "--set=initial.file=a.h5", "--set=domain.origin=[2040, 2040, 2040]"
    wisp("run", "s.yaml", *start, "--fields=density", "-o", "b.h5")
    with h5py.File(wisp.folder / "b.h5") as file:
        assert np.array_equal(file["VTKHDF/CellData/density"][0], corner)


PEAK = """
import os, resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
os.write(1, b"peak %d\\n" % peak)
"""


@pytest.mark.skipif(SANITIZED, reason="the sanitizers keep freed memory")
def test_each_ranks_peak_memory_falls_with_their_number_and_no_rank_gathers_a_record(wisp):
    def peak(ranks, *flags):
        """The greatest of any rank, in MiB."""
        many = on_ranks(wisp, ranks)
        many.flags[2:2] = [sys.executable, "-S", "-c", PEAK]
        lines = many(*RUN, "--threads=1", "--overwrite", *flags).stdout.splitlines()
        return max(int(line.split()[1]) for line in lines if line.startswith("peak")) / 1024

    scene = "domain: {size: [1, 1, 1], resolution: 128, boundary: periodic}\ntime: {frames: 0}\n"
    scene += "initial: {density: 1}\n"
    wisp.write("s.yaml", scene + "output: {fields: [density, temperature, velocity]}")
    velocity = 48  # MiB, of the whole field
    exporting = peak(8, "-o", "out.h5", "--vdb=f%d.vdb")
    assert exporting - peak(8) < velocity
    assert exporting < 0.55 * peak(2, "-o", "out.h5", "--vdb=f%d.vdb")

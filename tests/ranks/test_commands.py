"""Under a launcher the command speaks once, has one exit status, and never runs as N copies."""

import json
import shutil

import pytest
from conftest import BUILD, FULL
from support.ranks import MPI_SETTINGS, NEEDS_MPI, on_ranks

pytestmark = NEEDS_MPI

SMALL = ("run", "plume2d", "--resolution=12", "--frames=2", "--engine=cpu")


def statuses(wisp, *words, count=2):
    """Each rank's exit status, and what all printed. A shell hides the statuses from mpirun, which
    takes a second to end a job that has failed."""
    many = on_ranks(wisp, count)
    many.flags[2:2] = ["sh", "-c", '"$@"; echo $? >status$OMPI_COMM_WORLD_RANK', "sh"]
    result = many(*words)
    files = [wisp.folder / f"status{rank}" for rank in range(count)]
    found = [int(path.read_text()) for path in files]
    for path in files:
        path.unlink()
    return found, result


def test_there_is_one_json_object_and_one_note(wisp):
    result = on_ranks(wisp, 3)(*SMALL, "--json", "-o", "out.h5")
    assert json.loads(result.stdout)["ranks"] == 3
    (note,) = result.stderr.splitlines()
    assert "on 3 ranks" in note
    assert wisp.json(*SMALL)["ranks"] == 1


@pytest.mark.parametrize("words", [["--help"], *[["scenes"], ["--version"]] * FULL])
def test_what_needs_no_engine_is_printed_once(wisp, words):
    assert on_ranks(wisp, 2)(*words).stdout == wisp(*words).stdout


def test_check_gives_the_memory_of_one_rank(wisp):
    words = "check", "plume", "--engine=cpu", "--resolution=192"
    one, four = wisp.json(*words), on_ranks(wisp, 4).json(*words)
    assert 0.25 < four["memory_bytes"] / one["memory_bytes"] < 0.4
    assert four["disk_bytes"] == one["disk_bytes"]


REFUSALS = [
    (["run", "plume", "--resolutoin=8"], "did you mean '--resolution'"),
    (["run", "plume", "--set=emitters.0.radious=1"], "radious"),
    (["run", "plume", "--view"], "--view runs on one rank only"),
    (["demo"], "'wisp demo' runs on one rank only"),
    ([*SMALL, "-o", "missing/out.h5"], "missing/out.h5"),
    *[([name, "plume"], f"'wisp {name}' runs on one rank") for name in ("view", "render") * FULL],
    *[([name], f"'wisp {name}' runs on one rank") for name in ("selftest", "bench") * FULL],
]


@pytest.mark.parametrize(("words", "cause"), REFUSALS)
def test_a_refusal_is_one_line_and_status_2_on_every_rank(wisp, words, cause):
    found, result = statuses(wisp, *words)
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert (found, result.stdout, list(wisp.folder.iterdir())) == ([2, 2], "", [])


def test_a_scene_that_one_rank_cannot_read_is_named_with_that_rank(wisp):
    wisp.write("s0.yaml", "domain: {size: [1, 1], resolution: 8}")
    many = on_ranks(wisp, 2)
    many.flags[2:] = [
        "sh",
        "-c",
        f"{wisp.program} run s$OMPI_COMM_WORLD_RANK.yaml --json; true",
        "sh",
    ]
    error = many.json()["error"]
    assert "s1.yaml" in error
    assert error.endswith("(on rank 1)")


def test_a_blow_up_is_one_message_and_one_status(wisp):
    found, result = statuses(wisp, *SMALL, "--set=fluid.buoyancy.temperature=1e30", "-q")
    (line,) = result.stderr.splitlines()
    assert "blew up" in line
    assert found == [1, 1]


def test_without_the_module_rank_0_says_so_and_no_rank_runs(wisp):
    home = wisp.folder / "home"
    shutil.copytree(BUILD / "bin", home / "bin")
    (home / "lib/wisp").mkdir(parents=True)
    shutil.copy(BUILD / "lib/libwisp.so.0", home / "lib")
    (home / "lib/wisp/cpu-f32.so").symlink_to(BUILD / "lib/wisp/cpu-f32.so")
    wisp.program = home / "bin/wisp"
    wisp.env |= {"PMI_SIZE": "4", "PMI_RANK": "0"}
    line = wisp.refusal(*SMALL, "-o", "out.h5")
    assert "started 4 processes (PMI_SIZE), but this wisp has no MPI module" in line
    wisp.env["PMI_RANK"] = "3"
    assert wisp(*SMALL, "-o", "out.h5", status=2).stderr == ""
    assert not (wisp.folder / "out.h5").exists()


def test_a_launcher_that_mpi_does_not_know_is_refused(wisp):
    wisp.env |= MPI_SETTINGS | {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"}
    line = wisp.refusal(*SMALL, "-o", "out.h5")
    assert "started 4 processes (SLURM_STEP_NUM_TASKS), but MPI has joined 1" in line


@pytest.mark.parametrize(
    "settings",
    [
        {"SLURM_NTASKS": "8", "SLURM_PROCID": "0"},  # a batch script
        {"SLURM_STEP_NUM_TASKS": "8", "SLURM_PROCID": "5", "WISP_MPI": "0"},
    ],
)
def test_a_process_with_work_of_its_own_runs_alone(wisp, settings):
    wisp.env |= settings
    assert wisp.json(*SMALL)["ranks"] == 1


def test_the_ranks_share_the_cores_unless_told_otherwise(wisp):
    def threads(program, *flags):
        return int(program(*SMALL, *flags).stderr.split(" thread")[0].split()[-1])

    wisp.env.pop("OMP_NUM_THREADS", None)
    assert threads(on_ranks(wisp, 2)) == max(threads(wisp) // 2, 1)
    wisp.env["OMP_NUM_THREADS"] = "3"
    assert threads(on_ranks(wisp, 2)) == 3

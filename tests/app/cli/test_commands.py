import json
import os
import pty
import shutil
import subprocess

import h5py
import pytest
from conftest import BUILD, ROOT

SMALL = ("plume", "--resolution", 18, "--frames=3", "--engine=cpu")


def test_run_reports_what_it_did(wisp):
    result = wisp.json("run", *SMALL, "--precision", "f64", "--set", "time.steps_per_frame=2")
    assert (result["engine"], result["precision"]) == ("cpu", "f64")
    assert result["device"]
    assert result["grid"] == [12, 18, 12]
    assert (result["frames"], result["steps"], result["time"]) == (3, 6, 0.1)
    assert 0 < sum(result["phases_ms"].values()) <= result["ms_per_step"]
    assert 1 <= result["pressure_iterations"] <= 5
    assert result["peak_memory_bytes"] > 12 * 18 * 12 * 8 * 6


def test_check_foretells_the_run(wisp):
    needs = wisp.json("check", *SMALL, "--fields=density,velocity", "--set=output.every=2")
    assert (needs["grid"], needs["records"]) == ([12, 18, 12], 3)
    component = 3 * 12 * 18 * 12 * 4  # its bytes in three records
    assert 4 * component < needs["disk_bytes"] < 4.5 * component  # with the diagnostics
    used = wisp.json("run", *SMALL)["peak_memory_bytes"]
    assert needs["memory_bytes"] == pytest.approx(used, rel=0.01)
    assert "12×18×12" in wisp("check", *SMALL).stdout


def test_the_built_in_scenes_are_the_files_and_all_run(wisp):
    files = {path.stem: path for path in (ROOT / "scenes").glob("*.yaml")}
    assert {scene["name"] for scene in wisp.json("scenes")["scenes"]} == set(files)
    for name, path in files.items():
        assert name in wisp("scenes").stdout
        assert wisp("scenes", name).stdout == path.read_text()
        assert wisp("check", name, "--quiet").stderr == ""
        cells = 44 if "schroedinger" in path.read_text() else 18  # enough to carry its speed
        assert wisp.json("run", name, f"--resolution={cells}", "--frames=2")["frames"] == 2


def test_auto_says_which_engine_it_took_unless_quiet(wisp):
    taken = wisp.json("run", "plume", "--frames=0")["engine"]
    assert f"engine {taken} (" in wisp("run", "plume", "--frames=0").stderr
    assert wisp("run", *SMALL, "--quiet").stderr == ""


def test_gpu_never_falls_back_to_the_cpu(wisp):
    if any(engine.get("gpu") for engine in wisp.json("engines")["engines"]):
        assert wisp.json("check", "plume", "--engine=gpu")["engine"] != "cpu"
    else:
        assert "--engine=cpu works" in wisp.refusal("run", "plume", "--engine=gpu", status=3)


def test_modules_come_from_the_engine_path_and_never_the_working_folder(wisp):
    shutil.copy(BUILD / "lib/wisp/cpu-f32.so", wisp.folder / "mine-f32.so")
    wisp.write("broken-f32.so", "not a library, and long enough to hold the header of one " * 3)
    wisp.env["WISP_ENGINE_PATH"] = "::"
    assert "no such engine" in wisp.refusal("run", "plume", "--engine=mine", status=3)
    wisp.env["WISP_ENGINE_PATH"] = f"/nowhere:{wisp.folder}"
    assert wisp.json("run", *SMALL, "--engine=mine")["engine"] == "mine"
    engines = {engine["engine"]: engine for engine in wisp.json("engines")["engines"]}
    assert engines["cpu"]["available"]
    assert "ELF" in engines["broken"]["reason"]
    assert "ELF" in wisp.refusal("run", "plume", "--engine=broken", status=3)


@pytest.mark.parametrize(
    ("library", "prefix"), [("libwisp.so", "wisp_"), ("wisp/cpu-f32.so", "wisp_module")]
)
def test_only_public_names_are_exported(library, prefix):
    listing = subprocess.check_output(["nm", "-D", "--defined-only", BUILD / "lib" / library])
    names = [line.split()[-1] for line in listing.decode().splitlines()]
    assert names
    assert [n for n in names if not n.removeprefix("__odr_asan.").startswith(prefix)] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "no command"),
        ("rnu plume", "unknown command 'rnu'; did you mean 'run'?"),
        ("run", "usage: wisp run SCENE"),
        ("run plume again", "'again' is one word too many"),
        ("run plume --resolutoin 8", "did you mean '--resolution'?"),
        ("run plume --warp", "unknown flag '--warp'"),
        ("check plume -o x.h5", "'wisp check' does not take -o"),
        ("run plume --frames", "--frames needs a value"),
        ("run plume -o --quiet", "--output needs a value"),
        ("run plume --quiet=yes", "--quiet takes no value"),
        ("run plume --threads 0", "--threads takes a whole number from 1"),
        ("run plume --precision f16", "takes f32|f64, not 'f16'"),
        ("run plume --resolution -4", "--resolution -4: 'resolution' must be from 1"),
        ("run plume --fields density,presure", "did you mean 'pressure'?"),
        ("run plume --set time.fps", "--set takes KEY=YAML"),
        ("run plume --set emitters.7.rate=1", "--set emitters.7.rate=1: this list has no item '7'"),
        ("run plume --set time.fps.x=1", "past a plain value"),
        ("run plume --set time..fps=1", "empty part"),
        ("run plume --set time.fps=[1", "broken YAML"),
        ("run plum", "no such file or built-in scene; did you mean 'plume'?"),
        ("run .", "Is a directory"),
        ("run plume -o no/where.h5", "no/where.h5: cannot create it"),
        ("run plume -o . --overwrite", "not a plain file"),
        ("run plume -o x.h5 --resolution 100000", "the most that fits is --resolution="),
        ("scenes plum", "did you mean 'plume'?"),
    ],
)
def test_bad_usage_gets_one_line(wisp, words, cause):
    assert cause in wisp.refusal(*words.split())


def test_the_resolution_that_is_offered_fits(wisp):
    offered = int(wisp.refusal("check", "plume", "--resolution=999999999").rpartition("=")[2])
    wisp("check", "plume", "--resolution", offered * 9 // 10)  # free memory comes and goes
    wisp.refusal("check", "plume", "--resolution", offered * 11 // 10)


def test_an_error_is_json_too_whatever_its_bytes(wisp):
    name = os.fsdecode(b'a"b\\c\n\xff\xc3\xa9%s')
    assert wisp.json("run", name, status=2)["error"].startswith('a"b\\c \ufffdé%s: no such')
    assert "--warp" in wisp.json("run", "--warp", status=2)["error"]


def test_help_and_version(wisp):
    commands = wisp("--help").stdout
    for command in ["demo", "run", "check", "scenes", "engines"]:
        assert f"\n  {command} " in commands
        assert wisp(command, "--help").stdout.startswith(f"usage: wisp {command}")
    assert "--output" in wisp("run", "-h").stdout
    assert wisp("--version").stdout == f"wisp {wisp.json('--version')['version']}\n"


def test_a_result_that_cannot_be_written_is_a_failure(wisp):
    with open("/dev/full", "w") as full:
        assert "No space left" in wisp("scenes", stdout=full, status=1).stderr


def test_a_terminal_gets_a_bar(wisp):
    terminal, end = pty.openpty()
    process = wisp.start("run", *SMALL, "--frames=1000000", "--json", stderr=end)
    os.close(end)
    seen = b""
    while b" left" not in seen:
        seen += os.read(terminal, 1000)
    process.terminate()
    assert json.loads(process.communicate()[0])["frames"] > 0
    assert b"] frame " in seen


def test_the_demo_with_no_display_writes_a_new_file(wisp):
    wisp.write("wisp-demo.h5", "mine")
    result = wisp("demo", "--resolution=9")
    assert "no display" in result.stderr
    assert "wisp-demo-2.h5" in result.stdout
    assert (wisp.folder / "wisp-demo.h5").read_text() == "mine"
    with h5py.File(wisp.folder / "wisp-demo-2.h5") as file:
        assert file["VTKHDF/Steps/Values"][-1] == 3


def test_the_demo_passes_over_what_is_left_of_an_earlier_one(wisp):
    for name in "wisp-demo.xdmf", "wisp-demo-2.checkpoint.h5":
        wisp.write(name, "mine")
    assert "wisp-demo-3.h5" in wisp("demo", "--resolution=9", "--frames=2").stdout


def test_git_ignores_what_the_demo_writes(wisp):
    shutil.copy(ROOT / ".gitignore", wisp.folder)
    subprocess.run(["git", "init", "--quiet"], cwd=wisp.folder, check=True)
    for flags in [], [], ["--overwrite"]:
        wisp("demo", "--resolution=9", "--frames=2", *flags)
    status = subprocess.check_output(["git", "status", "--porcelain"], cwd=wisp.folder, text=True)
    assert status == "?? .gitignore\n"


def test_view_with_no_display_is_unavailable(wisp):
    assert "no display" in wisp.refusal("run", *SMALL, "--view", "-o", "x.h5", status=3)

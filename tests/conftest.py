"""Runs the built program as a user would. CTest says where the build is."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("WISP_BUILD", ROOT / "build"))
CUDA = os.environ.get("WISP_CUDA")  # the folder of nvcc, if the build found one
SIMULATOR = BUILD / "tests/cudasim/modules"
OPENCL = (BUILD / "lib/wisp/opencl-f32.so").exists()
CACHE = BUILD / "tests/cache"  # of compiled kernels, which all the tests share
os.environ["POCL_WORK_GROUP_SPECIALIZATION"] = "0"  # or PoCL compiles each of them twice
SANITIZED = os.environ.get("WISP_SANITIZE") == "ON"
FULL = os.environ.get("WISP_FULL") == "1" and not SANITIZED  # the slow checks too


def area_of(test):
    return test.relative_to(ROOT / "tests").parts[0]


def pytest_collection_modifyitems(items):
    """The sanitizers slow the numerics tenfold, so of each such test they run only the first and
    the last case on the CPU. The self-test takes the same code through the simulator."""
    cases = {}
    for item in items if SANITIZED else []:
        if area_of(item.path) in ("physics", "solvers") and item.path.parent.name != "mesh":
            cases.setdefault(item.function, []).append(item)
    for group in cases.values():
        on_cpu = [item for item in group if "cudasim" not in item.name]
        for item in set(group) - {on_cpu[0], on_cpu[-1]}:
            item.add_marker(pytest.mark.skip(reason="the sanitizers run a sample of the cases"))


def is_flow_in_f64(words):
    return "run" in words and "--precision=f64" in words


class Wisp:
    """The program, run in a folder of the test's own and with no display."""

    def __init__(self, folder):
        self.folder = folder
        self.program = BUILD / "bin/wisp"
        self.flags = []
        self.env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k}
        self.env["XDG_CACHE_HOME"] = str(CACHE)
        self.env["OCL_ICD_VENDORS"] = str(ROOT / "tests/engine/opencl")  # holds no platform

    def start(self, *words, **options):
        if "--engine=opencl" in self.flags and is_flow_in_f64(words) and not FULL:
            pytest.skip("PoCL would compile the flow's kernels again; --full runs them in f64")
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [self.program, *self.flags, *map(str, words)]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.env, text=True, errors="replace", **options
        )

    def __call__(self, *words, status=0, **options):
        process = self.start(*words, **options)
        out, err = process.communicate(timeout=900 if "--engine=opencl" in words else 280)
        assert process.returncode == status, err
        return subprocess.CompletedProcess(words, status, out, err)

    def json(self, *words, status=0):
        return json.loads(self(*words, "--json", status=status).stdout)

    def refusal(self, *words, status=2):
        """The one line that the program says, having printed no result and left no file."""
        before = sorted(self.folder.iterdir())
        result = self(*words, status=status)
        assert result.stdout == ""
        assert sorted(self.folder.iterdir()) == before
        (line,) = result.stderr.splitlines()
        return line

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name


@pytest.fixture
def wisp(tmp_path, request):
    program = Wisp(tmp_path)
    draws = area_of(request.path) == "render" or "the_demo" in request.node.name
    if draws:  # Mesa keeps memory to the end
        program.env["ASAN_OPTIONS"] = "detect_leaks=0"
    return program


@pytest.fixture
def simulator(wisp):
    """Makes --engine=cudasim known to the program."""
    wisp.env["WISP_ENGINE_PATH"] = str(SIMULATOR)


@pytest.fixture
def opencl(wisp):
    """Makes PoCL, and no other OpenCL platform, known to the program."""
    wisp.env |= {"OCL_ICD_VENDORS": "pocl.icd"}
    wisp.env["POCL_CACHE_DIR"] = str(CACHE / "pocl/kcache")


@pytest.fixture(params=["cpu", *["cudasim"] * bool(CUDA), *["opencl"] * OPENCL])
def on_each_engine(request, wisp, simulator):
    if request.param == "opencl":
        request.getfixturevalue("opencl")
    wisp.flags = [f"--engine={request.param}"]
    return wisp

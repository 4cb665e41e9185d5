"""The GPU is optional at every level, and the command says which level is missing.

The simulator's module, copied under the real one's name beside a stand-in for the driver, takes the
command down the paths that a machine with a card would.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest
from conftest import BUILD, CUDA, ROOT, SANITIZED, SIMULATOR

needs_cuda = pytest.mark.skipif(not CUDA, reason="there is no CUDA toolkit")
needs_module = pytest.mark.skipif(not CUDA or SANITIZED, reason="the real module was not built")
PLUME = ["run", "plume", "--resolution=8", "--frames=1"]


def compile_library(path, *flags):
    subprocess.run(["cc", "-shared", "-o", path, "-x", "c", "/dev/null", *flags], check=True)


@pytest.fixture
def folder(wisp):
    """Searched first for modules and for the driver."""
    path = wisp.folder / "system"
    path.mkdir()
    wisp.env |= {"WISP_ENGINE_PATH": str(path), "LD_LIBRARY_PATH": str(path)}
    return path


@pytest.fixture
def card(wisp, folder):
    compile_library(folder / "libcuda.so.1")
    shutil.copy(SIMULATOR / "cudasim-f32.so", folder / "cuda-f32.so")
    return wisp


def assert_unavailable(wisp, reason):
    line = wisp.refusal(*PLUME, "--engine=gpu", "-o", "out.h5", status=3)
    assert reason in line
    assert line.endswith("--engine=cpu works here")
    assert "engine cpu" in (said := wisp(*PLUME).stderr)
    assert "no GPU works here" in said
    listed = {entry["engine"]: entry for entry in wisp.json("engines")["engines"]}
    assert reason in listed["cuda"]["reason"]
    assert listed["cpu"]["available"]


def test_no_driver(wisp, folder):
    (folder / "libcuda.so.1").write_text("")
    assert_unavailable(wisp, "no NVIDIA driver was found (libcuda.so.1)")


@needs_module
def test_the_real_module_loads_and_knows_the_stub_from_a_driver(wisp, folder):
    stubs = list(Path(CUDA).parent.glob("lib*/stubs/libcuda.so"))
    if not stubs:
        pytest.skip("this toolkit has no stub of the driver")
    shutil.copy(stubs[0], folder / "libcuda.so.1")
    assert_unavailable(wisp, "the toolkit's stub")


def test_a_missing_library(wisp, folder):
    compile_library(folder / "libcuda.so.1")
    compile_library(folder / "gone.so", "-Wl,-soname,libcublas.so.99")
    compile_library(folder / "cuda-f32.so", "-Wl,--no-as-needed", f"-L{folder}", "-l:gone.so")
    assert_unavailable(wisp, "libcublas.so.99")


@needs_cuda
@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ({"CUDASIM_FAIL": "cudaGetDeviceCount:100"}, "sees no device"),
        ({"CUDASIM_DRIVER": "11080"}, "too old: it runs CUDA 11.8, and wisp needs CUDA 1"),
        ({"CUDASIM_FAIL": "cudaFuncGetAttributes:209"}, "-DCMAKE_CUDA_ARCHITECTURES=90"),
        ({"CUDASIM_FAIL": "cudaSetDevice:46"}, "cudaSetDevice"),
    ],
)
def test_a_driver_that_cannot_serve(card, setting, reason):
    card.env |= setting
    assert_unavailable(card, reason)


@needs_cuda
def test_a_card_is_taken_and_can_be_chosen(card):
    assert card.json(*PLUME)["engine"] == "cuda"
    assert "card 1" in card.json(*PLUME, "--engine=gpu", "--device=1")["device"]
    assert "there is no device 2" in card.refusal(*PLUME, "--engine=gpu", "--device=2", status=3)


@needs_cuda
def test_too_little_memory(card):
    card.env["CUDASIM_MEGABYTES"] = "8"
    assert "the most that fits" in card.refusal(*PLUME, "--engine=gpu", "--resolution=128")
    assert "out of memory" in card.refusal("power", "--random=2000", "--engine=gpu")
    card.env["CUDASIM_MEGABYTES"] = "0"
    assert "out of memory" in card.refusal(*PLUME, "--engine=gpu")


@needs_cuda
def test_unified_memory_runs_what_the_card_cannot_hold(card):
    words = [*PLUME, "--engine=gpu", "--resolution=48", "--overwrite", "-o"]
    card(*words, "device.h5")
    card.env["CUDASIM_MEGABYTES"] = "2"
    assert "the most that fits" in card.refusal(*words, "none.h5", "--memory=device")
    assert card.json(*words, "unified.h5", "--memory=unified")["peak_memory_bytes"] > 2 << 20
    with h5py.File(card.folder / "device.h5") as a, h5py.File(card.folder / "unified.h5") as b:
        assert a["VTKHDF/CellData/density"][-1].max() > 0
        assert (a["VTKHDF/CellData/density"][:] == b["VTKHDF/CellData/density"][:]).all()
    card.env["CUDASIM_PAGING"] = "0"
    assert "WSL" in card.refusal(*words, "none.h5", "--memory=unified", status=3)


def test_other_engines_refuse_unified_memory(wisp):
    said = wisp.refusal(*PLUME, "--engine=cpu", "--memory=unified", status=3)
    assert "--memory=unified, on engine cpu" in said


@needs_cuda
def test_a_fault_ends_the_run_and_fails_the_selftest(card):
    card.env["CUDASIM_FAIL"] = "cudaGraphLaunch:700"
    assert "cudaGraphLaunch" in card.json(*PLUME, status=1)["error"]
    checks = card.json("selftest", "--precision=f32", status=1)["checks"]
    failed = [check for check in checks if not check["passed"]]
    assert 0 < len(failed) < len(checks)
    assert all("cudaGraphLaunch" in check["failure"] for check in failed)


@needs_cuda
def test_the_simulator_never_answers_as_a_gpu(wisp, folder):
    assert "cudasim" not in wisp("engines").stdout
    (folder / "libcuda.so.1").write_text("")
    wisp.env["WISP_ENGINE_PATH"] = str(SIMULATOR)
    assert wisp.json(*PLUME, "--engine=cudasim")["engine"] == "cudasim"
    assert_unavailable(wisp, "no NVIDIA driver")


def test_the_program_links_no_cuda_library():
    linked = subprocess.check_output(["ldd", BUILD / "bin/wisp"], text=True)
    assert "libwisp" in linked
    assert not any(f"libcu{name}" in linked for name in ("da", "blas", "solver", "sparse", "fft"))


@needs_module
@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_the_module_links_none_either_and_finds_all_their_functions(wisp, precision):
    module = BUILD / f"lib/wisp/cuda-{precision}.so"
    assert "libcu" not in subprocess.check_output(["ldd", module], text=True)
    names = re.findall(
        rb"(?<![\w ])((?:cublas|cusolver|cusparse|cufft|nvrtc)[A-Z]\w+)(?=\0)", module.read_bytes()
    )
    assert {b"cublasCreate_v2", b"cusolverDnXgetrf", b"cusparseSpMV", b"cufftCreate"} < set(names)
    assert b"nvrtcCompileProgram" in names
    wisp.program = BUILD / "tests/find_functions"
    assert wisp(*(name.decode() for name in names)).stdout == "\n"


@needs_module
def test_a_library_that_does_not_load_is_named_by_the_call_that_needs_it(wisp, folder):
    for major in range(11, 15):
        (folder / f"libcufft.so.{major}").write_text("")
    wisp.program = BUILD / "tests/find_functions"
    said = wisp("cusparseCreate", "cufftCreate", status=3).stdout
    assert said.startswith("cufftCreate: it needs cuFFT")
    assert "libcufft.so" in said


@needs_module
def test_a_build_whose_nvcc_fails_shows_its_words(tmp_path):
    compiler = tmp_path / "c++"
    compiler.write_text("#!/bin/sh\necho 'this compiler is too new' >&2\nexit 1\n")
    compiler.chmod(0o755)
    command = ["cmake", "-S", ROOT, "-B", tmp_path / "build", "-DWISP_CUDA=ON"]
    env = {**os.environ, "CUDAHOSTCXX": str(compiler)}
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.returncode != 0
    assert "this compiler is too new" in result.stderr


@pytest.mark.skipif(SANITIZED, reason="the same as in the plain build")
def test_a_build_with_no_toolkit_says_so(tmp_path):
    command = ["cmake", "-S", ROOT, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"]
    assert "Skipping the CUDA engine: no CUDA toolkit" in subprocess.check_output(
        command, text=True
    )
    assert subprocess.run([*command, "-DWISP_CUDA=ON"], capture_output=True).returncode != 0

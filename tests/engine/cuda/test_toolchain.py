"""What nvcc makes of the kernels, and the archive that carries them to a GPU."""

import os
import re
import shutil
import subprocess
import tarfile

import pytest
from conftest import BUILD, CUDA, FULL, ROOT, SANITIZED, SIMULATOR

pytestmark = pytest.mark.skipif(not CUDA or SANITIZED, reason="the real module was not built")


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """The f32 kernels for an H100: what ptxas says of them, and their PTX."""
    if not FULL:
        pytest.skip("it compiles every kernel once more; for --full")
    folder = tmp_path_factory.mktemp("nvcc")
    defines = {
        "WISP_REAL_BITS": 32,
        "WISP_DIALECT": '"engine/cuda/dialect.h"',
        "WISP_KERNEL_FORMS": '"engine/cuda/forms.h"',
        "WISP_CUDA_DEVICE": '"engine/cuda/device.cuh"',
    }
    command = [f"{CUDA}/nvcc", "-cubin", "-keep", "-arch=sm_90", "-Xptxas=-v", f"-I{ROOT}"]
    command += [f"-D{name}={value}" for name, value in defines.items()]
    command += [BUILD / "engine/cuda/generated/wisp_cuda_f32_kernels.cu"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return done.stderr, (folder / "wisp_cuda_f32_kernels.ptx").read_text()


def test_no_f32_kernel_divides_doubles_at_each_point(compiled):
    bodies = dict(re.findall(r"\.entry (\w+)(.*?)\n}", compiled[1], re.DOTALL))
    assert any("div.rn.f32" in body for name, body in bodies.items() if "cg_update" in name)
    slow = [name for name, body in bodies.items() if re.search(r"(div|rcp|sqrt)\S*\.f64", body)]
    assert [name for name in slow if "vector_root" not in name] == []  # which runs on one point
    assert len(slow) == 1


def test_no_f32_kernel_spills_or_uses_a_stack_on_an_h100(compiled):
    report = compiled[0]
    kernels = re.findall(
        r"Function properties for (\S+)\s+(\d+) bytes stack.*?(\d+) bytes spill", report
    )
    assert any("advect_correct" in name for name, _, _ in kernels)
    assert [name for name, _, spilled in kernels if spilled != "0"] == []
    # CUDA's own sine keeps 32 bytes there, to reduce very large angles.
    takes_sines = re.compile(
        r"own_functions|wave_(start|add_ring|evolve|constrain|update_velocity|gauge)"
        r"|formula_apply_common_kernelILi[45]E"
    )
    assert [k for k in kernels if int(k[1]) > (32 if takes_sines.search(k[0]) else 0)] == []


@pytest.mark.skipif(
    not FULL or not shutil.which("micromamba"), reason="for --full, with micromamba"
)
def test_the_engine_builds_and_links_with_cuda_12_4_for_a_gtx_1080(tmp_path):
    toolkit, build = BUILD / "cuda-12.4", tmp_path / "build"
    packages = ["cuda-version=12.4", "cuda-nvcc-impl", "cuda-cudart-static", "cuda-cccl"]
    packages += [f"libcu{name}-dev" for name in ("blas", "solver", "sparse", "fft")]
    packages += ["cuda-nvrtc-dev"]
    if not toolkit.exists():
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", toolkit, "-c", "conda-forge", *packages],
            check=True,
        )
    flags = ["-DWISP_CUDA=ON", "-DCMAKE_CUDA_ARCHITECTURES=61", "-DWISP_PRECISION=f32"]
    flags += [f"-DCUDAToolkit_ROOT={toolkit}", "-DWISP_VIEW=OFF", "-DWISP_OPENCL=OFF"]
    env = {k: v for k, v in os.environ.items() if not k.startswith("CUDA")}
    subprocess.run(["cmake", "-S", ROOT, "-B", build, *flags], env=env, check=True)
    subprocess.run(["cmake", "--build", build, "--target", "module_cuda_f32"], check=True)
    module = (build / "lib/wisp/cuda-f32.so").read_bytes()
    assert b"libcublas.so.12" in module
    assert b".target sm_61" in module


@pytest.mark.parametrize("libc", ["glibc 0", "glibc 99"], ids=["host's libc", "bundled libc"])
def test_the_bundle_runs_from_another_folder(wisp, archive, libc):
    with tarfile.open(archive) as tar:
        assert not any(
            re.search(r"libcu(da|blas|solver|sparse|fft)|sim", n) for n in tar.getnames()
        )
        tar.extractall(wisp.folder / "else where")
    bundle = wisp.folder / "else where/wisp-gpu"
    (bundle / "libc/version").write_text(libc + "\n")
    wisp.program = bundle / "run"
    wisp.env["LD_DEBUG"] = "files"
    said = wisp("wisp", "power", "--random=50", "--engine=cpu").stderr
    assert f"calling init: {bundle}/lib/libopenblas" in said
    assert (f"calling init: {bundle}/libc/libc.so" in said) == (libc == "glibc 99")


def test_its_script_reports_each_stage(wisp, archive):
    subprocess.run(["tar", "-xf", archive], cwd=wisp.folder, check=True)
    wisp.program = wisp.folder / "wisp-gpu/run"
    sanitizer = wisp.folder / wisp.write("compute-sanitizer", "#!/bin/sh\nexit 7\n")
    sanitizer.chmod(0o755)
    wisp.env |= {"PATH": f"{wisp.folder}:{wisp.env['PATH']}", "CUDASIM_MEGABYTES": "40"}
    wisp.env["WISP_ENGINE_PATH"] = str(SIMULATOR)
    said = wisp("--engine=cudasim", "--precision=f32", status=1).stdout
    report = said.split("paste everything from here on")[1]
    for part in "simulated card 0", "on a driver for", "kernel: sampling", "ms a step":
        assert part in report
    assert report.splitlines()[-3:] == [
        "passed  self-test",
        "FAILED  compute-sanitizer (exit status 7)",
        "passed  benchmark",
    ]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "bundle.tar.gz"
    subprocess.run([ROOT / "scripts/gpu-bundle", path, BUILD], check=True)
    assert path.stat().st_size < 50e6
    return path

"""What nvcc makes of the kernels, and the archive that carries them to a GPU."""

import re
import subprocess
import tarfile

import pytest
from conftest import BUILD, CUDA, ROOT, SANITIZED, SIMULATOR

pytestmark = pytest.mark.skipif(not CUDA or SANITIZED, reason="the real module was not built")


def test_no_f32_kernel_spills_or_uses_a_stack_on_an_h100(tmp_path):
    defines = {
        "WISP_REAL_BITS": 32,
        "WISP_DIALECT": '"engine/cuda/dialect.h"',
        "WISP_KERNEL_FORMS": '"engine/cuda/forms.h"',
        "WISP_CUDA_DEVICE": '"engine/cuda/device.cuh"',
    }
    command = [f"{CUDA}/nvcc", "-cubin", "-arch=sm_90", "-Xptxas=-v", f"-I{ROOT}"]
    command += [f"-D{name}={value}" for name, value in defines.items()]
    command += [BUILD / "engine/cuda/generated/wisp_cuda_f32_kernels.cu"]
    report = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stderr
    kernels = re.findall(
        r"Function properties for (\S+)\s+(\d+) bytes stack.*?(\d+) bytes spill", report
    )
    assert any("advect_correct" in name for name, _, _ in kernels)
    assert [name for name, _, spilled in kernels if spilled != "0"] == []
    # CUDA's own sine keeps 32 bytes there, to reduce very large angles.
    takes_sines = re.compile(
        r"own_functions|wave_(start|add_ring|evolve|constrain|update_velocity|gauge)"
    )
    assert [k for k in kernels if int(k[1]) > (32 if takes_sines.search(k[0]) else 0)] == []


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
    assert wisp("--engine=cudasim", "--precision=f32", status=1).stdout.splitlines()[-3:] == [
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

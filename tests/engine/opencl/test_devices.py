"""Listing and choosing OpenCL devices, and their failures. disguise.c passes PoCL for others."""

import resource
import shlex
import subprocess

import h5py
import pytest
from conftest import BUILD, FULL, OPENCL

pytestmark = [
    pytest.mark.skipif(not OPENCL, reason="this build has no OpenCL engine"),
    pytest.mark.usefixtures("opencl"),
]

PLUME = ["run", "plume", "--resolution=12", "--frames=2"]


def disguise(wisp, words=""):
    wisp.env |= {"LD_PRELOAD": str(BUILD / "tests/libdisguise.so"), "DISGUISE": words}


def listed(wisp, *flags):
    return [e for e in wisp.json("engines", *flags)["engines"] if "opencl" in e["engine"]]


def test_each_device_is_listed_and_can_be_picked(wisp):
    wisp.env["POCL_DEVICES"] = "pthread basic"
    devices = listed(wisp)
    assert [(e["engine"], e["index"], e["gpu"]) for e in devices] == [
        ("opencl", 0, False),
        ("opencl", 1, False),
    ]
    assert devices[0]["device"] != devices[1]["device"]
    assert "LAPACKE on the host" in devices[0]["libraries"]
    for e in devices:
        picked = wisp.json("check", "plume", "--engine=opencl", f"--device={e['index']}")
        assert (picked["engine"], picked["device"]) == ("opencl", e["device"])
    assert "the last is device 1" in wisp.refusal(*PLUME, "--engine=opencl", "--device=2", status=3)


def test_a_processor_is_never_called_a_gpu(wisp):
    assert wisp.json(*PLUME)["engine"] == "cpu"
    assert "is not a GPU" in wisp.refusal(*PLUME, "--engine=gpu", status=3)


@pytest.mark.parametrize("choice", ["auto", "gpu"])
def test_a_gpu_is_taken(wisp, choice):
    disguise(wisp, "gpu")
    assert wisp.json(*PLUME, f"--engine={choice}")["engine"] == "opencl"


@pytest.mark.parametrize(
    ("words", "precision", "reason"),
    [
        ("gpu no-svm", "f32", "has no shared virtual memory"),
        ("gpu no-f64", "f64", "has no f64"),
    ],
)
def test_a_device_that_lacks_something_is_listed_with_that(wisp, words, precision, reason):
    disguise(wisp, words)
    flag = f"--precision={precision}"
    (device,) = listed(wisp, flag)
    assert not device["available"]
    assert reason in device["reason"]
    assert "Portable Computing Language" in device["reason"]
    for choice in "opencl", "gpu":
        assert reason in wisp.refusal(*PLUME, flag, f"--engine={choice}", status=3)
    assert wisp.json(*PLUME, flag)["engine"] == "cpu"


@pytest.mark.parametrize(("best", "other"), [("basic", "pthread"), ("pthread", "basic")])
def test_the_best_usable_gpu_is_taken(wisp, best, other):
    disguise(wisp, "gpu")
    wisp.env |= {"POCL_DEVICES": "pthread basic", "DISCRETE": best, "NO_F64": best}
    assert best in wisp.json("check", "plume")["device"]
    assert other in wisp.json("check", "plume", "--precision=f64")["device"]


def test_particles_are_deposited_with_no_64_bit_atomics(wisp):
    disguise(wisp, "gpu no-atomics")
    words = ["run", "jet", "--resolution=16", "--frames=1", "--set=particles.count=5000"]
    totals = []
    for engine in "gpu", "cpu":
        wisp(*words, f"--engine={engine}", "-o", f"{engine}.h5")
        with h5py.File(wisp.folder / f"{engine}.h5") as frames:
            totals.append(frames["diagnostics/smoke"][-1])
    assert totals[0] == pytest.approx(totals[1], rel=1e-5)
    assert totals[0] > 0


def test_f32_needs_no_f64(wisp):
    assert "sums in f32" not in listed(wisp)[0]["libraries"]
    disguise(wisp, "no-f64")
    (device,) = listed(wisp)
    assert "sums in f32" in device["libraries"]
    result = wisp.json("power", "--random=200", "--engine=opencl")
    assert result["engine"] == "opencl"
    wanted = wisp.json("power", "--random=200", "--engine=cpu", "--precision=f64")
    assert result["eigenvalues"][0][0] == pytest.approx(wanted["eigenvalues"][0][0], rel=1e-5)


@pytest.mark.skipif(not FULL, reason="it compiles every kernel a third time")
def test_the_selftest_passes_with_no_f64(wisp):
    disguise(wisp, "no-f64")
    assert wisp.json("selftest", "--engine=opencl", "--precision=f32")["passed"]


def test_with_no_platform_all_else_works(wisp):
    wisp.env["OCL_ICD_VENDORS"] = str(wisp.folder)
    assert listed(wisp)[0]["reason"] == "no OpenCL platform is installed"
    assert "--engine=cpu works here" in wisp.refusal(*PLUME, "--engine=opencl", status=3)
    assert wisp.json(*PLUME)["engine"] == "cpu"


def test_with_no_library_all_else_works(wisp):
    wisp.write("libOpenCL.so.1", "this hides the real one")
    wisp.env["LD_LIBRARY_PATH"] = str(wisp.folder)
    assert listed(wisp)[0]["reason"] == "no OpenCL library was found (libOpenCL.so.1)"
    assert wisp.json(*PLUME)["engine"] == "cpu"


@pytest.mark.parametrize("mib", [400, 500, 600, 800, 1200, 1600, 2400])
def test_under_a_limit_on_addresses_no_driver_aborts(wisp, mib):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mib << 20, mib << 20))

    assert "cpu" in wisp(*PLUME, "--threads=1", "--json", preexec_fn=limit).stdout
    if mib < 1024:
        said = wisp(*PLUME, "--engine=opencl", status=3, preexec_fn=limit).stderr
        assert "`ulimit -v` leaves" in said


def test_with_no_sys_no_driver_aborts(wisp):
    hide = "unshare", "-rm", "sh", "-c", 'mount -t tmpfs none /sys && exec "$@"', "sh"
    if subprocess.run([*hide, "true"], capture_output=True).returncode != 0:
        pytest.skip("this machine allows no mount namespace")
    words = shlex.join([*hide, str(wisp.program)])
    wisp.program = wisp.folder / "hidden"
    wisp.program.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
    wisp.program.chmod(0o755)
    wisp.env.pop("HWLOC_SYNTHETIC", None)
    assert wisp.json(*PLUME)["engine"] == "cpu"
    assert "mount /sys" in wisp.refusal(*PLUME, "--engine=opencl", status=3)
    wisp.env["HWLOC_SYNTHETIC"] = "numa:1(memory=4GB) pu:2"
    assert listed(wisp)[0]["available"]


def test_what_does_not_fit_the_device_is_refused(wisp):
    disguise(wisp, "small")
    assert "the most that fits" in wisp.refusal(
        *PLUME, "--resolution=200", "--engine=opencl", "--quiet"
    )
    assert "16 MiB" in wisp.refusal("power", "--random=2500", "--engine=opencl", "--quiet")


def test_kernels_are_told_of_all_the_memory_and_it_is_freed(wisp):
    disguise(wisp, "strict")
    assert wisp(*PLUME, "--engine=opencl", "--quiet", "-o", "out.h5").stderr == ""


@pytest.mark.parametrize("time", [2, 7, 19])
@pytest.mark.parametrize(
    ("call", "status", "cause"),
    [
        ("clSVMAlloc", 2, "out of memory"),
        ("clEnqueueNDRangeKernel", 1, "OpenCL status -5"),
        ("clEnqueueSVMMemcpy", 1, "clEnqueueSVMMemcpy"),
    ],
)
def test_a_failure_is_reported_and_leaks_nothing(wisp, call, status, cause, time):
    disguise(wisp)
    wisp.env["FAIL_CALL"] = f"{call} {time}"
    assert cause in wisp.refusal(*PLUME, "--frames=9", "--engine=opencl", "--quiet", status=status)


def test_a_kernel_that_does_not_compile_is_named_with_the_log(wisp):
    disguise(wisp, "new-driver")
    wisp.env["FAIL_CALL"] = "clCreateProgramWithSource 1"
    said = wisp("power", "--random=9", "--engine=opencl", status=1).stderr
    assert "vector_random: it does not compile" in said
    assert "unknown type name 'no'" in said

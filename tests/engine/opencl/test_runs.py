"""Both models on PoCL, through the program. The C tests and the examples cover the rest."""

import signal

import h5py
import numpy as np
import pytest
from conftest import OPENCL, ROOT

pytestmark = [
    pytest.mark.skipif(not OPENCL, reason="this build has no OpenCL engine"),
    pytest.mark.usefixtures("opencl"),
]

PLUME = [ROOT / "bench/benchmark-plume.yaml", "--resolution=32", "--fields=density,velocity"]


def last(wisp, name, field):
    with h5py.File(wisp.folder / name) as file:
        return file["VTKHDF/CellData"][field][-1]


@pytest.mark.parametrize(
    ("precision", "tight", "error"), [("f32", 1e-6, 1e-4), ("f64", 1e-13, 1e-10)]
)
def test_ten_steps_of_the_plume_agree_with_the_cpu(wisp, precision, tight, error):
    flags = ["--frames=10", f"--precision={precision}", f"--set=solver.tolerance={tight}"]
    for engine in "cpu", "opencl":
        result = wisp.json("run", *PLUME, *flags, f"--engine={engine}", "-o", engine + ".h5")
        assert (result["engine"], result["steps"]) == (engine, 10)
        assert result["phases_ms"]["project"] > 0
    for field in "density", "velocity":
        wanted = last(wisp, "cpu.h5", field)
        assert wanted.max() > 0.01
        assert abs(last(wisp, "opencl.h5", field) - wanted).max() <= error * wanted.max()


@pytest.mark.parametrize("scene", [PLUME, ["jet", "--resolution=16", "--fields=velocity"]])
def test_an_interrupted_run_resumes_to_the_same_bits(wisp, scene):
    words = ["run", *scene, "--engine=opencl"]
    process = wisp.start(*words, "--frames=99999", "-o", "broken.h5")
    while not (wisp.folder / "broken.h5").exists():
        assert process.poll() is None
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=200)
    assert process.returncode == 130
    with h5py.File(wisp.folder / "broken.h5") as file:
        frames = f"--frames={file['VTKHDF/Steps'].attrs['NSteps'] + 4}"
    wisp(*words, frames, "-o", "broken.h5", "--resume")
    wisp.env["POCL_MAX_PTHREAD_COUNT"] = "3"
    wisp(*words, frames, "-o", "whole.h5")
    velocity = last(wisp, "whole.h5", "velocity")
    assert velocity.max() > 0
    np.testing.assert_array_equal(last(wisp, "broken.h5", "velocity"), velocity)

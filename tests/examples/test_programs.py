"""One program that holds several variants, and the frame file that it writes."""

import subprocess

import h5py
import numpy as np
import pytest
from conftest import BUILD, CUDA, OPENCL, SANITIZED


@pytest.fixture
def waves(wisp, opencl):
    wisp.program = BUILD / "examples/waves"
    return wisp


def ripples():
    """A plain loop."""
    y, x = np.mgrid[:96, :96] - 32
    now = before = np.exp(-(x * x + y * y) / 18)
    for step in range(241):
        if step % 4 == 0:
            yield now
        laplacian = sum(np.roll(now, by, axis) for by in (1, -1) for axis in (0, 1)) - 4 * now
        now, before = 2 * now - before + laplacian / 4, now


@pytest.mark.parametrize("engine", ["auto", "cpu", *["cudasim"] * bool(CUDA), *["opencl"] * OPENCL])
def test_each_engine_writes_the_same_ripples(waves, engine):
    waves("--precision", "f32", f"--engine={engine}")
    with h5py.File(waves.folder / "waves.h5") as frames:
        assert frames["VTKHDF/Steps/Values"][:] == pytest.approx(np.arange(61) / 30)
        found = frames["VTKHDF/CellData/density"][:, 0]
    np.testing.assert_allclose(found, list(ripples()), rtol=0, atol=2e-5)


@pytest.mark.skipif(SANITIZED, reason="the renderer has its own tests")
def test_the_file_is_played_and_never_overwritten(waves):
    waves("--engine=cpu")
    if (BUILD / "lib/wisp/picture.so").exists():
        command = [BUILD / "bin/wisp", "render", "waves.h5", "--size=64x48", "-o", "last.png"]
        said = subprocess.run(command, cwd=waves.folder, capture_output=True, text=True)
        assert (said.returncode, said.stderr) == (0, "")
    assert "waves.h5" in waves.refusal("--engine=cpu")


def test_a_variant_that_it_lacks_or_cannot_run_is_named(waves):
    assert "this program has only cpu in f32" in waves.refusal("--precision=f64", status=3)
    assert "--engine=metal" in waves.refusal("--engine=metal", status=3)
    assert "--engine needs a value" in waves.refusal("--engine")
    if CUDA and not SANITIZED:
        assert "cuda: no NVIDIA driver" in waves.refusal("--engine=cuda", status=3)

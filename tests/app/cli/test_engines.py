"""The commands that try an engine, on each engine that runs without a GPU."""

import h5py
import numpy as np
import pytest
from conftest import CUDA, FULL, ROOT


def test_the_selftest_passes_in_both_precisions(on_each_engine):
    """PoCL takes minutes to compile every kernel again, so only --full runs it in f64."""
    is_short = "--engine=opencl" in on_each_engine.flags and not FULL
    wanted = {"f32"} if is_short else {"f32", "f64"}
    result = on_each_engine.json("selftest", *["--precision=f32"] * is_short)
    assert result["passed"]
    assert {check["precision"] for check in result["checks"]} == wanted
    assert all(check["worst"] <= check["bound"] for check in result["checks"])
    compared = {check["precision"] for check in result["checks"] if "cpu f64" in check["name"]}
    assert compared == ({"f32"} if result["engine"] == "cpu" else wanted)


def splitmix_matrix(n, seed):
    z = np.uint64(seed) + np.arange(1, n * n + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        z = (z ^ z >> np.uint64(shift)) * np.uint64(factor)
    return (z / 2.0**64).reshape(n, n)


@pytest.mark.parametrize(("precision", "error"), [("f32", 1e-6), ("f64", 1e-13)])
def test_power_iteration_on_a_random_matrix(on_each_engine, precision, error):
    flags = ["--iterations=100", "--seed=5", f"--precision={precision}"]
    result = on_each_engine.json("power", "--random=200", *flags)
    wanted = max(np.linalg.eigvals(splitmix_matrix(200, 5)).real)
    assert result["eigenvalues"] == [[pytest.approx(wanted, rel=error), 0]]
    assert wanted == pytest.approx(100, rel=0.01)
    assert (result["iterations"], result["converged"]) == (100, True)


@pytest.mark.parametrize("flags", [[], ["--count=2"], ["--shift=19"]])
def test_the_random_matrix_is_one_and_the_same(wisp, flags):
    result = wisp.json("power", "--random=40", "--precision=f64", "-o", "v.npy", *flags)
    v = np.load(wisp.folder / "v.npy").reshape(40, -1)[:, 0]
    np.testing.assert_allclose(splitmix_matrix(40, 0) @ v, result["eigenvalues"][0][0] * v)


@pytest.mark.skipif(not CUDA, reason="there is no CUDA toolkit")
def test_a_small_plume_is_the_same_on_the_simulated_gpu(wisp, simulator):
    scene = [ROOT / "bench/benchmark-plume.yaml", "--resolution=20", "--frames=20"]
    for engine in "cpu", "cudasim":
        wisp("run", *scene, "--precision=f64", f"--engine={engine}", "-o", engine + ".h5")
    cpu, gpu = (h5py.File(wisp.folder / name) for name in ("cpu.h5", "cudasim.h5"))
    assert gpu.attrs["engine"] != cpu.attrs["engine"]
    assert cpu["diagnostics/max_speed"][-1] > 0.1
    density = "VTKHDF/CellData/density"
    np.testing.assert_allclose(gpu[density], cpu[density], atol=1e-9)

"""Fixtures that open engines for the tests of arrays. Each new expression costs a compilation, so
the devices get f32 alone, and the long tests only with --full."""

import ctypes
import os

import numpy as np
import pytest
from conftest import CACHE, CUDA, FULL, OPENCL
from package import wisp

os.environ |= {"XDG_CACHE_HOME": str(CACHE), "POCL_CACHE_DIR": str(CACHE / "pocl/kcache")}

DEVICES = [*["cudasim"] * bool(CUDA), *["opencl"] * OPENCL]
EVERY = [("cpu", "f32"), ("cpu", "f64")]
EVERY += [(name, p) for name in DEVICES for p in (["f32", "f64"] if FULL else ["f32"])]
EVERY += [("cuda", "f32"), ("cuda", "f64")] * bool(CUDA)


def opened(name, precision="f32", **options):
    if name == "opencl":
        os.environ["OCL_ICD_VENDORS"] = "pocl.icd"
    try:
        return wisp.Engine(name, precision=precision, **options)
    except wisp.UnavailableError as error:
        if name != "cuda":
            raise
        pytest.skip(str(error))


def engine_fixture(variants):
    @pytest.fixture(scope="module", params=variants, ids="-".join)
    def fixture(request):
        with opened(*request.param) as engine:
            yield engine

    return fixture


every = engine_fixture(EVERY)
e = engine_fixture(EVERY if FULL else EVERY[:1])  # for what the engines share
needs_simulator = pytest.mark.skipif(not CUDA, reason="the simulator needs the CUDA toolkit")


def assert_close(x, expected, ulps=16, scale=None):
    """To that many roundings of each value, or of `scale`."""
    got, expected = x.numpy(), np.asarray(expected)
    assert got.shape == expected.shape
    assert got.dtype.kind == expected.dtype.kind.replace("u", "i")
    if got.dtype.kind in "bi":
        np.testing.assert_array_equal(got, expected)
        return
    assert got.dtype in (x.engine.real, x.engine.complex)
    tolerance = ulps * np.finfo(got.dtype).eps
    np.testing.assert_allclose(got, expected, tolerance, tolerance * (scale or 0))


COUNTED = "calls launches kernels uploads downloads waits allocations graphs alive"


class Counts(ctypes.Structure):
    _fields_ = [(name, ctypes.c_long) for name in COUNTED.split()]


def simulator_counts():
    """What the simulator in f32 has been asked so far."""
    module = ctypes.CDLL(os.environ["WISP_ENGINE_PATH"] + "/cudasim-f32.so")
    module.simulator_counts.restype = Counts
    return module.simulator_counts()


def spent(work):
    """The counts of doing the work a second time, when its kernels and its memory are there."""
    work()
    before = simulator_counts()
    work()
    after = simulator_counts()
    return {name: getattr(after, name) - getattr(before, name) for name, _ in Counts._fields_}

"""Memory is shared with other libraries, both ways, for as long as either side needs it."""

import ctypes
import gc
import subprocess
import weakref

import numpy as np
import pytest
from conftest import BUILD, FULL, OPENCL
from on_engines import assert_close, needs_simulator, opened, simulator_counts
from package import wisp

TORCH_PYTHON = BUILD / "python-torch/bin/python"


def writable(values):
    """Old NumPy marks all that it takes as read-only."""
    address = values.__array_interface__["data"][0]
    return np.frombuffer((ctypes.c_char * values.nbytes).from_address(address), values.dtype)


class Foreign:
    """Another library's array, which offers nothing but DLPack."""

    def __init__(self, values):
        self.values = values

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()


@pytest.fixture
def cpu():
    return opened("cpu")


@pytest.mark.parametrize("dtype", [np.int32, np.float32, np.complex64])
def test_views_go_both_ways_without_a_copy(cpu, dtype):
    data = np.arange(24).astype(dtype).reshape(4, 6)
    for x in (
        cpu.from_dlpack(data.T),
        cpu.asarray(data.T, copy=False),
        cpu.asarray(Foreign(data.T)),
    ):
        back = np.from_dlpack(x[1::2, ::-1])
        assert back.__array_interface__["data"][0] == data.T[1::2, ::-1].ctypes.data
        np.testing.assert_array_equal(back, data.T[1::2, ::-1])
    x[0, 1] = -1
    assert data[1, 0] == -1
    assert not np.shares_memory(np.from_dlpack(cpu.asarray(data)), data)


def test_booleans_are_shared(cpu):
    mask = cpu.asarray([True, False])
    cpu.from_dlpack(mask)[1] = True
    assert_close(mask, [True, True])


def test_a_write_by_another_library_never_changes_a_result(cpu):
    data, x = np.ones(3, np.float32), cpu.asarray(np.ones(3))
    borrowed = cpu.from_dlpack(data)
    before = 2 * x
    lent = np.from_dlpack(x)
    results = [before, 2 * x, 2 * x[::-1], borrowed + borrowed]
    writable(lent)[:] = data[:] = 5
    for result in results:
        assert_close(result, [2.0] * 3)
    assert_close(x + borrowed, [10.0] * 3)


def test_two_arrays_over_the_same_memory_may_overlap(cpu):
    data = np.arange(100, dtype=np.float32)
    cpu.from_dlpack(data[1:])[...] = cpu.from_dlpack(data[:-1])
    assert data.tolist() == [0, *range(99)]


def test_lent_memory_outlives_its_array_and_its_engine(cpu):
    lent = np.from_dlpack(cpu.arange(2.0**20)[1:])
    runtime = cpu._runtime
    cpu.close()
    gc.collect()
    assert lent[-1] == 2**20 - 1
    del lent
    assert not runtime.handle


def test_borrowed_memory_is_given_back(cpu):
    data = np.ones(3, np.float32)
    alive, x = weakref.ref(data), cpu.from_dlpack(data)[1:]
    x.__dlpack__()  # a capsule that nobody takes
    del data
    assert alive() is not None
    del x
    assert alive() is None


def test_what_cannot_be_shared_is_copied_or_refused(cpu):
    doubles = np.ones(3)
    assert_close(cpu.asarray(Foreign(doubles)), doubles)
    assert_close(cpu.from_dlpack(doubles), doubles)
    with pytest.raises(wisp.InputError, match="in f32 cannot share elements of f8"):
        cpu.from_dlpack(doubles, copy=False)
    repeated = wisp.broadcast_to(cpu.asarray([1.0]), 3)
    assert np.from_dlpack(repeated).strides == (4,)
    for refused in (
        lambda: repeated.__dlpack__(copy=False),
        cpu.empty(1, dtype=cpu.dual).__dlpack__,
        lambda: repeated.__dlpack__(dl_device=(2, 0)),
    ):
        with pytest.raises(BufferError):
            refused()


@needs_simulator
def test_cuda_memory_is_shared_once_its_work_is_done():
    """The simulator does its work only when the host waits, so each wait that is missing shows."""
    first, second = opened("cudasim", device=1), opened("cudasim", device=1)
    x = first.asarray([1.0, 2.0]) + 1
    assert x.__dlpack_device__() == (2, 1)
    before = simulator_counts()
    y = second.from_dlpack(x)
    y += 1
    after = simulator_counts()
    assert (after.uploads, after.downloads) == (before.uploads, before.downloads)
    assert_close(x, [3.0, 4.0])
    with pytest.raises(wisp.InputError, match=r"cannot use memory on \(2, 1\)"):
        opened("cpu").from_dlpack(Foreign(x))

    class OnHost:
        def __dlpack__(self, **options):
            return x.__dlpack__(**{**options, "dl_device": (1, 0)})

        def __dlpack_device__(self):
            return 1, 0

    assert np.from_dlpack(OnHost()).tolist() == [3, 4]


@pytest.mark.skipif(not OPENCL, reason="there is no OpenCL engine")
def test_opencl_copies():
    engine = opened("opencl")
    x = engine.from_dlpack(np.arange(3, dtype=np.float32))
    assert np.from_dlpack(x).tolist() == [0, 1, 2]
    with pytest.raises(BufferError, match="only as a copy"):
        x.__dlpack__(copy=False)


@pytest.mark.skipif(not (FULL and TORCH_PYTHON.exists()), reason="for --full, with micromamba")
def test_pytorch_shares_memory_both_ways():
    script = """if True:
        import numpy as np, torch, wisp
        e = wisp.Engine("cpu")
        for dtype in (torch.bool, torch.int32, torch.float32, torch.complex64):
            t = torch.zeros(3, 4, dtype=dtype).T[1:]
            x = e.asarray(t)
            back = torch.from_dlpack(x[:, 1:])
            assert (back.data_ptr(), back.dtype) == (t[:, 1:].data_ptr(), dtype)
            x[...] = True
            before = x + 0
            assert t.all()
            t.zero_()
            assert before.all() and not x.any()
        assert e.asarray(torch.ones(2, dtype=torch.float64)).dtype == e.real
        x = e.arange(5.0)
        lent = torch.from_dlpack(x)
        np.from_dlpack(x)[0] = 7  # writable, by version 1 of the protocol
        frozen = np.ones(2, "f")
        frozen.flags.writeable = False
        try:
            e.from_dlpack(frozen)[0] = 2
        except wisp.InputError:
            print("read-only")
        e.close()
        del x
        print(lent.sum().item())
    """
    result = subprocess.run([TORCH_PYTHON, "-c", script], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("read-only\n17.0\n", "")

"""What arrays promise: one kernel, no waits, no surprises from deferred work, and clear errors."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from on_engines import assert_close, e, every, needs_simulator, opened, simulator_counts, spent  # noqa: F401
from package import wisp


@needs_simulator
def test_an_expression_and_its_reduction_are_one_kernel_with_no_temporary():
    with opened("cudasim") as gpu:
        p, q = gpu.asarray(np.ones(600)), gpu.asarray(np.zeros(600))
        before = simulator_counts()
        total = (2 * p + wisp.sin(q) * p - q * q).sum()
        after = simulator_counts()
        assert (after.launches - before.launches, after.waits - before.waits) == (1, 0)
        assert after.allocations - before.allocations == 1  # the result
        assert float(total) == 1200

        def update():
            p[...] = p + q * p

        assert spent(update).items() >= {"launches": 1, "allocations": 0, "waits": 0}.items()


@needs_simulator
def test_an_iteration_never_waits_and_compiles_nothing_new():
    with opened("cudasim") as gpu:
        a = gpu.asarray(np.diag([3.0, 2, 1]))
        state = {"b": gpu.asarray(np.ones(3)), "total": gpu.asarray(np.zeros(3))}

        def iterate():
            for _ in range(40):
                ab = a @ state["b"]
                state["b"] = ab / wisp.norm(ab)
                state["total"] = state["total"] + state["b"]

        counts = spent(iterate)
        assert [counts[n] for n in ("waits", "downloads", "uploads", "allocations", "alive")] == [
            0
        ] * 5
        assert_close(state["b"], [1.0, 0, 0], scale=1)


@needs_simulator
def test_closing_frees_everything_even_while_arrays_live():
    opened("cudasim").close()
    before = simulator_counts().alive
    with opened("cudasim") as gpu:
        x = gpu.asarray([1.0, 2.0])
        kept = [x[1:], x + 1, wisp.fft.fft(x)]
    assert simulator_counts().alive == before
    del gpu, x, kept
    x = opened("cudasim").asarray([1.0])
    assert float(x) == 1
    del x
    assert simulator_counts().alive == before


def test_changing_an_operand_never_changes_a_result(e):
    def by_kernel(x):
        e.kernel("AT(x, at.i) = 0;", x=wisp.Array)(3, x=x)

    def by_dlpack(x):
        wisp.Engine.from_dlpack(e, x)[...] = 0

    changes = [lambda x: x.__setitem__(..., 0), lambda x: x[::-1].__imul__(0), by_kernel]
    for change in [*changes, *[by_dlpack] * (e.name != "opencl")]:
        x = e.asarray([1.0, 2, 3])
        y = 2 * x
        z, alias = y + x[0], x.astype(complex)
        change(x)
        y[1] = -1
        for got, expected in (
            (x, [0.0, 0, 0]),
            (y, [2.0, -1, 6]),
            (z, [3.0, 5, 7]),
            (alias, [1 + 0j, 2, 3]),
        ):
            assert_close(got, expected)


def test_an_expression_survives_being_stored_over_its_operand(e):
    x = e.asarray([1.0, 2, 3])
    y = 2 * x
    z = y + 1
    x[...] = y
    x[0] = 0
    y[2] = 7
    for got, expected in ((x, [0.0, 4, 6]), (y, [2.0, 4, 7]), (z, [3.0, 5, 7])):
        assert_close(got, expected)


def test_results_that_are_kept_do_not_keep_their_operands(e):
    kept = [e.asarray([float(n)]) + 1 for n in range(200)]
    assert len(e._runtime.deferred) <= 64
    assert [float(x) for x in kept] == list(range(1, 201))


def test_a_log_of_single_values_keeps_no_large_array():
    e = wisp.Engine("cpu")
    u, log = e.ones(2**20), []
    for _ in range(20):
        u = (2 * u).copy()
        log.append(abs(u[0]))
    assert sum(e._runtime._blocks.values()) < 3 * 4 * 2**20
    assert [float(x) for x in log] == [2.0**n for n in range(1, 21)]


def test_the_parts_of_a_complex_array_are_views(e):
    z = e.linspace(1 + 2j, 3 + 4j, 2)
    z.real[0] = 9
    z.imag[::-1] += e.arange(2)
    assert_close(z, [9 + 3j, 3 + 4j])


def test_the_habits_of_numpy(e):
    x = e.asarray([[1.0, 2], [3, 6]])
    assert [float(f(x)) for f in (np.sum, np.mean, np.max, np.var, np.argmax)] == [12, 3, 6, 3.5, 3]
    assert round(wisp.norm(x, ord="fro"), 2) == 7.07
    assert e.zeros(np.array([2, 3])).transpose(1, 0).shape == (3, 2)


def test_the_host_cannot_loop_over_an_array(e):
    x = e.asarray([1.0, 2])
    for loop in (list, sum, lambda x: 1 in x):
        with pytest.raises(TypeError, match=r"would wait for the engine at every element.*\.numpy"):
            loop(x)
    with pytest.raises(wisp.InputError, match="not one value"):
        bool(x > 1)
    assert (float(x[1]), f"{x[0]:.2f}", str(x)) == (2, "1.00", "[1. 2.]")


def test_engines_do_not_mix(e):
    x, y = e.asarray([1.0]), wisp.Engine("cpu", precision=e.precision).asarray([2.0])
    mixes = [
        lambda: x + y,
        lambda: x @ y,
        lambda: x.__setitem__(..., y),
        lambda: wisp.stack([x, y]),
    ]
    for mix in [*mixes, lambda: wisp.solve(x[None], y)]:
        with pytest.raises(wisp.InputError, match="different engines.*asarray"):
            mix()
    for mix in (
        lambda: x + np.ones(1),
        lambda: np.ones(1) * x,
        lambda: x == [1],
        lambda: np.ones(1) @ x,
    ):
        with pytest.raises(wisp.InputError, match="is on the host"):
            mix()
    assert_close(x + e.asarray(y), [3.0])
    assert x.device is e != y.device


MISTAKES = {
    "x + x[:, :2]": r"\(2, 3\) and \(2, 2\) do not broadcast",
    "x @ x": "no matrix product of the shapes",
    "x.sum(2)": "axis 2 is out of range",
    "x.sum((0, -2))": "an axis is repeated",
    "x.reshape(4, -1)": "cannot take the shape",
    "x[None, None, None]": "at most 4 axes",
    "e.empty((2**16, 2**16))": "from 0 to 2147483647 elements",
    "e.zeros(-1)": "from 0 to",
    "e.zeros(2, dtype=np.float16)": "not float16",
    "e.asarray(['a'])": "holds numbers or structs",
    "e.asarray([2**31])": "do not fit in 32-bit",
    "e.arange(3) + 2**31": "does not fit in a 32-bit",
    "e.arange(3).__iadd__(0.5)": "real values do not fit",
    "x.__setitem__(0, 1j)": "complex values do not fit",
    "(1j * x).astype(float)": "drop the imaginary part",
    "(1j * x).max()": "does not take complex",
    "x & x": "does not take real",
    "x[0].__iadd__(x)": "does not broadcast to",
    "wisp.broadcast_to(x, (2, 2, 3)).__iadd__(1)": "read-only",
    "x.imag.__iadd__(1)": "read-only",
    "wisp.norm(x, ord=2)": "no matrix norm of order 2",
    "wisp.concat(x)": "needs a list",
    "e.from_dlpack([1])": "does not offer DLPack",
    "wisp.power(abs, like=(3,), engine=e)": "like is an array",
    "wisp.sin(1.0)": "needs a wisp array",
    "e.zeros(2, dtype=e.dual) + 1": "not structs",
}


@pytest.mark.parametrize("text", MISTAKES)
def test_a_mistake_names_its_cause(e, text):
    with pytest.raises(wisp.InputError, match=MISTAKES[text]):
        eval(text, globals(), {"e": e, "x": e.empty((2, 3))})


@pytest.mark.parametrize("index", [2, (0, 0, 0), [0, 1], 0.5, True, (..., ...), "value"])
def test_a_bad_index_is_an_index_error(e, index):
    with pytest.raises(IndexError):
        e.empty((2, 3))[index]


@needs_simulator
def test_running_out_of_memory_does_not_harm_the_engine():
    with opened("cudasim") as gpu:
        x = gpu.asarray([1.0])
        with pytest.raises(wisp.InputError, match="out of memory: 16 GiB are needed"):
            gpu.empty(2**31 - 1, dtype=complex)
        assert float(x) == 1


def test_a_closed_engine_refuses_work(every):
    engine = opened(every.name, every.precision)
    x = engine.asarray([1.0, 2])
    view, deferred = x[1:], x + 1
    engine.close()
    engine.close()
    for use in (
        x.numpy,
        view.sum,
        deferred.numpy,
        lambda: x + 1,
        lambda: engine.zeros(1),
        x.__dlpack__,
    ):
        with pytest.raises(wisp.InputError, match="engine is closed"):
            use()
    assert "closed" in repr(deferred)


def test_an_engine_is_also_its_description(e):
    description = pickle.loads(pickle.dumps(e))
    assert type(description) is wisp.EngineInfo
    assert description == e


def test_threads_may_share_an_engine():
    engine = opened("cpu", threads=2)

    def work(n):
        x = engine.full(20_000, float(n))
        for _ in range(200):
            x += 1
        return float(x.mean())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [200 + n for n in range(8)]


def test_a_script_may_end_or_fork_with_everything_alive():
    script = """if True:
        import os, numpy as np, wisp
        e = wisp.Engine("cpu", threads=2)
        x = e.asarray([1.0, 2.0])
        deferred, shared, capsule = x + 1, np.from_dlpack(x), x.__dlpack__()
        borrowed = e.from_dlpack(np.ones(2, "f"))
        if os.fork() == 0:
            e.close()
        else:
            assert os.wait()[1] == 0
    """
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")

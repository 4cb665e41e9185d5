"""Arrays and kernels from Python, beside NumPy, numexpr and the same stencil in C.

Usage: python_arrays.py [BUILD], by a Python that has NumPy, cffi and numexpr, after building the
target bench_stencil. It prints the median and range of five rounds, in each of which the two sides
of a ratio run in turn.
"""

import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numexpr
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "build"
THREADS, ELEMENTS, ROUNDS = 2, 2**23, 5
SHAPE = (128, 256, 256)  # as in bench/arrays/stencil.c

os.environ["WISP_LIBRARY"] = str(BUILD / "lib/libwisp.so")
sys.path.insert(0, str(ROOT / "app/python"))
wisp: Any = importlib.import_module("wisp")

STENCIL = """NEAR(y, 0, 0, 0) = NEAR(x, -1, 0, 0) + NEAR(x, 1, 0, 0) + NEAR(x, 0, -1, 0)
    + NEAR(x, 0, 1, 0) + NEAR(x, 0, 0, -1) + NEAR(x, 0, 0, 1) - 6 * NEAR(x, 0, 0, 0);"""


def seconds(work: Callable[[], object], repeats: int = 15) -> float:
    """The median of single calls, after one that is not timed."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def report(name: str, measure: Callable[[], float]) -> None:
    values = [measure() for _ in range(ROUNDS)]
    print(f"| {name} | {statistics.median(values):.3g} ({min(values):.3g}–{max(values):.3g}) |")


def expression(precision: str) -> None:
    e = wisp.Engine("cpu", precision=precision, threads=THREADS)
    p, q = e.random(ELEMENTS), e.random(ELEMENTS)
    host = {"p": p.numpy(), "q": q.numpy()}

    def total(xp: Any, p: Any, q: Any) -> float:
        return float((2 * p + xp.sin(q) * p - q * q).sum())

    # numexpr's own sum runs on one thread, so it gets the better of that and NumPy's.
    peers: dict[str, list[Callable[[], float]]] = {
        "NumPy": [lambda: total(np, **host)],
        "numexpr": [
            lambda: float(numexpr.evaluate("2 * p + sin(q) * p - q * q", host).sum()),
            lambda: float(numexpr.evaluate("sum(2 * p + sin(q) * p - q * q)", host)),
        ],
    }
    for name, ways in peers.items():
        if not np.isclose(total(wisp, p, q), ways[0](), rtol=1e-5):
            sys.exit(f"wisp and {name} disagree")

        def ratio(ways: list[Callable[[], float]] = ways) -> float:
            return min(seconds(way, 5) for way in ways) / seconds(lambda: total(wisp, p, q))

        report(f"the expression in {precision}: {name} over wisp", ratio)


def stencil() -> None:
    e = wisp.Engine("cpu", threads=THREADS)
    x, y = e.random(SHAPE, seed=1), e.zeros(SHAPE)
    kernel = e.kernel(STENCIL, y=wisp.Array, x=wisp.Array)
    inside, below, above = slice(1, -1), slice(-2), slice(2, None)

    def by_kernel() -> None:
        kernel([range(1, n - 1) for n in SHAPE], y=y, x=x)

    def by_slices() -> None:
        y[inside, inside, inside] = (
            x[inside, inside, below] + x[inside, inside, above] + x[inside, below, inside]
            + x[inside, above, inside] + x[below, inside, inside] + x[above, inside, inside]
            - 6 * x[inside, inside, inside]
        )  # fmt: skip

    def over_c(work: Callable[[], None]) -> float:
        own = seconds(work, 41)
        theirs, norm = map(float, subprocess.check_output(BUILD / "bench/arrays/stencil").split())
        if not np.isclose(float(wisp.norm(y)), norm, rtol=1e-5):
            sys.exit("the stencils disagree")
        return own / theirs

    report("a 7-point stencil as a kernel, over C", lambda: over_c(by_kernel))
    report("the same as slices, over C", lambda: over_c(by_slices))


def overheads() -> None:
    e = wisp.Engine("cpu", threads=THREADS)
    x, y, a = e.ones(16), e.ones(16), e.ones((16, 16))
    scale = e.kernel("AT(y, at.i) = a * AT(x, at.i);", y=wisp.Array, x=wisp.Array, a=float)

    def add() -> None:
        z = x + y
        e.synchronize()
        del z

    operations: dict[str, Callable[[], object]] = {
        "`z = x + y`, computed": add,
        "`y += x`": lambda: y.__iadd__(x),
        "`x.sum()`": x.sum,
        "`wisp.dot(x, y)`": lambda: wisp.dot(x, y),
        "`wisp.norm(x)`": lambda: wisp.norm(x),
        "`float(x.sum())`, which is two operations": lambda: float(x.sum()),
        "`a @ x`": lambda: a @ x,
        "a kernel of one's own": lambda: scale(x.shape, y=y, x=x, a=2.0),
    }
    for name, work in operations.items():
        report(f"{name}, µs", lambda work=work: 1e6 * seconds(work, 5000))  # type: ignore[misc]


def first_call(is_cached: bool) -> float:
    e = wisp.Engine("cpu", threads=THREADS)
    p, q = e.random(16), e.random(16)
    with tempfile.TemporaryDirectory() as empty:
        usual = os.environ["XDG_CACHE_HOME"]
        os.environ["XDG_CACHE_HOME"] = usual if is_cached else empty
        start = time.perf_counter()
        float((2 * p + wisp.sin(q) * p - q * q).sum())
        elapsed = time.perf_counter() - start
        os.environ["XDG_CACHE_HOME"] = usual
    return elapsed


def main() -> None:
    numexpr.set_num_threads(THREADS)
    print(f"{wisp.Engine('cpu').device}; NumPy {np.__version__}; numexpr {numexpr.__version__}")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        expression("f32")
        expression("f64")
        stencil()
        overheads()
        report("the expression's first call, s", lambda: first_call(False))
        report("the same from the disk cache, ms", lambda: 1e3 * first_call(True))


if __name__ == "__main__":
    main()

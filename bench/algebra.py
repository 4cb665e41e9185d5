"""Times `wisp power` and `wisp solve` on dense matrices beside BLAS, LAPACK and NumPy, in turns.

Needs NumPy on the system's OpenBLAS (Debian's is), and a built wisp. Prints a Markdown
table. wisp's times are the `seconds` that it reports, which leave out the reading of files.
"""

import argparse
import ctypes
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
ROUNDS_OF_POWER = 100
Timer = Callable[[], float]


def wisp_seconds(program: Path, *words: object) -> float:
    command = [str(word) for word in (program, *words, "--engine=cpu", "--json", "--quiet")]
    result = json.loads(subprocess.check_output(command))
    assert result["converged"]
    return float(result["seconds"])


def blas_of(program: Path) -> ctypes.CDLL:
    """Loads the same OpenBLAS as the CPU engine does."""
    module = program.parents[1] / "lib/wisp/cpu-f64.so"
    lines = subprocess.check_output(["ldd", module], text=True).splitlines()
    return ctypes.CDLL(next(line.split()[2] for line in lines if "libopenblas" in line))


def address(array: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def bare_power(blas: ctypes.CDLL, a: Any) -> float:
    """Times power iteration in plain BLAS calls. The Rayleigh quotient takes one more product."""
    n, real = len(a), ctypes.c_float
    row_major, no_transpose = 101, 111
    blas.cblas_snrm2.restype = real
    v, w = np.ones(n, np.float32), np.zeros(n, np.float32)
    start = time.perf_counter()
    for _ in range(ROUNDS_OF_POWER + 1):
        product = real(1), address(a), n, address(v), 1, real(0), address(w), 1
        blas.cblas_sgemv(row_major, no_transpose, n, n, *product)
        blas.cblas_sscal(n, real(1 / blas.cblas_snrm2(n, address(w), 1)), address(w), 1)
        v, w = w, v
    return time.perf_counter() - start


def numpy_power(a: Any) -> float:
    v = np.ones(len(a), np.float32)
    start = time.perf_counter()
    for _ in range(ROUNDS_OF_POWER + 1):
        v = a @ v
        v /= np.linalg.norm(v)
    return time.perf_counter() - start


def bare_dgesv(blas: ctypes.CDLL, a: Any, b: Any) -> float:
    """The copy that keeps A is not timed."""
    factors, x, pivots = a.copy(order="F"), b.copy(), np.zeros(len(b), np.int32)
    n, one, info = (np.array([value], np.int32) for value in (len(b), 1, 0))
    start = time.perf_counter()
    blas.dgesv_(*map(address, (n, one, factors, n, pivots, x, n, info)))
    return time.perf_counter() - start


def compare(task: str, ours: Timer, peer: str, theirs: Timer, rounds: int) -> None:
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    ratios = [mine / other for mine, other in pairs]
    mine, other = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(
        f"| {task} | {mine:.3g} | {peer} | {other:.3g} "
        f"| {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) |",
        flush=True,
    )


def compare_power(args: argparse.Namespace) -> None:
    a = np.random.default_rng(1).random((4096, 4096), np.float32)
    task = "100 rounds of power iteration, N = 4096, f32"
    ours = partial(wisp_seconds, args.wisp, "power", "--random=4096", "--iterations=100")
    compare(task, ours, "a bare BLAS loop", partial(bare_power, blas_of(args.wisp), a), args.rounds)
    compare(task, ours, "NumPy", partial(numpy_power, a), args.rounds)


def compare_dense(args: argparse.Namespace, folder: Path) -> None:
    rng = np.random.default_rng(1)
    a, b = np.asfortranarray(rng.normal(size=(4000, 4000))), rng.normal(size=4000)
    np.save(folder / "a.npy", a)
    np.save(folder / "b.npy", b)
    ours = partial(wisp_seconds, args.wisp, "solve", folder / "a.npy", folder / "b.npy")
    theirs = partial(bare_dgesv, blas_of(args.wisp), a, b)
    compare("a dense solve, N = 4000, f64", ours, "a bare `dgesv`", theirs, args.rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wisp", type=Path, default=ROOT / "build/bin/wisp")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", choices=["power", "dense"])
    args = parser.parse_args()
    print(f"NumPy {np.__version__}\n")
    print("| task | wisp, s | peer | its time, s | wisp's over the peer's (range) |")
    print("|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        if args.only in (None, "power"):
            compare_power(args)
        if args.only in (None, "dense"):
            compare_dense(args, Path(folder))


if __name__ == "__main__":
    main()

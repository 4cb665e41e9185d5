"""Times the jet and its particles beside the same methods in NumPy and SciPy, in turns and in f32.

Needs NumPy, SciPy and a built wisp. Prints a Markdown table.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.fft
import scipy.ndimage
from common import BENCH, result_of

SHAPE, H, HBAR, DT, THREADS = (64, 64, 128), 1 / 32, 0.1, 1 / 48, 2
EVERYWHERE = "--set=particles={count: 1000000, region: {box: {min: [0, 0, 0], max: [4, 2, 2]}}}"


def exp_i(angle: Any) -> Any:
    """exp(i angle), by NumPy's vectorised cosine and sine."""
    z = np.empty(angle.shape, np.complex64)
    z.real, z.imag = np.cos(angle), np.sin(angle)
    return z


class Jet:
    def __init__(self) -> None:
        z, y, x = np.meshgrid(*((np.arange(n) + 0.5) * H for n in SHAPE), indexing="ij")
        self.nozzle = (abs(x - 0.3) < 0.25) & (np.hypot(y - 0.966, z - 1.066) < 0.5)
        self.x = x[self.nozzle].astype(np.float32)
        frequencies = np.meshgrid(*(np.fft.fftfreq(n) for n in SHAPE), indexing="ij")
        squares = np.sum(np.square(frequencies), axis=0) * (2 * np.pi / H) ** 2
        self.evolution = exp_i(-HBAR * DT / 2 * squares)
        eigenvalues = -4 * np.sum(np.sin(np.pi * np.array(frequencies)) ** 2, axis=0)
        eigenvalues[0, 0, 0] = np.inf
        self.inverse = (1 / eigenvalues[..., : SHAPE[2] // 2 + 1]).astype(np.float32)
        self.psi = [np.full(SHAPE, part, np.complex64) for part in (1, 0.01)]
        self.t = 0.0
        for _ in range(10):
            self.constrain_nozzle()

    def angles(self) -> list[Any]:
        a, b = self.psi
        ca, cb = a.conj(), b.conj()
        return [
            np.angle(ca * np.roll(a, -1, axis) + cb * np.roll(b, -1, axis)) for axis in range(3)
        ]

    def project(self) -> None:
        divergence = sum(
            angle - np.roll(angle, 1, axis) for axis, angle in enumerate(self.angles())
        )
        spectrum = scipy.fft.rfftn(divergence, workers=THREADS) * self.inverse
        gauge = exp_i(-scipy.fft.irfftn(spectrum, SHAPE, workers=THREADS))
        for part in self.psi:
            part *= gauge

    def constrain_nozzle(self) -> None:
        wave = exp_i((self.x - np.float32(self.t / 2)) / np.float32(HBAR))
        for part in self.psi:
            part[self.nozzle] = abs(part[self.nozzle]) * wave
        self.project()

    def step(self) -> list[Any]:
        """Advances one step, and returns the velocity's z, y and x components."""
        self.t += DT
        for n, part in enumerate(self.psi):
            spectrum = scipy.fft.fftn(part, workers=THREADS, overwrite_x=True)
            spectrum *= self.evolution
            self.psi[n] = scipy.fft.ifftn(spectrum, workers=THREADS, overwrite_x=True)
        scale = 1 / np.sqrt(sum(part.real**2 + part.imag**2 for part in self.psi))
        for part in self.psi:
            part *= scale
        self.project()
        self.constrain_nozzle()
        return [np.float32(HBAR / H) * angle for angle in self.angles()]


def runge_kutta(u: list[Any], x: Any) -> Any:
    """One RK4 step of the positions `x`, which are in cells and of shape (3, count)."""

    def drift(at: Any) -> Any:
        shifts = np.eye(3, dtype=np.float32)[:, :, None] / 2
        samples = [
            scipy.ndimage.map_coordinates(u[axis], at - shifts[axis], order=1, mode="grid-wrap")
            for axis in range(3)
        ]
        return np.float32(DT / H) * np.array(samples)

    k1 = drift(x)
    k2 = drift(x + k1 / 2)
    k3 = drift(x + k2 / 2)
    return x + (k1 + 2 * (k2 + k3) + drift(x + k3)) / 6


def milliseconds(work: Callable[[], object], times: int) -> float:
    start = time.perf_counter()
    for _ in range(times):
        work()
    return 1e3 * (time.perf_counter() - start) / times


def row(task: str, pairs: list[tuple[float, float]]) -> str:
    ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    ratios = [slow / fast for fast, slow in pairs]
    spread = f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
    return f"| {task} | {ours:.3g} | {theirs:.4g} | {spread} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wisp", default=BENCH.parent / "build/bin/wisp")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    command = [args.wisp, *f"run jet --engine=cpu --threads={THREADS} --json --quiet".split()]
    jet, rng = Jet(), np.random.default_rng(1)
    x = (rng.random((3, 10**6)) * np.array(SHAPE)[:, None]).astype(np.float32)
    steps, moves, shares = [], [], []
    for _ in range(args.rounds):
        bare = result_of(*command, "--frames=60", "--set=particles={}")
        steps.append((bare["ms_per_step"], milliseconds(jet.step, 8)))
        shares.append(bare["phases_ms"]["fft"] / bare["ms_per_step"])
        full = result_of(*command, "--frames=20", EVERYWHERE)
        velocity = jet.step()
        moves.append(
            (full["phases_ms"]["particles"], milliseconds(partial(runge_kutta, velocity, x), 1))
        )
    print("| task | wisp, ms | NumPy and SciPy | ratio (range) |\n|---|---|---|---|")
    print(row("a step of the jet, without particles", steps))
    print(row("a step of a million particles, all over the box", moves))
    print(f"\nThe FFTs take {statistics.median(shares):.0%} of wisp's step.")


if __name__ == "__main__":
    main()

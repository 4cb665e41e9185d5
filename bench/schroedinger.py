"""The scene `jet` and its particles' step in NumPy and SciPy, in f32: a peer for peers.py.

Prints the time of a step as JSON.
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.fft
import scipy.ndimage

SHAPE, H, HBAR, DT = (64, 64, 128), 1 / 32, 0.1, 1 / 48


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
        spectrum = scipy.fft.rfftn(divergence) * self.inverse
        gauge = exp_i(-scipy.fft.irfftn(spectrum, SHAPE))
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
            spectrum = scipy.fft.fftn(part, overwrite_x=True)
            spectrum *= self.evolution
            self.psi[n] = scipy.fft.ifftn(spectrum, overwrite_x=True)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=2, help="of the FFTs")
    parser.add_argument("--particles", type=int, help="times a step of so many particles instead")
    args = parser.parse_args()
    with scipy.fft.set_workers(args.threads):
        jet = Jet()
        if args.particles:
            x = np.random.default_rng(1).random((3, args.particles)) * np.array(SHAPE)[:, None]
            ms = milliseconds(partial(runge_kutta, jet.step(), x.astype(np.float32)), 1)
        else:
            ms = milliseconds(jet.step, 20)
    print(json.dumps({"ms_per_step": ms}))


if __name__ == "__main__":
    main()

"""The rows of the table that peers.py measures: what runs, and what is compared."""

import math
import os
import shutil
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from common import BENCH

Result = dict[str, Any]
Round = Sequence[Result]  # a result for each run of a row

PLUME = BENCH / "benchmark-plume.yaml"
FIRE = BENCH / "benchmark-fire.yaml"
TAYLOR_GREEN = BENCH.parent / "validation/taylor-green-3d.yaml"
TWO_D = ("--set=domain.size=[1, 1]", "--set=emitters.0.sphere.center=[0.5, 0.15]")
SPHERE = "--set=obstacles=[{sphere: {center: [0.5, 0.5, 0.5], radius: 0.15}}]"
BLENDER = shutil.which("blender")
LACKS_BLENDER = "" if BLENDER else "there is no Blender (Debian: blender)"

FRAMES = 120  # the whole plume, since its early steps are cheaper
LARGE_FRAMES = 40  # for 256³, and for the run that it is compared with
VORTEX_FRAMES = 30  # of about three steps each


@dataclass(frozen=True)
class Run:
    command: tuple[object, ...]
    busy: int = 0  # how many cores have another process spinning on them


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    runs: tuple[Run, ...]
    figure: Callable[[Round], float]
    detail: Callable[[Sequence[Round]], str]
    least: float | None = None
    most: float | None = None
    ideal: str = ""  # the value to expect, for a row with no bound
    lacks: str = ""  # why it cannot be measured here


def short(number: float) -> str:
    """Formats a number to three significant digits, or from 100 up as an integer."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def median(rounds: Sequence[Round], run: int, key: str) -> str:
    return short(statistics.median(results[run][key] for results in rounds))


def cells(result: Result) -> float:
    return float(math.prod(result["grid"]))


def ratio_of(key: str) -> Callable[[Round], float]:
    return lambda results: float(results[0][key] / results[1][key])


def ratio_per_cell(results: Round) -> float:
    return ratio_of("ms_per_step")(results) * cells(results[1]) / cells(results[0])


def step_times(rounds: Sequence[Round]) -> str:
    times = " over ".join(median(rounds, run, "ms_per_step") for run in (0, 1))
    steps, iterations = (
        " and ".join(dict.fromkeys(f"{run[key]:.{digits}f}" for run in rounds[0] if key in run))
        for key, digits in (("steps", 0), ("pressure_iterations", 1))
    )
    return f"{times} ms a step; {steps} steps of {iterations} iterations"


def solve_times(rounds: Sequence[Round]) -> str:
    solve = " over ".join(median(rounds, run, "solve_ms") for run in (0, 1))
    setup = " and ".join(median(rounds, run, "setup_ms") for run in (0, 1))
    hypre, wisp = min(rounds, key=lambda results: float(results[0]["solve_ms"]))
    iterations = f"{hypre['iterations']} ({hypre['settings']}) and {wisp['iterations']}"
    return f"{solve} ms; {iterations} iterations; setup {setup} ms"


def bytes_per_cell(result: Result) -> list[float]:
    return [result[key] / cells(result) for key in ("peak_memory_bytes", "peak_rss_bytes")]


def memories(rounds: Sequence[Round]) -> str:
    each = zip(*(bytes_per_cell(results[0]) for results in rounds), strict=True)
    arrays, resident = (short(statistics.median(values)) for values in each)
    return f"{arrays} in arrays; {resident} resident"


def step_row(name: str, title: str, over: Run, under: Run, **more: Any) -> Row:
    return Row(name, title, (over, under), ratio_of("ms_per_step"), step_times, **more)


@dataclass(frozen=True)
class Setup:
    wisp: Path
    build: Path
    threads: int
    shrink: int  # divides the resolutions and the frames

    def scene(self, path: Path, n: int, frames: int, *flags: str) -> Run:
        size = (f"--resolution={n}", f"--frames={max(frames // self.shrink, 1)}")
        engine = ("--engine=cpu", "--precision=f32", f"--threads={self.threads}")
        return Run((self.wisp, "run", path, *size, *engine, *flags, "--json", "--quiet"))

    def plume(self, n: int, *flags: str) -> Run:
        return self.scene(PLUME, n, FRAMES, *flags)

    def mantaflow(self, n: int, *flags: str) -> Run:
        blender = f"-b --factory-startup -t {self.threads} --python-exit-code 1 --python".split()
        size = f"--resolution={n}", f"--frames={FRAMES // self.shrink}"
        return Run((BLENDER, *blender, BENCH / "manta_plume.py", "--", *size, *flags))

    def mantaflow_row(self, name: str, n: int, dimensions: int, least: float) -> Row:
        return step_row(
            name,
            f"the plume at {n}{'³' if dimensions == 3 else '²'}: Mantaflow over wisp",
            self.mantaflow(n, f"--dimensions={dimensions}"),
            self.plume(n, *(TWO_D if dimensions == 2 else ())),
            least=least,
            lacks=LACKS_BLENDER,
        )

    def effects_rows(self, n: int) -> list[Row]:
        fire = self.mantaflow(n, "--fire"), self.scene(FIRE, n, FRAMES)
        detail = self.mantaflow(n // 2, "--noise"), self.plume(n // 2, "--set=output.detail=2")
        title = f"detail ×2 from {n // 2}³: Mantaflow's noise pass over wisp's whole step"
        return [
            step_row(
                "fire", f"fire at {n}³: Mantaflow over wisp", *fire, least=20, lacks=LACKS_BLENDER
            ),
            step_row("detail", title, *detail, least=10, lacks=LACKS_BLENDER),
        ]

    def on_ranks(self, *command: object) -> Run:
        """One rank for each thread. Unbound, they stay on the cores that wisp's threads get."""
        flags: list[object] = ["--bind-to", "none", "--oversubscribe", "-n", self.threads]
        flags += ["--allow-run-as-root"] * (os.geteuid() == 0)
        return Run((shutil.which("mpirun"), *flags, *command))

    def poisson_rows(self, n: int) -> list[Row]:
        folder = self.build / "bench/poisson"
        found = shutil.which("mpirun") and (folder / "hypre").exists()
        hypre = self.on_ranks(folder / "hypre", n)
        cases = [
            ("poisson", "", Run((folder / "wisp", n, self.threads)), 2),
            ("poissonranks", " on the same ranks", self.on_ranks(folder / "wisp_ranks", n, 1), 3),
        ]
        return [
            Row(
                name,
                f"a Poisson solve at {n}³, f64: hypre over wisp{where}",
                (hypre, wisp),
                ratio_of("solve_ms"),
                solve_times,
                least=least,
                lacks="" if found else "there is no hypre (Debian: libhypre-dev, openmpi-bin)",
            )
            for name, where, wisp, least in cases
        ]

    def ranks_rows(self, n: int) -> list[Row]:
        found = shutil.which("mpirun") and (self.build / "lib/wisp/mpi.so").exists()
        cases = [
            ("ranksplume", "the plume", PLUME, FRAMES),
            ("ranksvortex", "Taylor–Green", TAYLOR_GREEN, VORTEX_FRAMES),
        ]
        return [
            step_row(
                name,
                f"{title} at {n}³: {self.threads} threads over {self.threads} ranks of one",
                self.scene(path, n, frames),
                self.on_ranks(*replace(self, threads=1).scene(path, n, frames).command),
                least=0.85,
                lacks="" if found else "there is no MPI (Debian: libopenmpi-dev, openmpi-bin)",
            )
            for name, title, path, frames in cases
        ]

    def size_rows(self, n: int) -> list[Row]:
        def row(name: str, m: int, frames: int, most: float) -> Row:
            runs = (self.scene(PLUME, m, frames), self.scene(PLUME, n, frames))
            title = f"time per cell, {m}³ over {n}³"
            return Row(name, title, runs, ratio_per_cell, step_times, most=most)

        large = row("size256", 2 * n, LARGE_FRAMES, 1.4)
        memory = Row(
            "memory",
            f"peak memory at {2 * n}³, bytes a cell",
            large.runs[:1],
            lambda results: max(bytes_per_cell(results[0])),
            memories,
            most=64,
        )
        odd = [row("size127", n - 1, FRAMES, 1.2), row("size130", n + 2, FRAMES, 1.2)]
        return [memory, large, *odd]

    def sharing_rows(self, size: int) -> list[Row]:
        """A kernel's threads wait for the slowest, so one busy core may cost as much as all."""
        n = size // self.shrink
        alone, single = self.plume(n), replace(self, threads=1).plume(n)
        crowded, disturbed = replace(alone, busy=self.threads), replace(alone, busy=1)
        cases = [
            ("threads", f"one thread over {self.threads}", single, self.threads),
            ("busy", "a busy process on each core, over none", crowded, 2),
            ("onebusy", "one busy process, over none", disturbed, 2),
        ]
        return [
            step_row(f"{name}{size}", f"{n}³: {title}", run, alone, ideal=f"about {ideal}")
            for name, title, run, ideal in cases
        ]

    def rows(self) -> list[Row]:
        n = 128 // self.shrink
        sphere, vortex = self.plume(n, SPHERE), self.scene(TAYLOR_GREEN, n, VORTEX_FRAMES)
        return [
            self.mantaflow_row("plume64", n // 2, 3, least=30),
            self.mantaflow_row("plume2d", 4 * n, 2, least=30),
            self.mantaflow_row("plume128", n, 3, least=30),
            *self.effects_rows(n),
            step_row("sphere", f"{n}³: with a sphere, over none", sphere, self.plume(n), most=1.6),
            step_row("vortex", f"{n}³: Taylor–Green over the plume", vortex, self.plume(n), most=2),
            *self.poisson_rows(n),
            *self.ranks_rows(n),
            *self.size_rows(n),
            *self.sharing_rows(128),
            *self.sharing_rows(64),
        ]

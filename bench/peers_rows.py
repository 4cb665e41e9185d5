"""The rows of the table that peers.py measures: what runs, and what is compared."""

import importlib.util
import os
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from common import BENCH
from peers_figures import (
    Row,
    Run,
    bytes_per_cell,
    memories,
    particle_times,
    particles_ms,
    ratio_of,
    ratio_of_runs,
    ratio_per_cell,
    solve_times,
    step_row,
    step_times,
)

PLUME = BENCH / "benchmark-plume.yaml"
FIRE = BENCH / "benchmark-fire.yaml"
TAYLOR_GREEN = BENCH.parent / "validation/taylor-green-3d.yaml"
CYLINDER = BENCH.parent / "validation/cylinder.yaml"
TWO_D = ("--set=domain.size=[1, 1]", "--set=emitters.0.sphere.center=[0.5, 0.15]")
SPHERE = "--set=obstacles=[{sphere: {center: [0.5, 0.5, 0.5], radius: 0.15}}]"
MESH = (
    "--set=obstacles=[{mesh: {file: 'builtin:glider', center: [0.5, 0.5, 0.5], fit: 0.5},"
    " offset: [0.1*sin(2*t), 0, 0], rotate: {degrees: 30*t, axis: [0, 1, 0]}}]"
)
EVERYWHERE = "region: {box: {min: [0, 0, 0], max: [4, 2, 2]}}"
BLENDER = shutil.which("blender")
LACKS_BLENDER = "" if BLENDER else "there is no Blender (Debian: blender)"

FRAMES = 120  # the whole plume, since its early steps are cheaper
LARGE_FRAMES = 40  # for 256³, and for the run that it is compared with
VORTEX_FRAMES = 30  # of two steps each


@dataclass(frozen=True)
class Setup:
    wisp: Path
    build: Path
    threads: int
    shrink: int  # divides the resolutions and the frames

    @property
    def first_release(self) -> Path:
        """The folder of its sources, and of their build."""
        return self.build / "first-release"

    def scene(self, path: Path | str, n: int, frames: int, *flags: str) -> Run:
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

    def release_rows(self, n: int) -> list[Row]:
        """The time to reach the same simulated second, with no cfl given to this release."""
        old = self.first_release / "build/bin/wisp"

        def row(name: str, title: str, run: Run, cfl: float, least: float) -> Row:
            flags = "--set=solver.advection=conservative", f"--set=time.cfl={cfl}"
            return Row(
                name,
                f"{title}: the first release at cfl {cfl} over this one",
                (Run((old, *run.command[1:], *flags)), run),
                ratio_of_runs,
                step_times,
                least=least,
                lacks="" if old.exists() else "the first release is not in git's history",
            )

        vortex = f"Taylor–Green at {n}³ to t = {4 / self.shrink:g}"
        cylinder = f"the cylinder at Re 100 to t = {9 / self.shrink:g}"
        seldom = self.scene(TAYLOR_GREEN, n, 4 * self.shrink, f"--set=time.fps={self.shrink}")
        return [
            row("releasevortex", vortex, self.scene(TAYLOR_GREEN, n, 40), 1, 2),
            row("releaseseldom", "the same in 4 frames", seldom, 1, 2),
            row(
                "releasecylinder", cylinder, self.scene(CYLINDER, 880 // self.shrink, 1800), 0.5, 3
            ),
        ]

    def jet_rows(self) -> list[Row]:
        """NumPy's grid is fixed, so only the frames and the particles shrink."""
        numpy = sys.executable, BENCH / "schroedinger.py", f"--threads={self.threads}"
        count = 10**6 // self.shrink
        bare = self.scene("jet", 128, 60, "--set=particles={}")
        full = self.scene("jet", 128, 20, f"--set=particles={{count: {count}, {EVERYWHERE}}}")
        lacks = "" if importlib.util.find_spec("scipy") else "there is no SciPy"
        return [
            step_row("jet", "`jet`: NumPy over wisp", Run(numpy), bare, least=8, lacks=lacks),
            Row(
                "particles",
                f"{count:,} particles in it: SciPy over wisp",
                (Run((*numpy, f"--particles={count}")), full),
                lambda results: results[0]["ms_per_step"] / particles_ms(results[1]),
                particle_times,
                lacks=lacks,
            ),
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
            most=56,
        )
        odd = [row("size127", n - 1, FRAMES, 1.1), row("size130", n + 2, FRAMES, 1.2)]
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
        plain, vortex = self.plume(n), self.scene(TAYLOR_GREEN, n, VORTEX_FRAMES)
        sphere, mesh = self.plume(n, SPHERE), self.plume(n, MESH)
        return [
            self.mantaflow_row("plume64", n // 2, 3, least=45),
            self.mantaflow_row("plume2d", 4 * n, 2, least=45),
            self.mantaflow_row("plume128", n, 3, least=45),
            step_row("sphere", f"{n}³: with a sphere, over none", sphere, plain, most=1.25),
            step_row("mesh", f"{n}³: with a moving mesh, over none", mesh, plain, most=1.7),
            step_row("vortex", f"{n}³: Taylor–Green over the plume", vortex, plain, most=2),
            *self.release_rows(n),
            *self.effects_rows(n),
            *self.jet_rows(),
            *self.poisson_rows(n),
            *self.ranks_rows(n),
            *self.size_rows(n),
            *self.sharing_rows(128),
            *self.sharing_rows(64),
        ]

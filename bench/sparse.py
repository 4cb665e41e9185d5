"""Times `wisp solve` and `wisp power` on sparse problems beside SciPy, PyAMG and BoomerAMG.

Needs SciPy 1.12 or later, PyAMG, and a built wisp; BoomerAMG needs the target bench_poisson, built
with hypre. Prints Markdown tables. Each peer runs its fastest method, which a first round finds, in
turns with wisp. No time includes the reading of files, and each includes the setup.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse.linalg
from common import BENCH, result_of
from sparse_peers import Method, fastest, pyamg_solves, scipy_searches, scipy_solves, seconds_of
from sparse_problems import PROBLEMS, Problem


@dataclass
class Timings:
    method: str
    seconds: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{statistics.median(self.seconds):.3g} | {self.method}"

    def ratios(self, other: "Timings") -> list[float]:
        return [own / others for own, others in zip(self.seconds, other.seconds, strict=True)]


def ratio_text(ratios: list[float]) -> str:
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


class Case:
    """One problem, with its files."""

    def __init__(self, problem: Problem, build: Path, folder: Path) -> None:
        self.problem, self.build, self.folder = problem, build, folder
        self.a = problem.matrix()
        self.a.sum_duplicates()
        self.b = np.random.default_rng(1).random(self.a.shape[0]).astype(self.a.dtype)
        self.values: Any = None
        scipy.io.mmwrite(folder / "a.mtx", self.a, precision=17, symmetry="general")
        np.save(folder / "b.npy", self.b)

    def wisp(self, *flags: str) -> tuple[str, float]:
        problem = self.problem
        words = ["solve", self.folder / "a.mtx", self.folder / "b.npy"]
        if problem.count:
            words = ["power", self.folder / "a.mtx", f"--count={problem.count}"]
            words += [] if problem.shift is None else [f"--shift={problem.shift}"]
        result = result_of(self.build / "bin/wisp", *words, *flags, "--engine=cpu", "--json", "-q")
        self.values = np.sort([real for real, _ in result.get("eigenvalues", [])])
        used = [attempt for attempt in result["attempts"] if "failure" not in attempt]
        names = [f"{a['method']} {a.get('preconditioner', '')}".strip() for a in used]
        return ", ".join(names), result["seconds"]

    def is_right(self, answer: Any) -> bool:
        """A solution has a residual that is small, or due to rounding. Eigenvalues are wisp's."""
        if self.problem.count:
            return bool(np.allclose(np.sort(answer[0]), self.values, rtol=1e-8, atol=0))
        rounding = 1e-15 * scipy.sparse.linalg.norm(self.a, 1) * np.linalg.norm(answer)
        return bool(
            np.linalg.norm(self.b - self.a @ answer) <= 1e-9 * np.linalg.norm(self.b) + rounding
        )

    def peer(self, methods: dict[str, Method], limit: float) -> Iterator[tuple[str, float]]:
        name, seconds = fastest(methods, self.is_right, limit)
        if np.isinf(seconds):
            sys.exit(f"sparse.py: no method of {list(methods)} solves {self.problem.name}")
        while True:
            yield name, seconds
            seconds = seconds_of(methods[name], self.is_right, 10 * seconds + 10)

    def boomeramg(self) -> tuple[str, float]:
        """On a rank for each core, since Debian's hypre has no threads."""
        header = [self.a.shape[0], self.problem.block, self.problem.is_definite]
        with (self.folder / "a.csr").open("wb") as file:
            for indices in header, self.a.indptr, self.a.indices:
                np.asarray(indices, np.int32).tofile(file)
            np.concatenate([self.a.data, self.b]).tofile(file)
        launcher = [
            "mpirun",
            "--allow-run-as-root",
            "--oversubscribe",
            "-n",
            len(os.sched_getaffinity(0)),
        ]
        result = result_of(*launcher, self.build / "bench/poisson/boomeramg", self.folder / "a.csr")
        return f"{result['iterations']} iterations", result["seconds"]


def in_turns(rounds: int, *contenders: Callable[[], tuple[str, float]]) -> list[Timings]:
    timings = [Timings("") for _ in contenders]
    for _ in range(rounds):
        for timing, contender in zip(timings, contenders, strict=True):
            timing.method, seconds = contender()
            timing.seconds.append(seconds)
    return timings


def against_scipy(case: Case, rounds: int) -> float:
    problem, limit = case.problem, 12 * case.wisp()[1]
    methods = (
        scipy_searches(problem, case.a) if problem.count else scipy_solves(problem, case.a, case.b)
    )
    own, peer = in_turns(rounds, case.wisp, partial(next, case.peer(methods, limit)))
    cells = problem.name, f"{case.a.shape[0]:,}", own, peer, ratio_text(own.ratios(peer))
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return statistics.median(own.ratios(peer))


def against_multigrids(case: Case, rounds: int) -> str:
    wisp = partial(case.wisp, "--preconditioner=amg")
    contenders = [
        wisp,
        partial(next, case.peer(pyamg_solves(case.problem, case.a, case.b), 12 * wisp()[1])),
    ]
    has_hypre = (case.build / "bench/poisson/boomeramg").exists()
    own, *peers = in_turns(rounds, *contenders, *[case.boomeramg] * has_hypre)
    cells = [f"{peer} | {ratio_text(peer.ratios(own))}" for peer in peers] + ["not built | |"] * (
        not has_hypre
    )
    return f"| {case.problem.name} | {statistics.median(own.seconds):.3g} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="the problems whose names have this text")
    options = parser.parse_args()
    print("| problem | rows | wisp, s | by | SciPy, s | by | wisp's over SciPy's (range) |")
    print("|---" * 7 + "|")
    ratios, solve_ratios, multigrid_rows = [], [], []
    for problem in (problem for problem in PROBLEMS if options.only in problem.name):
        with tempfile.TemporaryDirectory() as folder:
            case = Case(problem, options.build, Path(folder))
            ratios.append(against_scipy(case, options.rounds))
            if not problem.count:
                solve_ratios.append(ratios[-1])
            if problem.suits_multigrid:
                multigrid_rows.append(against_multigrids(case, options.rounds))
    for name, some in ("all problems", ratios), ("the linear systems", solve_ratios):
        if some:
            mean = statistics.geometric_mean(some)
            print(f"\nOver {name}, the geometric mean is {mean:.2f} and the worst {max(some):.2f}.")
    print()
    print("| problem | wisp, s | PyAMG, s | by | over wisp's | BoomerAMG, s | in | over wisp's |")
    print("|---" * 8 + "|", *multigrid_rows, sep="\n")


if __name__ == "__main__":
    main()

"""A row of the table that peers.py measures, and how its figures follow from its runs."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Result = dict[str, Any]
Round = Sequence[Result]  # a result for each run of a row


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
    solves = "" if iterations == "0.0" else f" of {iterations} iterations"
    return f"{times} ms a step; {steps} steps{solves}"


def stepping_ms(result: Result) -> float:
    return float(result["ms_per_step"] * result["steps"])


def ratio_of_runs(results: Round) -> float:
    return stepping_ms(results[0]) / stepping_ms(results[1])


def particles_ms(wisp: Result) -> float:
    return float(wisp["phases_ms"]["particles"])


def particle_times(rounds: Sequence[Round]) -> str:
    ours = short(statistics.median(particles_ms(results[1]) for results in rounds))
    return f"{median(rounds, 0, 'ms_per_step')} over {ours} ms a step"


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

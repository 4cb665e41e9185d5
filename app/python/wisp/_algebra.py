"""Linear systems and eigenvalues."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from ._arguments import choice, whole
from ._engines import EngineInfo, engine_info, open_engine
from ._errors import InputError, NotConvergedError, checked, text, warn
from ._library import lib
from ._matrices import Numbers, is_sparse, lend, take
from ._structs import METHODS, VERDICTS, WispPowerResult, WispSolveResult

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Solution:
    """`residual` is ‖b − Ax‖/‖b‖. `normal_residual` is NaN except in least squares, and
    `condition` unless the method is direct. `backward_error` is componentwise. `forward_error`
    estimates max |x − the true x| / max |x| from above, and is NaN if x is one of many."""

    x: Numbers
    method: str
    residual: float
    normal_residual: float
    condition: float
    iterations: int
    converged: bool
    verdict: str
    seconds: float
    engine: EngineInfo
    backward_error: float
    forward_error: float


@dataclass(frozen=True, eq=False)
class Eigenpairs:
    """Eigenvalues by modulus or by distance from the shift, real if all of them are, and a column
    of `eigenvectors` for each. `error_bound` has for each a bound on its absolute error."""

    eigenvalues: Numbers
    eigenvectors: Numbers
    residual: float
    iterations: int
    converged: bool
    seconds: float
    engine: EngineInfo
    error_bound: Numbers


def interruptibly(engine: int, work: Callable[[int], Result]) -> Result:
    """Works on another thread, so that this one hears Ctrl-C. That thread closes the engine: a
    factorisation cannot be cut short, and only the end of the program waits for it."""
    still_open, lock = [engine], Lock()

    def work_and_close() -> Result:
        try:
            return work(engine)
        finally:
            with lock:
                lib.wisp_engine_close(still_open.pop())

    worker = ThreadPoolExecutor(1)
    try:
        return worker.submit(work_and_close).result()
    finally:
        with lock:
            if still_open:
                lib.wisp_engine_interrupt(engine)
        worker.shutdown(wait=False)


def with_limits(options: Any, tolerance: float | None, max_iterations: int | None) -> Any:
    if tolerance is not None:
        options.tolerance = tolerance
    if max_iterations is not None:
        options.max_iterations = whole("max_iterations", max_iterations, 1)
    return options


def solve(
    a: Any,
    b: Any,
    *,
    method: str = "auto",
    tolerance: float | None = None,
    max_iterations: int | None = None,
    engine: str = "auto",
    device: int = 0,
    precision: str = "f64",
    threads: int | None = None,
) -> Solution:
    """Solves a x = b, or least squares if `a` is not square, as `wisp solve` does. `a` is dense or
    SciPy sparse; `b` is a vector, or has a column for each right-hand side."""
    is_vector = not is_sparse(b) and np.ndim(b) == 1
    matrices = lend("a", a), lend("b", np.reshape(b, (-1, 1)) if is_vector else b)
    number, r = choice("method", method, METHODS), WispSolveResult()

    def work(e: int) -> Solution:
        options = with_limits(lib.wisp_solve_defaults(e), tolerance, max_iterations)
        options.method = number
        checked(lib.wisp_solve, e, *matrices, options, r)
        x = take(r.x)
        return Solution(
            x.ravel() if is_vector else x,
            METHODS[r.method],
            r.residual,
            r.normal_residual,
            r.condition,
            r.iterations,
            r.verdict == 0,
            VERDICTS[r.verdict],
            r.seconds,
            engine_info(e),
            r.backward_error,
            r.forward_error,
        )

    solution = interruptibly(open_engine(engine, device, precision, threads), work)
    if not solution.converged:
        raise NotConvergedError(text(r.notes.text + r.cause), solution)
    warn(r.warning)
    return solution


def power(
    a: Any,
    *,
    count: int = 1,
    shift: complex | None = None,
    iterations: int | None = None,
    seed: int = 0,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    engine: str = "auto",
    device: int = 0,
    precision: str = "f64",
    threads: int | None = None,
) -> Eigenpairs:
    """The `count` greatest eigenvalues, or those nearest `shift`, as `wisp power` finds them. With
    `iterations` and no tolerance it runs exactly so many rounds, and raises nothing."""
    if iterations is not None and max_iterations is not None:
        raise InputError("give iterations or max_iterations, not both")
    matrix, r = lend("a", a), WispPowerResult()

    def work(e: int) -> Eigenpairs:
        options = with_limits(lib.wisp_power_defaults(e), tolerance, max_iterations)
        options.count, options.seed = whole("count", count, 1), whole("seed", seed, 0)
        options.iterations = 0 if iterations is None else whole("iterations", iterations, 1)
        if shift is not None:
            options.shifted, options.shift = True, (shift.real, shift.imag)
        checked(lib.wisp_power, e, matrix, options, r)
        bounds = np.array(r.error_bounds[: r.values.rows], float)  # freed with the values
        values = take(r.values).ravel()
        return Eigenpairs(
            values if values.imag.any() else values.real,
            take(r.vectors),
            r.residual,
            r.iterations,
            r.converged,
            r.seconds,
            engine_info(e),
            bounds,
        )

    pairs = interruptibly(open_engine(engine, device, precision, threads), work)
    if not pairs.converged and (iterations is None or tolerance is not None):
        raise NotConvergedError(text(r.cause), pairs)
    return pairs

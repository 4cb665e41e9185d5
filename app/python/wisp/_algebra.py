"""Linear systems and eigenvalues."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from ._arguments import index_of_choice, integer_in_range
from ._engines import EngineInfo, engine_info, open_engine
from ._errors import InputError, NotConvergedError, checked, warn
from ._library import CData, enum_names, ffi, lib, text
from ._matrices import InputMatrix, Numbers, is_sparse, move_to_numpy
from ._ranks import Communicator, Ranks

Result = TypeVar("Result")

METHODS = enum_names("WispMethod", "WISP_METHOD_")
VERDICTS = [name.replace("_", " ") for name in enum_names("WispVerdict")]
VERDICTS[lib.WISP_SHORT_OF_TOLERANCE] = "not converged"  # as the wisp command says it


@dataclass(frozen=True, eq=False)
class Solution:
    """The result of `solve`.

    `residual` is ‖b − Ax‖/‖b‖. `normal_residual` is NaN except in least squares, and `condition`
    is NaN unless the method is direct. `backward_error` is componentwise. `forward_error` is an
    upper estimate of max |x − the true x| / max |x|, and is NaN if the solution is not unique.
    """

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
    """The result of `power`.

    `eigenvalues` is sorted by modulus, or by distance from the shift, and is a real array if all
    of them are real. Each has a column in `eigenvectors`, and in `error_bound` a bound on its
    absolute error.
    """

    eigenvalues: Numbers
    eigenvectors: Numbers
    residual: float
    iterations: int
    converged: bool
    seconds: float
    engine: EngineInfo
    error_bound: Numbers


def interruptibly(engine: CData, work: Callable[[CData], Result]) -> Result:
    """Runs `work` on another thread, so that this one can receive Ctrl-C. The worker closes the
    engine, because a factorisation cannot be interrupted: after Ctrl-C it runs on in the
    background, and Python waits for it only at exit."""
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


def run_and_close(engine: CData, ranks: Ranks, work: Callable[[CData], Result]) -> Result:
    """Several ranks stay on this thread, since the program's MPI may allow no other."""
    if ranks.handle == ffi.NULL:
        return interruptibly(engine, work)
    try:
        return work(engine)
    finally:
        lib.wisp_engine_close(engine)


def with_limits(defaults: CData, tolerance: float | None, max_iterations: int | None) -> CData:
    """Returns a pointer to a solver's default options, changed by the limits that are given."""
    options = ffi.new(ffi.getctype(ffi.typeof(defaults), "*"), defaults)
    if tolerance is not None:
        options.tolerance = tolerance
    if max_iterations is not None:
        options.max_iterations = integer_in_range("max_iterations", max_iterations, 1)
    return options


def solve(
    a: Any,
    b: Any,
    *,
    method: str = "auto",
    tolerance: float | None = None,
    max_iterations: int | None = None,
    engine: str = "auto",
    device: int | None = None,
    precision: str = "f64",
    threads: int | None = None,
    communicator: Communicator | None = None,
) -> Solution:
    """Solves a x = b, or least squares if `a` is not square, as `wisp solve` does. `a` is dense or
    SciPy sparse; `b` is a vector, or has a column for each right-hand side. With an mpi4py
    `communicator`, all its ranks pass the same `a` and `b`, and each gets the whole solution."""
    r = ffi.new("WispSolveResult *")

    def work(e: CData) -> Solution:
        with ranks.together():
            options = with_limits(lib.wisp_solve_defaults(e), tolerance, max_iterations)
        options.method = method_index
        checked(lib.wisp_solve, e, matrix.pointer, rhs.pointer, options, r)
        x = move_to_numpy(r.x)
        return Solution(
            x.ravel() if is_vector else x,
            METHODS[r.method],
            r.residual,
            r.normal_residual,
            r.condition,
            r.iterations,
            r.verdict == lib.WISP_SOLVED,
            VERDICTS[r.verdict],
            r.seconds,
            engine_info(e),
            r.backward_error,
            r.forward_error,
        )

    with closing(Ranks(communicator)) as ranks:
        with ranks.together():
            is_vector = not is_sparse(b) and np.ndim(b) == 1
            matrix = InputMatrix("a", a)
            rhs = InputMatrix("b", np.reshape(b, (-1, 1)) if is_vector else b)
            method_index = index_of_choice("method", method, METHODS)
        opened = open_engine(engine, device, precision, threads, ranks)
        solution, warns = run_and_close(opened, ranks, work), ranks.is_first
    if not solution.converged:
        raise NotConvergedError(text(r.notes.text) + text(r.cause), solution)
    warn(text(r.warning) if warns else "")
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
    device: int | None = None,
    precision: str = "f64",
    threads: int | None = None,
    communicator: Communicator | None = None,
) -> Eigenpairs:
    """Finds the `count` eigenvalues of greatest modulus, or those nearest `shift`, as `wisp power`
    does. With `iterations` it runs exactly that many, and raises NotConvergedError only if
    `tolerance` is given too. A `communicator` works as in `solve`."""
    r = ffi.new("WispPowerResult *")

    def options_for(e: CData) -> CData:
        options = with_limits(lib.wisp_power_defaults(e), tolerance, max_iterations)
        options.count = integer_in_range("count", count, 1)
        options.seed = integer_in_range("seed", seed, 0)
        options.iterations = (
            0 if iterations is None else integer_in_range("iterations", iterations, 1)
        )
        if shift is not None:
            options.shifted, options.shift = True, (shift.real, shift.imag)
        return options

    def work(e: CData) -> Eigenpairs:
        with ranks.together():
            options = options_for(e)
        checked(lib.wisp_power, e, matrix.pointer, options, r)
        bounds = np.array(list(r.error_bounds[0 : r.values.rows]))  # freed with the values
        values = move_to_numpy(r.values).ravel()
        return Eigenpairs(
            values if values.imag.any() else values.real,
            move_to_numpy(r.vectors),
            r.residual,
            r.iterations,
            r.converged,
            r.seconds,
            engine_info(e),
            bounds,
        )

    with closing(Ranks(communicator)) as ranks:
        with ranks.together():
            if iterations is not None and max_iterations is not None:
                raise InputError("give iterations or max_iterations, not both")
            matrix = InputMatrix("a", a)
        pairs = run_and_close(open_engine(engine, device, precision, threads, ranks), ranks, work)
    if not pairs.converged and (iterations is None or tolerance is not None):
        raise NotConvergedError(text(r.cause), pairs)
    return pairs

"""Eigenvalues."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arguments import index_of_choice, integer_in_range
from ._engines import EngineInfo, engine_info, open_engine
from ._errors import InputError, NotConvergedError, checked
from ._library import CData, enum_names, ffi, lib, text
from ._matrices import InputMatrix, Numbers, move_to_numpy
from ._ranks import Communicator, Ranks
from ._session import Attempt, Progress, Session, attempts_of, with_limits

WHICH = tuple(name.replace("_", "-") for name in enum_names("WispWhich", "WISP_WHICH_"))


@dataclass(frozen=True, eq=False)
class Eigenpairs:
    """The result of `power`.

    `eigenvalues` is sorted as `which` says, or by distance from the shift, and is a real array if
    all of them are real. Each has a column in `eigenvectors`, and in `error_bound` a bound on its
    absolute error. `attempts` has the methods that were tried.
    """

    eigenvalues: Numbers
    eigenvectors: Numbers
    residual: float
    iterations: int
    converged: bool
    seconds: float
    engine: EngineInfo
    error_bound: Numbers
    attempts: tuple[Attempt, ...] = ()


def power(
    a: Any,
    *,
    count: int = 1,
    which: str = "largest",
    shift: complex | None = None,
    mass: Any = None,
    iterations: int | None = None,
    seed: int = 0,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    progress: Progress | None = None,
    engine: str = "auto",
    device: int | None = None,
    precision: str = "f64",
    threads: int | None = None,
    communicator: Communicator | None = None,
) -> Eigenpairs:
    """Finds `count` eigenvalues as `wisp power` does: the largest in modulus, those that `which`
    names, or those nearest `shift`. With a `mass` M they are those of a v = λ M v. With
    `iterations` it runs exactly that many, and raises NotConvergedError only if `tolerance` is
    given too. `progress` and `communicator` work as in `solve`."""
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
        masses = ffi.NULL if mass_matrix is None else mass_matrix.pointer
        checked(lib.wisp_eigenpairs, e, matrix.pointer, masses, which_index, options, r)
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
            attempts_of(e),
        )

    with closing(Ranks(communicator)) as ranks:
        with ranks.together():
            if iterations is not None and max_iterations is not None:
                raise InputError("give iterations or max_iterations, not both")
            matrix = InputMatrix("a", a)
            mass_matrix = None if mass is None else InputMatrix("mass", mass)
            which_index = index_of_choice("which", which, WHICH)
        opened = open_engine(engine, device, precision, threads, ranks)
        with closing(Session(opened, ranks, progress)) as session:
            pairs = session.run(work)
    if not pairs.converged and (iterations is None or tolerance is not None):
        raise NotConvergedError(text(r.cause), pairs)
    return pairs

"""Eigenvalues."""

from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._arguments import index_of_choice, integer_in_range
from ._arrays import operators
from ._arrays.array import Array
from ._arrays.engine import Engine
from ._arrays.views import MOST_AXES
from ._engines import EngineInfo, engine_info
from ._errors import InputError, NotConvergedError, checked
from ._library import CData, enum_names, ffi, lib, text
from ._matrices import InputMatrix, Numbers, move_to_numpy, open_for_matrix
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
    eigenvectors: Any  # NumPy's array, or the engine's if a or `like` is one
    residual: float
    iterations: int
    converged: bool
    seconds: float
    engine: EngineInfo
    error_bound: Numbers
    attempts: tuple[Attempt, ...] = ()


def pairs_from_c(r: CData, engine: CData) -> Eigenpairs:
    bounds = np.array(list(r.error_bounds[0 : r.values.rows]))  # freed with the values
    values = move_to_numpy(r.values).ravel()
    return Eigenpairs(
        values if values.imag.any() else values.real,
        move_to_numpy(r.vectors),
        r.residual,
        r.iterations,
        r.converged,
        r.seconds,
        engine_info(engine),
        bounds,
        attempts_of(engine),
    )


def pairs_on_engine(
    e: Engine, a: Any, like: Any, which: int, options: CData, progress: Progress | None, r: CData
) -> Eigenpairs:
    if not hasattr(a, "shape") if like is None else isinstance(a, Array):
        raise InputError(
            "like gives the shape and the type of a function's arrays; "
            "a function needs it, and a matrix takes none"
        )
    if like is not None and not hasattr(like, "shape"):
        raise InputError(f"like is an array, such as engine.zeros(shape), not {like!r}")
    is_on_host = not isinstance(a, Array) and not isinstance(like, Array)
    shape = tuple(a.shape[:1]) if like is None else np.shape(like)
    shift = np.complex128(0) if options.shift[1] else None
    call = operators.Call(
        e._runtime, operators.element_for(e._runtime, a, like, shift), shape, is_on_host
    )
    call.run(progress, lib.wisp_operator_eigenpairs, call.operator("a", a), which, options, r)
    pairs = pairs_from_c(r, e._runtime.handle)
    vectors = pairs.eigenvectors
    if vectors.size and len(shape) < MOST_AXES:
        vectors = vectors.reshape(*shape, -1)
    return replace(pairs, eigenvectors=vectors if is_on_host else e.asarray(vectors))


def power(
    a: Any,
    *,
    count: int = 1,
    which: str = "largest",
    shift: complex | None = None,
    mass: Any = None,
    like: Any = None,
    iterations: int | None = None,
    seed: int = 0,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    progress: Progress | None = None,
    engine: str | Engine = "auto",
    device: int | None = None,
    precision: str | None = None,
    threads: int | None = None,
    communicator: Communicator | None = None,
) -> Eigenpairs:
    """Finds `count` eigenvalues as `wisp power` does: the largest in modulus, those that `which`
    names, or those nearest `shift`. With a `mass` M they are those of a v = λ M v. With
    `iterations` it runs exactly that many, and raises NotConvergedError only if `tolerance` is
    given too. `progress` and `communicator` work as in `solve`.

    `a` may also be an engine's array, a SciPy LinearOperator, or a function of arrays that are
    `like` the one given: in shape, in type, and in where they are."""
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
        return pairs_from_c(r, e)

    with closing(Ranks(communicator)) as ranks:
        with ranks.together():
            if iterations is not None and max_iterations is not None:
                raise InputError("give iterations or max_iterations, not both")
            which_index = index_of_choice("which", which, WHICH)
            is_operator = operators.is_operator(a)
            if (mass if is_operator else like) is not None:
                raise InputError("mass is for a matrix on the host, and like for a function")
            if not is_operator:
                matrix = InputMatrix("a", a)
                mass_matrix = None if mass is None else InputMatrix("mass", mass)
        if is_operator:
            with operators.engine_for(
                (a, like), engine, device, precision, threads, communicator
            ) as e:
                options = options_for(e._runtime.handle)
                pairs = pairs_on_engine(e, a, like, which_index, options, progress, r)
        else:
            opened = open_for_matrix(engine, device, precision, threads, ranks)
            with closing(Session(opened, ranks, progress)) as session:
                pairs = session.run(work)
    if not pairs.converged and (iterations is None or tolerance is not None):
        raise NotConvergedError(text(r.cause), pairs)
    return pairs

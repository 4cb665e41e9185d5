"""Linear systems."""

import weakref
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arguments import index_of_choice
from ._arrays import evaluation, operators
from ._arrays.array import Array
from ._arrays.engine import Engine
from ._engines import EngineInfo, engine_info
from ._errors import InputError, NotConvergedError, checked, warn
from ._library import CData, enum_names, ffi, lib, text
from ._matrices import InputMatrix, is_sparse, move_to_numpy, open_for_matrix, require_on_host
from ._ranks import Communicator, Ranks
from ._session import Attempt, Progress, Session, attempts_of, with_limits

METHODS = enum_names("WispMethod", "WISP_METHOD_")
PRECONDITIONERS = enum_names("WispPreconditioner", "WISP_PRECONDITIONER_")
VERDICTS = [name.replace("_", " ") for name in enum_names("WispVerdict")]
VERDICTS[lib.WISP_SHORT_OF_TOLERANCE] = "not converged"  # as the wisp command says it


@dataclass(frozen=True, eq=False)
class Solution:
    """The result of `solve`.

    `residual` is ‖b − Ax‖/‖b‖. `normal_residual` is NaN except in least squares, and `condition`
    is NaN unless the method is direct. `backward_error` is componentwise. `forward_error` is an
    upper estimate of max |x − the true x| / max |x|, and is NaN if the solution is not unique.
    `attempts` has the methods that were tried; the last gave x.

    For an engine's array or a function, `backward_error` is normwise. A function has no
    `forward_error`, and least squares has only `residual` and `condition`.
    """

    x: Any  # NumPy's array, or the engine's if a or b is one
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
    attempts: tuple[Attempt, ...] = ()


def solution_from_c(r: CData, engine: CData, x: Any) -> Solution:
    return Solution(
        x,
        METHODS[r.method],
        r.residual,
        r.normal_residual,
        r.condition,
        r.iterations,
        r.verdict == lib.WISP_SOLVED,
        VERDICTS[r.verdict],
        r.seconds,
        engine_info(engine),
        r.backward_error,
        r.forward_error,
        attempts_of(engine),
    )


def judged(solution: Solution, r: CData, may_warn: bool = True) -> Solution:
    if not solution.converged:
        raise NotConvergedError(text(r.notes.text) + text(r.cause), solution)
    warn(text(r.warning) if may_warn else "")
    return solution


def solve_on_engine(
    e: Engine, a: Any, b: Any, preconditioner: Any, options: CData, progress: Progress | None
) -> Solution:
    """For a function, b is one vector, in whatever shape the function takes."""
    is_on_host = not isinstance(a, Array) and not isinstance(b, Array)
    b = e.asarray(b)
    has_columns = b.ndim == 2 and (isinstance(a, Array) or getattr(a, "shape", (0,))[0] == len(b))
    if isinstance(a, Array) and b.ndim not in (1, 2):
        raise InputError(f"b must have one or two axes, and its shape is {b.shape}")
    if isinstance(preconditioner, str) and preconditioner not in ("auto", "none"):
        raise InputError(f"{preconditioner} needs a matrix on the host; give a function instead")
    element = operators.element_for(e._runtime, a, b, preconditioner)
    call = operators.Call(e._runtime, element, b.shape[:1] if has_columns else b.shape, is_on_host)
    operator, columns = call.operator("a", a), b if has_columns else b.reshape(-1, 1)
    is_given = not isinstance(preconditioner, str)
    if is_given and not operators.is_operator(preconditioner):
        raise InputError("the preconditioner must be a function, or a matrix on the engine")
    inverse = call.operator("the preconditioner", preconditioner) if is_given else ffi.NULL
    x = e.empty((columns.shape[1], operator.matrix.cols), dtype=element.dtype)
    r, address = ffi.new("WispSolveResult *"), evaluation.stored(x).address
    call.run(
        progress,
        lib.wisp_operator_solve,
        operator,
        inverse,
        address,
        call.matrix(columns),
        options,
        r,
    )
    x = x.T if has_columns else x[0] if isinstance(a, Array) else x.reshape(b.shape)
    found = x.numpy() if is_on_host else x
    is_solved = r.verdict == lib.WISP_SOLVED
    return judged(solution_from_c(r, e._runtime.handle, found if is_solved else None), r)


class Solver:
    """Solves a x = b for one `a` and any number of `b`. The first solve makes the factors or the
    preconditioner, and the later ones reuse them. The keywords are those of `solve`.

    It keeps a copy of `a`, unless `copy` is false, in which case `a` must not change. With a
    `communicator`, all ranks must close it."""

    def __init__(
        self,
        a: Any,
        *,
        method: str = "auto",
        preconditioner: str = "auto",
        tolerance: float | None = None,
        max_iterations: int | None = None,
        progress: Progress | None = None,
        copy: bool = True,
        engine: str | Engine = "auto",
        device: int | None = None,
        precision: str | None = None,
        threads: int | None = None,
        communicator: Communicator | None = None,
    ) -> None:
        with ExitStack() as undo:
            self._ranks = ranks = Ranks(communicator)
            undo.callback(ranks.close)
            with ranks.together():
                matrix = InputMatrix("a", a, copy)
                method_index = index_of_choice("method", method, METHODS)
                chosen = index_of_choice("preconditioner", preconditioner, PRECONDITIONERS)
            opened = open_for_matrix(engine, device, precision, threads, ranks)
            self._session = session = Session(opened, ranks, progress)
            undo.callback(session.close)

            def create(e: CData) -> CData:
                with ranks.together():
                    options = with_limits(lib.wisp_solve_defaults(e), tolerance, max_iterations)
                options.method = method_index
                handle = checked(lib.wisp_solver_create, e, matrix.pointer, options, chosen)
                session.cleanup.callback(lambda _: lib.wisp_solver_destroy(handle), matrix)
                return handle

            self._handle = session.run(create)
            self._closing = undo.pop_all()
        if communicator is None:  # closing ranks is collective, so a finalizer must not do it
            weakref.finalize(self, self._closing.close).atexit = False

    def solve(self, b: Any) -> Solution:
        """`b` is a vector, or has a column for each right-hand side."""
        with self._ranks.together():
            require_on_host("b", b)
            is_vector = not is_sparse(b) and np.ndim(b) == 1
            rhs = InputMatrix("b", np.reshape(b, (-1, 1)) if is_vector else b)
        r = ffi.new("WispSolveResult *")

        def work(e: CData) -> Solution:
            checked(lib.wisp_solver_solve, self._handle, rhs.pointer, r)
            x = move_to_numpy(r.x)
            return solution_from_c(r, e, x.ravel() if is_vector else x)

        return judged(self._session.run(work), r, self._ranks.is_first)

    def close(self) -> None:
        """Frees the factors and the engine."""
        self._closing.close()

    def __enter__(self) -> "Solver":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def solve(
    a: Any,
    b: Any,
    *,
    method: str = "auto",
    preconditioner: Any = "auto",
    tolerance: float | None = None,
    max_iterations: int | None = None,
    progress: Progress | None = None,
    engine: str | Engine = "auto",
    device: int | None = None,
    precision: str | None = None,
    threads: int | None = None,
    communicator: Communicator | None = None,
) -> Solution:
    """Solves a x = b, or least squares if `a` is not square, as `wisp solve` does. `a` is dense or
    SciPy sparse; `b` is a vector, or has a column for each right-hand side. `progress` is called
    with the current Attempt at each iteration. With an mpi4py `communicator`, all its ranks pass
    the same `a` and `b`, and each gets the whole solution.

    `a` may also be an engine's array, a function of one, or a SciPy LinearOperator; and so may the
    `preconditioner` then. The precision is that of the arrays' engine, and else f64."""
    if operators.is_operator(a):
        operands = (a, b, preconditioner)
        with operators.engine_for(operands, engine, device, precision, threads, communicator) as e:
            options = with_limits(
                lib.wisp_solve_defaults(e._runtime.handle), tolerance, max_iterations
            )
            options.method = index_of_choice("method", method, METHODS)
            return solve_on_engine(e, a, b, preconditioner, options, progress)
    with Solver(
        a,
        method=method,
        preconditioner=preconditioner,
        tolerance=tolerance,
        max_iterations=max_iterations,
        progress=progress,
        copy=False,
        engine=engine,
        device=device,
        precision=precision,
        threads=threads,
        communicator=communicator,
    ) as solver:
        return solver.solve(b)

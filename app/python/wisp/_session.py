"""An engine that is open for the solvers, and what they have in common."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from ._arguments import integer_in_range
from ._errors import InputError
from ._library import CData, ffi, lib, text
from ._ranks import Ranks

Result = TypeVar("Result")


@dataclass(frozen=True)
class Attempt:
    """One method that was tried: why, what its setup made, and why it was given up. Text that does
    not apply is empty. `residual` is the latest that an iteration saw, or NaN."""

    method: str
    preconditioner: str
    reason: str
    details: str
    failure: str
    iterations: int
    residual: float


Progress: TypeAlias = Callable[[Attempt], object]


def attempt_from_c(a: CData) -> Attempt:
    texts = map(text, (a.method, a.preconditioner, a.reason, a.details, a.failure))
    method, preconditioner, reason, details, failure = texts
    return Attempt(method, preconditioner, reason, details, failure, a.iterations, a.residual)


def attempts_of(engine: CData) -> tuple[Attempt, ...]:
    attempts = lib.wisp_engine_attempts(engine)
    return tuple(attempt_from_c(attempts.list[n]) for n in range(attempts.count))


def with_limits(defaults: CData, tolerance: float | None, max_iterations: int | None) -> CData:
    """Returns a pointer to a solver's default options, changed by the limits that are given."""
    options = ffi.new(ffi.getctype(ffi.typeof(defaults), "*"), defaults)
    if tolerance is not None:
        options.tolerance = tolerance
    if max_iterations is not None:
        options.max_iterations = integer_in_range("max_iterations", max_iterations, 1)
    return options


class Session:
    """Owns an engine. Its work runs on another thread, so that the caller's can receive Ctrl-C;
    but several ranks stay on the caller's, since the program's MPI may allow no other."""

    def __init__(self, engine: CData, ranks: Ranks, progress: Progress | None) -> None:
        self.engine = engine
        self.cleanup = ExitStack()  # of the engine, and of what was made on it
        self.cleanup.callback(lib.wisp_engine_close, engine)
        self._worker = ThreadPoolExecutor(1) if ranks.handle == ffi.NULL else None
        self._is_open = True
        self._raised: list[BaseException] = []
        if progress is not None:
            self._monitor = ffi.callback("WispMonitor", self._reporter(progress))
            lib.wisp_engine_monitor(engine, self._monitor, ffi.NULL)

    def _reporter(self, progress: Progress) -> Callable[[CData, CData], None]:
        def report(_: CData, attempt: CData) -> None:
            try:
                if not self._raised:
                    progress(attempt_from_c(attempt))
            except BaseException as error:
                self._raised.append(error)
                lib.wisp_engine_interrupt(self.engine)

        return report

    def _perform(self, work: Callable[[CData], Result]) -> Result:
        try:
            return work(self.engine)
        finally:
            if self._raised:
                raise self._raised[0] from None

    def run(self, work: Callable[[CData], Result]) -> Result:
        """Ctrl-C ends the session. The worker then closes the engine, because a factorisation
        cannot be interrupted: it runs on in the background, and Python waits for it at exit."""
        if not self._is_open or self._raised:
            raise InputError("the solver is closed, or was interrupted")
        if self._worker is None:
            return self._perform(work)
        future = self._worker.submit(self._perform, work)
        try:
            return future.result()
        finally:
            if not future.done():
                self._is_open = False
                lib.wisp_engine_interrupt(self.engine)
                self._worker.submit(self.cleanup.close)
                self._worker.shutdown(wait=False)

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            if self._worker is not None:
                self._worker.shutdown()
            self.cleanup.close()

"""The library's errors as exceptions, and its notes as warnings."""

import inspect
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any

from ._library import CData, ffi, lib, text


class Error(Exception):
    """A failure, such as a full disk or a blow-up. `status` is what the command would exit with."""

    status: int = lib.WISP_FAILED


class InputError(Error, ValueError):
    """Bad input, or input past a limit."""

    status = lib.WISP_BAD_INPUT


class UnavailableError(Error):
    """The engine cannot run here."""

    status = lib.WISP_UNAVAILABLE


class NotConvergedError(Error, ArithmeticError):
    """No convergence, or a singular matrix. `result` has the figures that were reached."""

    status = lib.WISP_NOT_CONVERGED

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class WispWarning(UserWarning):
    """A warning from the library, about something that did not make the call fail."""


BY_STATUS = {kind.status: kind for kind in (Error, InputError, UnavailableError, NotConvergedError)}


def raise_if_failed(error: CData) -> None:
    if error.status:
        raise BY_STATUS[error.status](text(error.message))


def checked(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function whose last argument is a WispError, and raises if it fails."""
    error = ffi.new("WispError *")
    result = function(*arguments, error)
    raise_if_failed(error)
    return result


def user_frame() -> tuple[FrameType | None, int]:
    """The first caller outside this package, and how many frames up it is."""
    frame, level = inspect.currentframe(), 0
    while frame and f"{frame.f_globals.get('__package__')}.".startswith(f"{__package__}."):
        frame, level = frame.f_back, level + 1
    return frame, level


def warn(lines: str) -> None:
    """Issues a warning for each line, attributed to that caller."""
    for line in lines.splitlines():
        warnings.warn(line, WispWarning, stacklevel=user_frame()[1])

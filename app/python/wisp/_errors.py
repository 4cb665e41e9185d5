"""The library's errors as exceptions, and its notes as warnings."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

from ._structs import WispError


class Error(Exception):
    """A failure, such as a full disk or a blow-up. `status` is what the command would exit with."""

    status = 1


class InputError(Error, ValueError):
    """Bad input, or input past a limit."""

    status = 2


class UnavailableError(Error):
    """The engine cannot run here."""

    status = 3


class NotConvergedError(Error, ArithmeticError):
    """No convergence, or a singular matrix. `result` has the figures that were reached."""

    status = 4

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class WispWarning(UserWarning):
    """What a user should know although nothing failed."""


BY_STATUS = {kind.status: kind for kind in (Error, InputError, UnavailableError, NotConvergedError)}


def text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def checked(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function whose last argument is a WispError."""
    error = WispError()
    result = function(*arguments, error)
    if error.status:
        raise BY_STATUS[error.status](text(error.message))
    return result


def warn(lines: bytes) -> None:
    """In the name of the user's line, and not the package's."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for line in text(lines).splitlines():
        warnings.warn(line, WispWarning, stacklevel=level)

"""The library's objects behind a Simulation, in the order that they must be closed."""

import os
import sys
import time
from contextlib import ExitStack
from ctypes import c_void_p, pointer

from ._errors import checked, warn
from ._library import lib
from ._structs import WispError, WispExportOptions, WispNotes

CHECKPOINT_SECONDS = 180
SECONDS_BETWEEN_INTERRUPTS = 1.0


def staged_path(path: bytes) -> bytes:
    """Where a run writes until it may replace the file at `path`."""
    return os.path.realpath(path) + b".wisp-new"


def uncaught_exception() -> BaseException | None:
    """The one that is ending a script. At a prompt, an exception ends nothing."""
    return None if hasattr(sys, "ps1") else getattr(sys, "last_value", None)


class Run:
    """A simulation with its frame file, if `path` names one. `owned` closes all that it made."""

    def __init__(self, owned: ExitStack, path: bytes | None, options: WispExportOptions) -> None:
        self.owned, self.path, self.options = owned, path, options
        self.notes = WispNotes()
        options.notes = pointer(self.notes)
        self.simulation = 0
        self.file = 0
        self.checkpoint_due = time.monotonic() + CHECKPOINT_SECONDS
        self.has_failed = False
        self.exception: BaseException | None = None  # that ended its `with` block
        self.earlier_exception = uncaught_exception()
        self.owner = os.getpid()

    def start(self, engine: int, scene: int) -> None:
        self.simulation = checked(lib.wisp_simulation_create, engine, scene)
        self.owned.callback(lib.wisp_simulation_destroy, self.simulation)
        if not self.path:
            return
        is_taken = os.path.lexists(self.path) and not self.options.overwrite
        if is_taken or not os.access(os.path.dirname(self.path), os.W_OK):
            self.open_file()  # for the library's refusal, before any work is done
        self.owned.callback(self.finish)

    def resume(self, engine: int, scene: int) -> None:
        made = c_void_p()
        self.owned.callback(lib.wisp_simulation_destroy, made)
        self.file = checked(lib.wisp_export_resume, engine, scene, self.path, self.options, made)
        self.owned.callback(self.finish)
        self.simulation = made.value or 0
        warn(self.notes.text)

    def open_file(self) -> None:
        """As late as can be, so that frame 0 has the fields that the user set."""
        if self.path and not self.file:
            self.file = checked(lib.wisp_export_open, self.simulation, self.path, self.options)
            warn(self.notes.text)

    @property
    def frame(self) -> int:
        return int(lib.wisp_simulation_progress(self.simulation).frame)

    def advance(self, last_frame: int) -> bool:
        """Returns whether it reached the next frame. A long one takes several calls."""
        had_failed, self.has_failed = self.has_failed, True
        self.open_file()
        before = self.frame
        checked(lib.wisp_simulation_advance_for, self.simulation, SECONDS_BETWEEN_INTERRUPTS)
        is_whole = self.frame > before
        if self.file and is_whole:
            checked(lib.wisp_export_frame, self.file)
            replaces = self.frame == last_frame and self.is_staged
            if time.monotonic() > self.checkpoint_due or replaces:
                self.checkpoint()
        self.has_failed = had_failed
        return is_whole

    @property
    def is_staged(self) -> bool:
        """Whether a file that it is to replace is still there."""
        if not self.path:
            return False
        if not self.file:
            return bool(self.options.overwrite) and os.path.exists(self.path)
        return os.path.lexists(staged_path(self.path))

    def checkpoint(self) -> None:
        self.open_file()
        checked(lib.wisp_export_checkpoint, self.file)
        self.checkpoint_due = time.monotonic() + CHECKPOINT_SECONDS

    def finish(self) -> None:
        """A run that ends in an exception, other than Ctrl-C, replaces no file."""
        if isinstance(self.exception, Exception) and self.is_staged:
            lib.wisp_export_close(self.file, WispError(status=1))
        else:
            try:
                if not self.has_failed:
                    self.checkpoint()
            finally:
                checked(lib.wisp_export_close, self.file)
        if self.path and self.file and self.is_staged:
            advice = b"%s holds an unfinished run; resume=True finishes it, and then it replaces %s"
            warn(advice % (staged_path(self.path), self.path))

    def close(self, owned: ExitStack) -> None:
        """A forked child leaves all of it to its parent."""
        if os.getpid() != self.owner:
            return
        if uncaught_exception() is not self.earlier_exception:
            self.exception = uncaught_exception()
        owned.close()

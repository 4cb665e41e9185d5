"""Owns the C simulation and the frame file behind a Simulation, and closes them in order."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack

from ._errors import Error, checked, warn
from ._library import CData, ffi, lib, text
from ._ranks import Ranks

CHECKPOINT_SECONDS = 180
SECONDS_BETWEEN_INTERRUPTS = 1.0  # how often a long frame returns to Python, for Ctrl-C


def staged_path(path: bytes) -> bytes:
    """Where a run writes until it may replace the file at `path`."""
    return os.path.realpath(path) + b".wisp-new"


def uncaught_exception() -> BaseException | None:
    """The exception that is ending the script, if any. An interactive session has none."""
    return None if hasattr(sys, "ps1") else getattr(sys, "last_value", None)


class Run:
    """A simulation with its frame file, if `path` names one. Each C object that it creates
    is registered with `cleanup`. Rank 0 answers all questions about files and the clock."""

    def __init__(
        self, cleanup: ExitStack, ranks: Ranks, path: bytes | None, overwrite: bool, level: int
    ) -> None:
        self.cleanup, self.ranks, self.path = cleanup, ranks, path
        self.notes = ffi.new("WispNotes *")
        self.options = ffi.new(
            "WispExportOptions *",
            {"overwrite": bool(overwrite), "compression": level, "notes": self.notes},
        )
        self.simulation: CData = ffi.NULL
        self.file: CData = ffi.NULL
        self.checkpoint_due = time.monotonic() + CHECKPOINT_SECONDS
        self.store_fields: Callable[[], None] = lambda: None  # before the last checkpoint
        self.has_failed = False
        self.exception: BaseException | None = None  # the one that ended the `with` block
        self.earlier_exception = uncaught_exception()
        self.owner_pid = os.getpid()

    def start(self, engine: CData, scene: CData) -> None:
        self.simulation = checked(lib.wisp_simulation_create, engine, scene)
        self.cleanup.callback(lib.wisp_simulation_destroy, self.simulation)
        if not self.path:
            return
        is_taken = os.path.lexists(self.path) and not self.options.overwrite
        if self.ranks.decide(is_taken or not os.access(os.path.dirname(self.path), os.W_OK)):
            self.open_file()  # raises the library's error now, before any work is done
        self.cleanup.callback(self.finish)

    def resume(self, engine: CData, scene: CData) -> None:
        made = ffi.new("WispSimulation **")  # may be set even if the call fails
        self.cleanup.callback(lambda: lib.wisp_simulation_destroy(made[0]))
        self.file = checked(lib.wisp_export_resume, engine, scene, self.path, self.options, made)
        self.cleanup.callback(self.finish)
        self.simulation = made[0]
        warn(text(self.notes.text))

    def open_file(self) -> None:
        """Opens the frame file, if it is not open yet. That is put off as long as possible, so
        that frame 0 has the fields that the user set."""
        if self.path and not self.file:
            self.file = checked(lib.wisp_export_open, self.simulation, self.path, self.options)
            warn(text(self.notes.text))

    @property
    def frame(self) -> int:
        return int(lib.wisp_simulation_progress(self.simulation).frame)

    def advance(self, last_frame: int) -> bool:
        """Returns whether it reached the next frame. A long frame takes several calls."""
        had_failed, self.has_failed = self.has_failed, True
        self.open_file()
        before = self.frame
        checked(lib.wisp_simulation_advance_for, self.simulation, SECONDS_BETWEEN_INTERRUPTS)
        frame_done = self.frame > before
        if self.file and frame_done:
            checked(lib.wisp_export_frame, self.file)
            replaces = self.frame == last_frame and self.is_staged
            if self.ranks.decide(time.monotonic() > self.checkpoint_due or replaces):
                self.checkpoint()
        self.has_failed = had_failed
        return frame_done

    @property
    def is_staged(self) -> bool:
        """Whether the run is to overwrite a file, and has not replaced it yet."""
        if not self.path:
            return False
        if not self.file:
            return self.ranks.decide(self.options.overwrite and os.path.exists(self.path))
        return self.ranks.decide(os.path.lexists(staged_path(self.path)))

    def checkpoint(self) -> None:
        self.open_file()
        checked(lib.wisp_export_checkpoint, self.file)
        self.checkpoint_due = time.monotonic() + CHECKPOINT_SECONDS

    def finish(self) -> None:
        """Closes the frame file. A run that ends in an exception other than Ctrl-C does not
        replace the file that it was to overwrite."""
        if self.ranks.on_any(isinstance(self.exception, Exception)) and self.is_staged:
            lib.wisp_export_close(self.file, ffi.new("WispError *", {"status": lib.WISP_FAILED}))
        else:
            try:
                if not self.ranks.on_any(self.has_failed):
                    try:
                        self.store_fields()
                    finally:
                        self.checkpoint()
            finally:
                checked(lib.wisp_export_close, self.file)
        if self.path and self.file and self.is_staged and self.ranks.is_first:
            advice = b"%s holds an unfinished run; resume=True finishes it, and then it replaces %s"
            warn((advice % (staged_path(self.path), self.path)).decode(errors="replace"))

    def close(self, cleanup: ExitStack) -> None:
        """Closes everything, except in a forked child, which leaves that to its parent, or
        where the other ranks do not come, which leaves the file as a kill would."""
        if os.getpid() != self.owner_pid:
            return
        if uncaught_exception() is not self.earlier_exception:
            self.exception = uncaught_exception()
        has_raised = self.exception is not None
        if not self.ranks.meet(has_raised):
            return
        any_has_raised = self.ranks.on_any(has_raised)
        cleanup.close()
        if any_has_raised and not has_raised:
            raise Error("an exception has ended the simulation on another rank")

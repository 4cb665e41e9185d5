"""The library's objects behind a Simulation, in the order that they must be closed."""

import os
import time
from contextlib import ExitStack
from ctypes import c_void_p, pointer

from ._errors import checked, warn
from ._library import lib
from ._structs import WispExportOptions, WispNotes

CHECKPOINT_SECONDS = 180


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

    def advance(self) -> None:
        had_failed, self.has_failed = self.has_failed, True
        self.open_file()
        checked(lib.wisp_simulation_advance, self.simulation)
        if self.file:
            checked(lib.wisp_export_frame, self.file)
            if time.monotonic() > self.checkpoint_due:
                self.checkpoint()
        self.has_failed = had_failed

    def checkpoint(self) -> None:
        self.open_file()
        checked(lib.wisp_export_checkpoint, self.file)
        self.checkpoint_due = time.monotonic() + CHECKPOINT_SECONDS

    def finish(self) -> None:
        try:
            if not self.has_failed:
                self.checkpoint()
        finally:
            checked(lib.wisp_export_close, self.file)

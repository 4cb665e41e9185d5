"""A simulation's fields as arrays on its engine.

The solver keeps its fields staggered, padded and in storage that changes from step to step. So a
live field is a dense array beside it, which one kernel refreshes after each change, and another
stores back if the user has written to it.
"""

from contextlib import ExitStack

from ._arrays import evaluation
from ._arrays.array import Array
from ._arrays.elements import REAL
from ._arrays.runtime import Runtime
from ._arrays.views import Shape, View, new_view
from ._errors import checked
from ._library import CData, lib
from ._ranks import Ranks


class LiveFields:
    """Hold the runtime's lock for every call. All are collective."""

    def __init__(self, runtime: Runtime, simulation: CData, ranks: Ranks) -> None:
        self.runtime, self.simulation, self.ranks = runtime, simulation, ranks
        self.views: dict[int, View] = {}

    def array(self, field: int, shape: Shape, is_writable: bool) -> Array:
        self.store()
        if field not in self.views:
            with self.ranks.together():
                view = new_view(self.runtime, self.runtime.elements.of_kind[REAL], shape)
            view.is_writable = is_writable
            self.views[field] = view
            self.refresh()
        return Array.of(self.views[field])

    def refresh(self) -> None:
        for field, view in self.views.items():
            evaluation.before_write(view.buffer)
            checked(
                lib.wisp_field_read_array, self.simulation, field, view.address, len(view.extent)
            )
            view.buffer.is_written = False
        evaluation.settle(tuple(self.views.values()))

    def store(self, but: int | None = None) -> None:
        """Makes what the user has written part of the simulation. A field that is refused goes
        back to the simulation's values."""
        written = [
            (field, view)
            for field, view in self.views.items()
            if view.is_writable
            and field != but
            and self.ranks.on_any(view.buffer.is_written or view.buffer.sharers > 0)
        ]
        with ExitStack() as steps:  # each runs, last first, even if another raises
            if written:
                steps.callback(self.refresh)
            for field, view in written:
                where = view.address, len(view.extent)
                steps.callback(checked, lib.wisp_field_write_array, self.simulation, field, *where)

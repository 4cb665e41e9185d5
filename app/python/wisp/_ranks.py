"""Keeps the ranks of an mpi4py communicator in step. mpi4py is imported only if one is given."""

import importlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from ._errors import BY_STATUS, Error, InputError, checked
from ._library import CData, ffi, lib

Communicator: TypeAlias = Any  # an mpi4py.MPI.Intracomm

SECONDS_TO_MEET = 5.0


@dataclass(frozen=True)
class Block:
    """What one rank holds. `first` and `cells` run x, y, z."""

    first: tuple[int, ...]
    cells: tuple[int, ...]
    particles: range

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of this rank's part of a scalar field: (nz, ny, nx)."""
        return self.cells[::-1]

    @property
    def slices(self) -> tuple[slice, ...]:
        """That part's place in the whole field: `whole[block.slices] = part`."""
        return tuple(slice(i, i + n) for i, n in zip(self.first[::-1], self.shape, strict=True))


def block_from_c(block: CData) -> Block:
    first = block.first_particle
    return Block(tuple(block.first), tuple(block.count), range(first, first + block.particles))


class Ranks:
    """The ranks of a communicator, or for None this process alone. Making and closing it, and all
    its methods, are collective."""

    def __init__(self, communicator: Communicator | None = None) -> None:
        self.handle: CData = ffi.NULL
        self._own: Communicator | None = None
        if communicator is None:
            return
        if not hasattr(communicator, "py2f") or not communicator or communicator.Is_inter():
            raise InputError(f"communicator must be an mpi4py Intracomm, not {communicator!r}")
        if communicator.Get_size() > 1:
            self.handle = checked(lib.wisp_communicator_from_mpi, communicator.py2f())
            self._own, self._meeting = communicator.Dup(), communicator.Dup()

    def close(self) -> None:
        lib.wisp_communicator_close(self.handle)
        if self._own is not None:
            self._own.Free()
            self._meeting.Free()
        self.handle, self._own = ffi.NULL, None

    @property
    def is_first(self) -> bool:
        return bool(lib.wisp_communicator_rank(self.handle) == 0)

    def decide(self, answer: object) -> bool:
        """Rank 0's answer, to a question about a file or a clock."""
        return bool(answer if self._own is None else self._own.bcast(bool(answer)))

    def on_any(self, condition: bool) -> bool:
        return condition if self._own is None else any(self._own.allgather(condition))

    @contextmanager
    def together(self) -> Iterator[None]:
        """If the block raises on any rank, this raises on all. The block makes no collective
        call."""
        try:
            yield
        except Exception as error:
            if self._own is not None:
                self._own.allgather((getattr(error, "status", Error.status), str(error)))
            raise
        for rank, failure in enumerate([] if self._own is None else self._own.allgather(None)):
            if failure:
                raise BY_STATUS.get(failure[0], Error)(f"{failure[1]} (on rank {rank})")

    def meet(self, has_raised: bool) -> bool:
        """Returns whether all ranks have come here, to close something together. One that
        `has_raised` may be alone in that, so it waits only briefly, and then has mpi4py end the
        whole job when this process exits."""
        if self._own is None:
            return True
        if importlib.import_module("mpi4py.MPI").Is_finalized():
            return False
        request, deadline = self._meeting.Ibarrier(), time.monotonic() + SECONDS_TO_MEET
        while not request.Test():
            if has_raised and time.monotonic() > deadline:
                importlib.import_module("mpi4py.run").set_abort_status(Error.status)
                return False
            time.sleep(0.001)
        return True


ALONE = Ranks()

"""An open engine, and the memory that its arrays hold."""

import os
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING, Any, NoReturn
from weakref import ref

from .._engines import engine_info
from .._errors import BY_STATUS, InputError
from .._library import CData, ffi, lib, text
from .elements import elements_of

if TYPE_CHECKING:
    from .array import Array
    from .engine import Engine
    from .fusion import Plan

LARGE_BYTES = 1 << 20


class Runtime:
    """Owns a C engine. Hold `lock` for every call of it."""

    def __init__(self, handle: CData) -> None:
        self.handle = handle
        self.lock = RLock()
        self.is_closed = self.is_solving = False
        self.has_grown = False  # by a large block, since the deferred arrays were last looked at
        self.info = engine_info(handle)
        self.memory = lib.wisp_memory_info(handle)
        real_bytes = 8 if self.info.precision == "f64" else 4
        self.elements = elements_of(real_bytes, self.memory.wide_bytes)
        self.error = ffi.new("WispError *")
        self.kernels: dict[Hashable, CData] = {}  # by their source
        self.plans: dict[Hashable, Plan] = {}  # by their expression and its shapes
        self.deferred: list[ref[Array]] = []  # that may not have been computed yet, oldest first
        self.structs: dict[str, str] = {}  # the declaration of each that the user has named
        self.engine: Callable[[], Engine | None] = lambda: None
        self.seed = self.draws = 0
        self._blocks: dict[int, int] = {}  # the size at each address
        self._users = 0
        self._chores: list[Callable[[], None]] = []
        self._owner_pid = os.getpid()

    def require_open(self) -> None:
        if self.is_closed:
            raise InputError("this array's engine is closed")

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Calls a function that takes the engine first and an error last."""
        if self.is_closed:
            self.require_open()
        result = function(self.handle, *arguments, self.error)
        if not result:
            self.raise_error()
        return result

    def raise_error(self) -> NoReturn:
        status, self.error.status = self.error.status, lib.WISP_OK
        lib.wisp_engine_recover(self.handle)
        raise BY_STATUS[status](text(self.error.message))

    def recovering(self, work: Callable[..., None], *arguments: Any) -> None:
        """Leaves the engine usable if the work fails, as for a lack of memory."""
        try:
            work(*arguments)
        finally:
            lib.wisp_engine_recover(self.handle)

    def synchronize(self) -> None:
        with self.lock:
            self.call(lib.wisp_engine_synchronize)

    def allocate(self, size: int) -> int:
        while self._chores:
            self._chores.pop()()
        address: int = self.call(lib.wisp_memory_allocate, size)
        self._blocks[address] = size
        self.has_grown |= size >= LARGE_BYTES
        return address

    def size_at(self, address: int) -> int:
        return self._blocks.get(address, 0)

    def free(self, address: int) -> None:
        size = self._blocks.pop(address, None)
        if size is not None:
            lib.wisp_memory_free(self.handle, address, size)

    def trim(self) -> None:
        if self.handle:
            lib.wisp_memory_trim(self.handle)

    def when_idle(self, chore: Callable[..., None], *arguments: Any) -> None:
        """For a finalizer, which may run in any thread, and must not wait for another."""
        if not self.lock.acquire(blocking=False):
            self._chores.append(lambda: chore(*arguments))
            return
        try:
            chore(*arguments)
        finally:
            self.lock.release()

    def retain(self) -> None:
        """Keeps the C engine and its memory, even if it is closed, until `release`."""
        self._users += 1

    def release(self) -> None:
        self._users -= 1
        if self.is_closed:
            self.close()

    @contextmanager
    def solving(self) -> Iterator[None]:
        """A solver's callbacks may do anything, even close the engine or interrupt it."""
        self.retain()
        self.is_solving = True
        try:
            yield
        finally:
            self.is_solving = False
            lib.wisp_engine_monitor(self.handle, ffi.NULL, ffi.NULL)
            lib.wisp_engine_recover(self.handle)
            self.release()

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
            if self._users > 0 or not self.handle or os.getpid() != self._owner_pid:
                return
            for address in list(self._blocks):
                self.free(address)
            handle, self.handle = self.handle, ffi.NULL
            lib.wisp_engine_close(handle)

    def abandon(self) -> None:
        """Closes it now or never, for an engine that must not outlive its communicator."""
        self.close()
        self.handle, self._blocks = ffi.NULL, {}

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing():
            self._users = 0
            self.close()


class Buffer:
    """Memory on the engine: its own, or with an `address`, that of `owner`."""

    __slots__ = ("address", "is_own", "is_written", "owner", "runtime", "sharers", "was_shared")

    def __init__(self, runtime: Runtime, size: int, address: int | None = None) -> None:
        self.is_own = self.is_written = self.was_shared = False
        self.runtime = runtime
        self.sharers = 0  # other libraries, which may write it at any time; −1 once it has expired
        self.owner: object = None
        self.address = runtime.allocate(size) if address is None else address
        self.is_own = address is None

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not self.is_own or is_finalizing():
            return
        self.runtime.when_idle(self.runtime.free, self.address)
        if self.was_shared:  # another stream may still use it, and releasing it waits for that
            self.runtime.when_idle(self.runtime.trim)

"""The Simulation class, which advances a scene and reads and writes its fields."""

import os
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import FilePath, c_string, index_of_choice, integer_in_range
from ._diagnostics import Diagnostics, diagnose
from ._engines import EngineInfo, engine_info, open_engine
from ._errors import InputError, checked, warn
from ._frame import Field, Frame
from ._library import CData, enum_names, ffi, lib, text
from ._ranks import Block, Communicator, Ranks, block_from_c
from ._run import Run, staged_path
from ._scenes import Grid, Scene, grid_from_c, load_scene
from ._signals import uninterrupted

FIELDS = enum_names("WispField")
NAMES = (*FIELDS, "particles")


def check_output(
    output: FilePath | None, overwrite: bool, resume: bool, compression: int | None
) -> int:
    """Checks the arguments about the frame file, and returns its level of compression."""
    if resume and (output is None or overwrite):
        raise InputError("resume needs an output, and keeps what overwrite would replace")
    if compression is None:
        return int(lib.WISP_USUAL_COMPRESSION)
    if output is None:
        raise InputError("compression needs an output")
    return integer_in_range("compression", compression, 0, 9)


class Simulation:
    """A scene running on an engine. It starts at frame 0, or with `resume` at its checkpoint.

    `scene` is a file, a built-in scene's name, YAML text or a dict. `set` changes its keys, as in
    {"emitters.0.rate": 2}. The other arguments are the flags of `wisp run`. With `output`, close
    the simulation, or use it in a `with` block, to finish the file.

    With an mpi4py `communicator`, all its ranks share the simulation and make the same calls, and
    each reads and writes its own `block` of the fields.
    """

    grid: Grid
    block: Block
    engine: EngineInfo
    yaml: str  # the scene with every default written out

    def __init__(
        self,
        scene: Scene,
        *,
        engine: str = "auto",
        device: int | None = None,
        precision: str = "f32",
        threads: int | None = None,
        set: Mapping[str, Any] | None = None,
        output: FilePath | None = None,
        overwrite: bool = False,
        resume: bool = False,
        compression: int | None = None,
        communicator: Communicator | None = None,
    ) -> None:
        with uninterrupted(), ExitStack() as cleanup:
            self._ranks = ranks = Ranks(communicator)
            cleanup.callback(ranks.close)
            with ranks.together():
                level = check_output(output, overwrite, resume, compression)
                path = None if output is None else c_string(os.path.abspath(output))
                loaded = load_scene(scene, set or {})
                cleanup.callback(lib.wisp_scene_free, loaded)
                info = lib.wisp_scene_info(loaded)
                warn(text(info.warnings) if ranks.is_first else "")
            opened = open_engine(engine, device, precision, threads, ranks)
            cleanup.callback(lib.wisp_engine_close, opened)
            self._run = Run(cleanup, ranks, path, overwrite, level)
            resumes = resume and path and any(map(os.path.lexists, (path, staged_path(path))))
            (self._run.resume if ranks.decide(resumes) else self._run.start)(opened, loaded)
            self._close = weakref.finalize(self, self._run.close, cleanup.pop_all())
        self.grid = grid_from_c(info.grid)
        self.block = block_from_c(lib.wisp_simulation_block(self._run.simulation))
        self.yaml = text(info.yaml)
        self.engine = engine_info(opened)
        self._last_frame = int(info.frames)
        bits = info.fields | info.exports_particles << len(FIELDS)
        self._output_fields = [name for bit, name in enumerate(NAMES) if bits >> bit & 1]
        self._lock = RLock()  # only one thread at a time may use a C simulation
        self._warned = [False, False]

    def close(self) -> None:
        """Finishes any frame file, with its checkpoint, and frees the engine's memory."""
        with self._lock, uninterrupted():
            self._close()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, _kind: object, exception: BaseException | None, _trace: object) -> None:
        self._run.exception = exception
        self.close()

    @property
    def _handle(self) -> CData:
        if not self._close.alive:
            raise InputError("this simulation is closed")
        return self._run.simulation

    @property
    def frame(self) -> int:
        """The number of the current frame."""
        with self._lock:
            return int(lib.wisp_simulation_progress(self._handle).frame)

    @property
    def time(self) -> float:
        """The simulated time, in seconds."""
        with self._lock:
            return float(lib.wisp_simulation_progress(self._handle).time)

    def advance(self) -> None:
        """Advances one frame. If Ctrl-C leaves a long frame unfinished, the next call ends it."""
        shortfalls = ffi.new("WispError *"), ffi.new("WispError *")  # imbalance, missed tolerance
        with self._lock:
            handle, frame_done = self._handle, False
            while not frame_done:
                with uninterrupted():
                    frame_done = self._run.advance(self._last_frame)
            lib.wisp_simulation_judge(handle, *shortfalls)
        for kind, shortfall in enumerate(shortfalls):
            if shortfall.status and not self._warned[kind] and self._ranks.is_first:
                self._warned[kind] = True
                warn(text(shortfall.message))

    def frames(
        self, count: int | None = None, fields: Sequence[str] | None = None
    ) -> Iterator[Frame]:
        """Advances `count` frames, or to the scene's last, and yields each. A frame keeps
        `fields`, by default those of the scene's output.fields."""
        count = max(self._last_frame - self.frame, 0) if count is None else count
        kept = self._output_fields if fields is None else fields
        with self._ranks.together():
            for name in kept:
                index_of_choice("a field", name, NAMES)
            count = integer_in_range("count", count, 0)
        for _ in range(count):
            self.advance()
            yield Frame(self.frame, self.time, {name: self[name] for name in kept}, self._read_at)

    def run(self, count: int | None = None) -> None:
        """Advances `count` frames, or to the scene's last, without reading any field."""
        for _ in self.frames(count, ()):
            pass

    def diagnostics(self) -> Diagnostics:
        with self._lock:
            return diagnose(self._handle)

    def __getitem__(self, name: str) -> Field:
        """A copy of a field as (nz, ny, nx) or (nz, ny, nx, 3), or of the particles as (n, 3)."""
        with self._lock:
            with self._ranks.together():
                field = index_of_choice("a field", name, NAMES)
                handle, array = self._handle, self._new_array(name)
            if name == "particles":
                checked(lib.wisp_particles_read, handle, ffi.from_buffer(array), array.nbytes)
            else:
                checked(lib.wisp_field_read, handle, field, ffi.from_buffer(array), array.nbytes)
        return array

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        """Sets the density, the temperature or the velocity to anything that broadcasts to it."""
        with self._lock:
            with self._ranks.together():
                field = index_of_choice("a field", name, FIELDS)
                handle, array = self._handle, self._new_array(name)
                try:
                    np.copyto(array, values, casting="same_kind")
                except (TypeError, ValueError) as error:
                    raise InputError(f"the {name} is {array.shape} real numbers: {error}") from None
            checked(lib.wisp_field_write, handle, field, ffi.from_buffer(array), array.nbytes)

    def _new_array(self, name: str) -> Field:
        shape = (*self.block.shape, 3) if name in ("velocity", "vorticity") else self.block.shape
        real = np.float64 if self.engine.precision == "f64" else np.float32
        return np.empty((len(self.block.particles), 3) if name == "particles" else shape, real)

    def _read_at(self, name: str, frame: Frame) -> Field:
        with self._lock:
            if frame.time != self.time:
                raise InputError(
                    f"frame {frame.number} did not keep {name!r}, and the simulation has moved on; "
                    f"ask for it with frames(fields=[{name!r}])"
                )
            return self[name]

"""The Simulation class, which advances a scene and reads and writes its fields."""

import os
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import FilePath, c_string, index_of_choice, integer_in_range
from ._arrays import evaluation
from ._arrays.array import Array
from ._arrays.engine import Engine
from ._arrays.runtime import Runtime
from ._diagnostics import Diagnostics, diagnose
from ._engines import open_engine
from ._errors import InputError, checked, warn
from ._frame import Field, Frame
from ._library import CData, enum_names, ffi, lib, text
from ._live_fields import LiveFields
from ._pictures import Picture, draw
from ._ranks import Block, Communicator, Ranks, block_from_c
from ._run import Run, staged_path
from ._scenes import Grid, Scene, grid_from_c, load_scene, strings_of
from ._signals import uninterrupted

FIELDS = enum_names("WispField")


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


def runtime_for(
    cleanup: ExitStack,
    ranks: Ranks,
    engine: str | Engine,
    device: int | None,
    precision: str | None,
    threads: int | None,
) -> Runtime:
    """That of the user's Engine, or a new one. That lives as long as its arrays, but on several
    ranks it ends with the simulation."""
    if isinstance(engine, Engine):
        engine._require_matching(engine, device, precision, threads)
        if ranks.handle or engine._runtime.is_closed:
            raise InputError("the engine must be open, and on several ranks be given by its name")
        runtime = engine._runtime
    else:
        runtime = Runtime(open_engine(engine, device, precision or "f32", threads, ranks))
        cleanup.callback(runtime.abandon if ranks.handle else runtime.trim)
    runtime.retain()
    cleanup.callback(runtime.release)
    return runtime


def close_run(runtime: Runtime, run: Run, cleanup: ExitStack) -> None:
    with runtime.lock:
        run.close(cleanup)


class Simulation:
    """A scene running on an engine. It starts at frame 0, or with `resume` at its checkpoint.

    `scene` is a file, a built-in scene's name, YAML text or a dict. `set` changes its keys, as in
    {"emitters.0.rate": 2}. The other arguments are the flags of `wisp run`, but `engine` may
    also be an Engine, whose arrays then mix with the fields. With `output`, close the simulation,
    or use it in a `with` block, to finish the file.

    With an mpi4py `communicator`, all its ranks share the simulation and make the same calls, and
    each reads and writes its own `block` of the fields.
    """

    grid: Grid
    block: Block
    engine: Engine
    yaml: str  # the scene with every default written out, and with what has been set

    def __init__(
        self,
        scene: Scene,
        *,
        engine: str | Engine = "auto",
        device: int | None = None,
        precision: str | None = None,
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
            runtime = runtime_for(cleanup, ranks, engine, device, precision, threads)
            self._lock = runtime.lock  # only one thread at a time may use a C engine
            self._run = Run(cleanup, ranks, path, overwrite, level)
            resumes = resume and path and any(map(os.path.lexists, (path, staged_path(path))))
            with self._lock:
                start = self._run.resume if ranks.decide(resumes) else self._run.start
                runtime.recovering(start, runtime.handle, loaded)
            self._live = LiveFields(runtime, self._run.simulation, ranks)
            self._run.store_fields = self._live.store
            self._close = weakref.finalize(self, close_run, runtime, self._run, cleanup.pop_all())
        self.grid = grid_from_c(info.grid)
        self.block = block_from_c(lib.wisp_simulation_block(self._run.simulation))
        self._read_yaml()
        self.engine = Engine.of(runtime)
        self._last_frame = int(info.frames)
        scalars = (text(info.scalar_names[n]) for n in range(info.scalars))
        self._names = (*FIELDS, "particles", *scalars)  # by their WispField
        bits = info.fields | (info.exports_particles | info.named_fields << 1) << len(FIELDS)
        self._output_fields = [name for bit, name in enumerate(self._names) if bits >> bit & 1]
        self._is_smoke = text(info.model) == "smoke"
        self._flame = int(info.view.flame_channel) or None
        self._warned = [False, False]

    def close(self) -> None:
        """Finishes any frame file, with its checkpoint, and frees the simulation's memory."""
        with self._lock, uninterrupted():
            self._close()
            self._live.views.clear()
            self._live.runtime.trim()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, _kind: object, exception: BaseException | None, _trace: object) -> None:
        self._run.exception = exception
        self.close()

    @property
    def _handle(self) -> CData:
        if not self._close.alive:
            raise InputError("this simulation is closed")
        if self._live.runtime.is_closed:
            raise InputError("this simulation's engine is closed")
        return self._run.simulation

    @property
    def _current(self) -> CData:
        """The handle, with all that the user has written to the live fields."""
        handle = self._handle
        self._live.store()
        return handle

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
            handle, frame_done = self._current, False
            while not frame_done:
                with uninterrupted():
                    frame_done = self._run.advance(self._last_frame)
                    self._live.refresh()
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
                index_of_choice("a field", name, self._names)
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
            return diagnose(self._current)

    def __getitem__(self, name: str) -> Field:
        """A copy of a field as (nz, ny, nx) or (nz, ny, nx, 3), or of the particles as (n, 3)."""
        with self._lock:
            with self._ranks.together():
                field = index_of_choice("a field", name, self._names)
                handle, array = self._handle, self._new_array(name)
            self._live.store()
            if name == "particles":
                checked(lib.wisp_particles_read, handle, ffi.from_buffer(array), array.nbytes)
            else:
                checked(lib.wisp_field_read, handle, field, ffi.from_buffer(array), array.nbytes)
        return array

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        """Sets a scalar or the velocity to anything that broadcasts to it."""
        with self._lock:
            with self._ranks.together():
                field = self._field_of(name)
                handle, array = self._handle, self._new_array(name)
                try:
                    np.copyto(array, values, casting="same_kind")
                except (TypeError, ValueError) as error:
                    raise InputError(f"the {name} is {array.shape} real numbers: {error}") from None
            self._live.store(but=field)
            try:
                checked(lib.wisp_field_write, handle, field, ffi.from_buffer(array), array.nbytes)
            finally:
                self._live.refresh()

    def array(self, name: str) -> Array:
        """A field as an array on the engine, shaped as `sim[name]`. It follows the simulation, and
        what is written to a scalar or the velocity acts on it."""
        with self._lock:
            with self._ranks.together():
                field, _ = self._field_of(name), self._handle
            follows = lib.WISP_VELOCITY < field < lib.WISP_NAMED_SCALAR or field == self._flame
            is_writable = self._is_smoke and not follows
            return self._live.array(field, self._shape_of(name), is_writable)

    def output(self, name: str) -> Field:
        """A field as a record holds it: on the grid of output.detail, if the scene has that."""
        with self._lock:
            with self._ranks.together():
                field, handle, like = self._field_of(name), self._handle, self._new_array(name)
                cells = block_from_c(lib.wisp_output_block(handle)).shape
                array = np.empty((*cells, *like.shape[3:]), like.dtype)
            self._live.store()
            checked(lib.wisp_output_read, handle, field, ffi.from_buffer(array), array.nbytes)
        return array

    def mean(self, name: str) -> Field:
        """The mean over time of a field of output.statistics, shaped as `sim[name]`."""
        return self._statistic(name, lib.WISP_MEAN)

    def rms(self, name: str) -> Field:
        """Its rms about that mean."""
        return self._statistic(name, lib.WISP_RMS)

    def _statistic(self, name: str, which: int) -> Field:
        with self._lock:
            with self._ranks.together():
                field, handle, array = self._field_of(name), self._handle, self._new_array(name)
            room = ffi.from_buffer(array), array.nbytes
            checked(lib.wisp_statistic_read, handle, field, which, *room)
        return array

    def set(self, changes: Mapping[str, Any]) -> None:
        """Changes keys of the scene from now on, as in {"emitters.0.rate": 2}. If it refuses any,
        none changes. A resumed run keeps them."""
        with self._lock, uninterrupted():
            with self._ranks.together():
                strings = strings_of(changes)
            settings = ffi.new("WispSetting[]", strings)
            checked(lib.wisp_simulation_set, self._current, settings, len(strings))
            lines = text(self._read_yaml().warnings).splitlines(keepends=True)
        if self._ranks.is_first:
            warn("".join(line for line in lines if line.startswith(tuple(changes))))

    def move(
        self, name: str, offset: Sequence[float] | None = None, degrees: float | None = None
    ) -> None:
        """Takes an obstacle steadily to that `offset` from its place in the scene, and to that
        angle, by the end of the next frame. It then stays there."""
        with self._lock, uninterrupted():
            with self._ranks.together():
                shift = [] if offset is None else [float(x) for x in offset]
                is_flat = len(shift) == 3 and shift[2] == 0
                if offset is not None and len(shift) != self.grid.dimensions and not is_flat:
                    raise InputError(f"an offset has {self.grid.dimensions} numbers, not {offset}")
                place = ffi.new("double[3]", shift) if shift else ffi.NULL
                angle = ffi.NULL if degrees is None else ffi.new("double *", float(degrees))
                obstacle = c_string(name)
            checked(lib.wisp_simulation_move, self._current, obstacle, place, angle)
            self._read_yaml()

    def add_force(self, acceleration: Any) -> None:
        """Adds an acceleration in m/s², which acts during the next frame. It broadcasts to the
        velocity's shape, or is a tuple of components that each broadcast to the density's."""
        with self._lock:
            with self._ranks.together():
                handle, values = self._handle, self._vector_field(acceleration)
                view = evaluation.dense(values)
            checked(lib.wisp_simulation_add_force, handle, view.address, len(view.extent))
            evaluation.settle((view,))

    def _vector_field(self, values: Any) -> Array:
        e, shape = self.engine, self._shape_of("velocity")
        is_split = isinstance(values, tuple | list) and len(values) in (self.grid.dimensions, 3)
        whole = None if is_split else e.asarray(values)
        if whole is not None and whole.shape == shape and whole.dtype == e.real:
            return whole
        count = len(values) if whole is None else whole.shape[-1] if whole.shape else 0
        if count not in (self.grid.dimensions, 3):
            raise InputError(
                f"an acceleration has a component for each axis, and broadcasts to {shape}"
            )
        field = e.empty(shape)
        if whole is not None:
            field[..., :count] = whole
        for axis in range(3):
            if axis >= count or whole is None:
                part = values[axis] if axis < count else 0
                field[..., axis] = part if isinstance(part, int | float) else e.asarray(part)
        return field

    def show(
        self, size: tuple[int, int] = (640, 480), view: Mapping[str, Any] | None = None
    ) -> Picture:
        """The picture that `wisp render` would make now, as (width, height). `view` changes keys of
        the scene's view, as in {"camera.yaw": 90}."""
        with self._lock, ExitStack() as cleanup:
            chosen = ffi.NULL
            if view:
                scene = load_scene(self.yaml, {f"view.{key}": value for key, value in view.items()})
                cleanup.callback(lib.wisp_scene_free, scene)
                chosen = ffi.new("WispView *", lib.wisp_scene_view(scene, self.time))
            return draw(self._current, chosen, size)

    def _field_of(self, name: str) -> int:
        index_of_choice("a field", name, [n for n in self._names if n != "particles"])
        return self._names.index(name)

    def _read_yaml(self) -> CData:
        info = lib.wisp_scene_info(lib.wisp_simulation_scene(self._run.simulation))
        self.yaml = text(info.yaml)
        return info

    def _shape_of(self, name: str) -> tuple[int, ...]:
        if name == "particles":
            return (len(self.block.particles), 3)
        return (*self.block.shape, 3) if name in ("velocity", "vorticity") else self.block.shape

    def _new_array(self, name: str) -> Field:
        return np.empty(self._shape_of(name), self.engine.real)

    def _read_at(self, name: str, frame: Frame) -> Field:
        with self._lock:
            if frame.time != self.time:
                raise InputError(
                    f"frame {frame.number} did not keep {name!r}, and the simulation has moved on; "
                    f"ask for it with frames(fields=[{name!r}])"
                )
            return self[name]

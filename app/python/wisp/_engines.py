"""Lists the engines, and opens one."""

from dataclasses import dataclass

from ._arguments import c_string, index_of_choice, integer_in_range
from ._errors import checked
from ._library import CData, enum_names, ffi, lib, text
from ._ranks import ALONE, Ranks

PRECISIONS = enum_names("WispPrecision")


@dataclass(frozen=True)
class EngineInfo:
    """One device of one engine. `reason` says why it cannot run, or is empty."""

    name: str
    index: int
    device: str
    libraries: str
    is_gpu: bool
    precision: str
    reason: str

    @property
    def available(self) -> bool:
        return not self.reason


def info_from_c(info: CData) -> EngineInfo:
    return EngineInfo(
        text(info.name),
        info.index,
        text(info.device),
        text(info.libraries),
        info.is_gpu,
        PRECISIONS[info.precision],
        text(info.reason),
    )


def engines(precision: str = "f32") -> list[EngineInfo]:
    """Each device of each engine, as `wisp engines` lists them."""
    found = ffi.new("WispEngineInfo[]", 256)
    count = lib.wisp_engine_list(
        index_of_choice("precision", precision, PRECISIONS), found, len(found)
    )
    return [info_from_c(found[n]) for n in range(count)]


def open_engine(
    name: str, device: int | None, precision: str, threads: int | None, ranks: Ranks = ALONE
) -> CData:
    """With no `device`, the ranks of a machine take its cards in turn. Close the engine before the
    ranks."""
    options = ffi.new("WispEngineOptions *")
    with ranks.together():
        c_name = ffi.new("char[]", c_string(name))  # must outlive the call
        options.name = c_name
        options.device = 0 if device is None else integer_in_range("device", device, 0)
        options.precision = index_of_choice("precision", precision, PRECISIONS)
        options.threads = 0 if threads is None else integer_in_range("threads", threads, 1, 256)
    placement = lib.WISP_DEVICE_BY_RANK if device is None else lib.WISP_DEVICE_AS_GIVEN
    return checked(lib.wisp_engine_open_on, ranks.handle, options, placement)


def engine_info(engine: CData) -> EngineInfo:
    return info_from_c(lib.wisp_engine_info(engine))

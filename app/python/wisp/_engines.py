"""Listing engines, and opening one."""

from dataclasses import dataclass

from ._arguments import c_string, choice, whole
from ._errors import checked, text
from ._library import lib
from ._structs import PRECISIONS, WispEngineInfo, WispEngineOptions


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


def describe(info: WispEngineInfo) -> EngineInfo:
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
    found = (WispEngineInfo * 256)()
    count = lib.wisp_engine_list(choice("precision", precision, PRECISIONS), found, len(found))
    return [describe(info) for info in found[:count]]


def open_engine(name: str, device: int, precision: str, threads: int | None) -> int:
    options = WispEngineOptions(
        c_string(name),
        whole("device", device, 0),
        choice("precision", precision, PRECISIONS),
        0 if threads is None else whole("threads", threads, 1, 256),
    )
    return int(checked(lib.wisp_engine_open, options))


def engine_info(engine: int) -> EngineInfo:
    return describe(lib.wisp_engine_info(engine).contents)

"""The binding to libwisp, which cffi makes from the declarations of wisp.h.

The build puts those beside the library as wisp/wisp.cdef; see cmake/Header.cmake. cffi releases
the GIL during each call. A C struct does not keep alive the memory that its pointers refer to, so
whoever fills one in must hold on to that memory.
"""

import os
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeAlias

import cffi

CData: TypeAlias = Any  # a C pointer, array or struct

ffi = cffi.FFI()


def loaded_file(name: str) -> Path:
    """The file that dlopen loaded for `name`, which is a path or a name that it searched for."""
    if os.sep not in name:
        mapped = re.findall(r"/.*", os.fsdecode(Path("/proc/self/maps").read_bytes()))
        name = next((path for path in mapped if os.path.basename(path).startswith(name)), name)
    return Path(name).resolve()


def load() -> SimpleNamespace:
    """Opens the library, and returns all its functions and constants."""
    name = os.environ.get("WISP_LIBRARY") or str(Path(__file__).with_name("lib") / "libwisp.so.0")
    part = "its library"
    try:
        # Without RTLD_NODELETE, cffi unloads it at exit, while its threads may still be running.
        library = ffi.dlopen(name, os.RTLD_NOW | os.RTLD_NODELETE)
        part = "its library's declarations"
        ffi.cdef((loaded_file(name).parent / "wisp/wisp.cdef").read_text(encoding="utf-8"))
        # cffi takes a lock at the first use of each name. Using them all now keeps a finalizer
        # from waiting for that lock in the thread that holds it.
        return SimpleNamespace(**{symbol: getattr(library, symbol) for symbol in dir(library)})
    except (OSError, AttributeError, cffi.CDefError) as error:
        cause = str(error).partition(".  Additionally")[0]  # the rest is about cffi's own search
        raise ImportError(
            f"wisp cannot load {part}: {cause}; install the package with pip, "
            "or set WISP_LIBRARY to a built libwisp.so"
        ) from None


lib = load()


def enum_names(enum: str, prefix: str = "WISP_") -> tuple[str, ...]:
    """The members of an enum that counts from 0, in lower case and without their prefix."""
    members = ffi.typeof(enum).elements
    names = (members[value].removeprefix(prefix).lower() for value in range(len(members)))
    return tuple(name for name in names if not name.endswith("count"))


def text(string: CData) -> str:
    """Copies a C string."""
    return str(ffi.string(string), errors="replace")

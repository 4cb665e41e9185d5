"""libwisp and its prototypes. ctypes lets go of the GIL during each call."""

import os
from ctypes import CDLL, POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from . import _structs as c

HANDLE = c_void_p
ERROR = POINTER(c.WispError)
MATRIX = POINTER(c.WispMatrix)
SETTINGS = POINTER(c.WispSetting), c_int
EXPORT = POINTER(c.WispExportOptions)
POWER = POINTER(c.WispPowerOptions), POINTER(c.WispPowerResult)
SOLVE = POINTER(c.WispSolveOptions), POINTER(c.WispSolveResult)

# The result, and then the arguments.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "wisp_version": (c_char_p,),
    "wisp_engine_list": (c_int, c_int, POINTER(c.WispEngineInfo), c_int),
    "wisp_engine_open": (HANDLE, POINTER(c.WispEngineOptions), ERROR),
    "wisp_engine_info": (POINTER(c.WispEngineInfo), HANDLE),
    "wisp_engine_interrupt": (None, HANDLE),
    "wisp_engine_close": (None, HANDLE),
    "wisp_matrix_free": (None, MATRIX),
    "wisp_power_defaults": (c.WispPowerOptions, HANDLE),
    "wisp_power": (c_bool, HANDLE, MATRIX, *POWER, ERROR),
    "wisp_solve_defaults": (c.WispSolveOptions, HANDLE),
    "wisp_solve": (c_bool, HANDLE, MATRIX, MATRIX, *SOLVE, ERROR),
    "wisp_scene_load": (HANDLE, c_char_p, *SETTINGS, ERROR),
    "wisp_scene_parse": (HANDLE, c_char_p, c_size_t, c_char_p, *SETTINGS, ERROR),
    "wisp_scene_info": (POINTER(c.WispSceneInfo), HANDLE),
    "wisp_scene_free": (None, HANDLE),
    "wisp_builtin_name": (c_char_p, c_int),
    "wisp_builtin_text": (c_char_p, c_int),
    "wisp_simulation_create": (HANDLE, HANDLE, HANDLE, ERROR),
    "wisp_simulation_destroy": (None, HANDLE),
    "wisp_simulation_advance_for": (c_bool, HANDLE, c_double, ERROR),
    "wisp_simulation_progress": (c.WispProgress, HANDLE),
    "wisp_simulation_diagnose": (c_bool, HANDLE, POINTER(c.WispDiagnostics), ERROR),
    "wisp_simulation_divergence_rate": (c_double, HANDLE),
    "wisp_simulation_judge": (None, HANDLE, ERROR, ERROR),
    "wisp_field_read": (c_bool, HANDLE, c_int, c_void_p, c_size_t, ERROR),
    "wisp_field_write": (c_bool, HANDLE, c_int, c_void_p, c_size_t, ERROR),
    "wisp_particles_read": (c_bool, HANDLE, c_void_p, c_size_t, ERROR),
    "wisp_export_open": (HANDLE, HANDLE, c_char_p, EXPORT, ERROR),
    "wisp_export_resume": (HANDLE, HANDLE, HANDLE, c_char_p, EXPORT, POINTER(HANDLE), ERROR),
    "wisp_export_frame": (c_bool, HANDLE, ERROR),
    "wisp_export_checkpoint": (c_bool, HANDLE, ERROR),
    "wisp_export_close": (c_bool, HANDLE, ERROR),
}


def load() -> CDLL:
    path = os.environ.get("WISP_LIBRARY") or Path(__file__).with_name("lib") / "libwisp.so.0"
    try:
        library = CDLL(str(path))
    except OSError as error:
        raise ImportError(
            f"wisp cannot load its library: {error}; install the package with pip, "
            "or set WISP_LIBRARY to a built libwisp.so"
        ) from None
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


lib = load()

"""wisp, a simulation engine: smoke, eigenvalues and linear systems on a CPU or a GPU."""

from ._diagnostics import Diagnostics, Probe
from ._eigen import Eigenpairs, power
from ._engines import EngineInfo, engines
from ._errors import Error, InputError, NotConvergedError, UnavailableError, WispWarning
from ._frame import Frame
from ._library import lib as _lib
from ._library import text as _text
from ._linear import Solution, Solver, solve
from ._ranks import Block
from ._scenes import Grid, scenes
from ._session import Attempt
from ._simulation import Simulation

__version__: str = _text(_lib.wisp_version())

__all__ = [
    "Attempt",
    "Block",
    "Diagnostics",
    "Eigenpairs",
    "EngineInfo",
    "Error",
    "Frame",
    "Grid",
    "InputError",
    "NotConvergedError",
    "Probe",
    "Simulation",
    "Solution",
    "Solver",
    "UnavailableError",
    "WispWarning",
    "engines",
    "power",
    "scenes",
    "solve",
]

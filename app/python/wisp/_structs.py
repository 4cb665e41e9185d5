"""The structs and the enums of wisp.h, member for member."""

from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_uint64,
    c_void_p,
)

PRECISIONS = ("f32", "f64")
FIELDS = ("density", "temperature", "velocity", "pressure", "vorticity", "solid")
METHODS = ("auto", "lu", "cholesky", "qr", "cg", "bicgstab", "gmres")
VERDICTS = ("solved", "singular", "not positive definite", "not converged")
PHASE_COUNT = 7
USUAL_COMPRESSION = -1


class WispError(Structure):
    _fields_ = (
        ("status", c_int),
        ("message", c_char * 2048),
    )


class WispNotes(Structure):
    _fields_ = (("text", c_char * 1024),)


class WispEngineOptions(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("device", c_int),
        ("precision", c_int),
        ("threads", c_int),
    )


class WispEngineInfo(Structure):
    _fields_ = (
        ("name", c_char * 32),
        ("index", c_int),
        ("device", c_char * 160),
        ("libraries", c_char * 256),
        ("is_gpu", c_bool),
        ("threads", c_int),
        ("precision", c_int),
        ("free_bytes", c_int64),
        ("reason", c_char * 512),
    )


class WispGrid(Structure):
    _fields_ = (
        ("dimensions", c_int),
        ("cells", c_int64 * 3),
        ("origin", c_double * 3),
        ("spacing", c_double),
    )


class WispSetting(Structure):
    _fields_ = (
        ("key", c_char_p),
        ("value", c_char_p),
        ("source", c_char_p),
    )


class WispSceneInfo(Structure):
    _fields_ = (
        ("grid", WispGrid),
        ("fps", c_double),
        ("frames", c_int64),
        ("records", c_int64),
        ("record_reals", c_int64),
        ("particles", c_int64),
        ("model", c_char_p),
        ("yaml", c_char_p),
        ("warnings", c_char_p),
        ("view", c_void_p),
        ("obstacles", c_int),
        ("obstacles_move", c_bool),
        ("has_formula_obstacle", c_bool),
        ("gives_resolution", c_bool),
        ("particle_rate", c_double),
        ("fields", c_int),
        ("exports_particles", c_bool),
        ("diagnostics_bytes", c_double),
        ("inputs", POINTER(c_char_p)),
    )


class WispProbe(Structure):
    _fields_ = (
        ("density", c_double),
        ("temperature", c_double),
        ("pressure", c_double),
        ("velocity", c_double * 3),
        ("vorticity", c_double * 3),
    )


class WispDiagnostics(Structure):
    _fields_ = (
        ("time", c_double),
        ("smoke", c_double),
        ("kinetic_energy", c_double),
        ("enstrophy", c_double),
        ("max_speed", c_double),
        ("steps", c_double),
        ("divergence", c_double),
        ("pressure_iterations", c_double),
        ("heat_flux", c_double * 2 * 3),
        ("forces", POINTER(c_double * 3)),
        ("probes", POINTER(WispProbe)),
        ("obstacle_count", c_int),
        ("probe_count", c_int),
    )


class WispProgress(Structure):
    _fields_ = (
        ("frame", c_int64),
        ("steps", c_int64),
        ("pressure_iterations", c_int64),
        ("missed_projections", c_int64),
        ("unbalanced_projections", c_int64),
        ("imbalance", c_double),
        ("imbalance_at", c_double * 3),
        ("time", c_double),
        ("seconds", c_double),
        ("phase_seconds", c_double * PHASE_COUNT),
        ("peak_memory_bytes", c_int64),
        ("steps_wanted", c_double),
    )


class WispExportOptions(Structure):
    _fields_ = (
        ("overwrite", c_bool),
        ("compression", c_int),
        ("notes", POINTER(WispNotes)),
    )


class WispMatrix(Structure):
    _fields_ = (
        ("rows", c_int64),
        ("cols", c_int64),
        ("is_complex", c_bool),
        ("values", POINTER(c_double)),
        ("starts", POINTER(c_int32)),
        ("columns", POINTER(c_int32)),
    )


class WispPowerOptions(Structure):
    _fields_ = (
        ("tolerance", c_double),
        ("max_iterations", c_int),
        ("iterations", c_int),
        ("count", c_int),
        ("shifted", c_bool),
        ("shift", c_double * 2),
        ("seed", c_uint64),
    )


class WispPowerResult(Structure):
    _fields_ = (
        ("values", WispMatrix),
        ("vectors", WispMatrix),
        ("residual", c_double),
        ("iterations", c_int),
        ("converged", c_bool),
        ("cause", c_char * 500),
        ("error_bounds", POINTER(c_double)),
        ("seconds", c_double),
    )


class WispSolveOptions(Structure):
    _fields_ = (
        ("method", c_int),
        ("tolerance", c_double),
        ("max_iterations", c_int),
    )


class WispSolveResult(Structure):
    _fields_ = (
        ("x", WispMatrix),
        ("method", c_int),
        ("residual", c_double),
        ("normal_residual", c_double),
        ("condition", c_double),
        ("iterations", c_int),
        ("verdict", c_int),
        ("cause", c_char * 496),
        ("backward_error", c_double),
        ("forward_error", c_double),
        ("warning", c_char * 256),
        ("notes", WispNotes),
        ("seconds", c_double),
    )

"""The include rule fails on what it should."""

import subprocess
import sys

import pytest
from conftest import ROOT


@pytest.mark.parametrize(
    ("path", "line", "sound"),
    [
        ("physics/a.c", '#include "solvers/cg.h"\n#include <math.h>', True),
        ("engine/cpu/a.c", "#include <omp.h>", True),
        ("solvers/a.c", '#include "physics/smoke.h"', False),
        ("solvers/a.c", '#include "engine/binding.h"', False),
        ("solvers/a.c", "#include <mkl.h>", False),
        ("engine/a.c", "#include <cblas.h>", False),
        ("physics/a.h", "#ifdef __CUDACC__", False),
        ("physics/a.c", "GPUEngine *e;", False),
        ("solvers/a.c", "#pragma omp parallel", False),
        ("solvers/a.c", "#include <cublas_v2.h>", False),
        ("physics/a.c", '#include "engine/cuda/gpu.h"', False),
        ("io/a.c", '#include "engine/array.h"', False),
        ("cli/a.c", '#include "api/objects.h"', False),
    ],
)
def test_the_rule(tmp_path, path, line, sound):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(line)
    command = [sys.executable, ROOT / "scripts/layers.py", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout[: len(path)]) == ((0, "") if sound else (1, path))

"""The include rule fails on what it should."""

import subprocess
import sys

import pytest
from conftest import ROOT


@pytest.mark.parametrize(
    ("path", "line", "sound"),
    [
        ("physics/a.c", '#include "solvers/linear/cg.h"\n#include <math.h>', True),
        ("engine/cpu/a.c", "#include <omp.h>", True),
        ("solvers/a.c", '#include "physics/smoke/smoke.h"', False),
        ("solvers/a.c", '#include "engine/binding.h"', False),
        ("solvers/a.c", "#include <mkl.h>", False),
        ("engine/a.c", "#include <cblas.h>", False),
        ("physics/a.h", "#ifdef __CUDACC__", False),
        ("physics/a.c", "GPUEngine *e;", False),
        ("solvers/a.c", "#pragma omp parallel", False),
        ("solvers/a.c", "#include <cublas_v2.h>", False),
        ("physics/a.c", '#include "engine/cuda/gpu.h"', False),
        ("examples/a.c", '#include "engine/cuda/gpu.h"', False),
        ("examples/my_engine/a.c", '#include "engine/cuda/gpu.h"', True),
        ("io/a.c", '#include "engine/array.h"', False),
        ("app/cli/commands/a.c", '#include "app/api/objects.h"', False),
        ("app/cli/commands/a.c", '#include "app/api/wisp.h"', True),
        ("app/api/a.c", '#include "app/cli/job.h"', False),
        ("app/selftest/a.c", "#include <omp.h>", False),
        ("io/mesh/a.c", '#include "physics/mesh/mesh.h"', True),
        ("io/mesh/a.c", '#include "physics/smoke/smoke.h"', False),
        ("physics/mesh/a.c", '#include "engine/array.h"', False),
        ("physics/mesh/a.c", '#include "physics/world.h"', False),
        ("render/ui/a.c", '#include "io/reader.h"', False),
        ("app/new/a.c", "", False),
    ],
)
def test_the_rule(tmp_path, path, line, sound):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(line)
    command = [sys.executable, ROOT / "scripts/layers.py", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout[: len(path)]) == ((0, "") if sound else (1, path))

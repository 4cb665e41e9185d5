"""The tree built by clang. Optimised, since some of its warnings come from the optimiser."""

import os

import pytest
from conftest import FULL, ROOT
from installed import run, users_environment


@pytest.mark.skipif(not FULL, reason="it builds the whole tree again")
def test_clang_builds_without_a_warning_and_gets_the_known_answers(tmp_path):
    flags = "-DWISP_CUDA=OFF", "-DWISP_TESTS=ON", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"
    env = users_environment()
    run("cmake", "-S", ROOT, "-B", tmp_path, *flags, env=env | {"CC": "clang"})
    run("cmake", "--build", tmp_path, "--parallel", os.cpu_count())
    for precision in "f32", "f64":
        run(tmp_path / "bin/wisp", "selftest", "--engine=cpu", f"--precision={precision}", env=env)

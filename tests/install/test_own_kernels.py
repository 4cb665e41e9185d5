"""A project of one's own, with several variants, on an installed wisp."""

import os
import subprocess

import pytest
from conftest import CACHE, OPENCL, ROOT
from installed import build, install, run


@pytest.mark.skipif(not OPENCL, reason="there is no OpenCL engine")
def test_its_kernels_keep_apart_from_the_librarys_and_are_checked_as_opencl(tmp_path):
    built = build(install(tmp_path), ROOT / "tests/install/own_kernels", tmp_path)
    program = (built / "mine").rename(tmp_path / "alone")
    env = os.environ | {"XDG_CACHE_HOME": str(CACHE)}
    assert run(program, "--engine", "opencl", "word", env=env) == "opencl 4 2 word 42\n"
    assert (
        run(program, "--precision=f64", "--engine=cpu", "--", "--engine=x")
        == "cpu 8 3 --engine=x 42\n"
    )

    header = tmp_path / "project/mine_kernels.h"
    header.write_text(header.read_text().replace("AT(a->x, at.i) += 1", "Real *x = &AT(a->x, 0)"))
    result = subprocess.run(["cmake", "--build", built], capture_output=True, text=True)
    assert result.returncode != 0
    assert "mine_kernels.h:9:" in result.stdout + result.stderr
    assert "address space" in result.stdout + result.stderr

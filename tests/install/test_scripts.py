"""The scripts that the README names."""

import os
import subprocess

import pytest
from conftest import ROOT


@pytest.mark.parametrize("script", ["build", "test"])
def test_an_old_cmake_is_told_what_to_install(tmp_path, script):
    (tmp_path / "cmake").write_text("#!/bin/sh\necho cmake version 3.22.1\n")
    (tmp_path / "cmake").chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run([ROOT / "scripts" / script], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "CMake 3.25 or later, and this is 3.22.1. Run 'pipx install cmake'" in done.stderr

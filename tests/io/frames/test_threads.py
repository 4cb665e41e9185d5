"""Exports on several threads need no thread-safe HDF5."""

import re

import pytest
from conftest import BUILD, SANITIZED


@pytest.mark.skipif(SANITIZED, reason="the sanitizers must be the first library")
def test_two_exports_at_once_are_never_both_in_hdf5(wisp):
    wisp.program = BUILD / "tests/test_api"
    wisp.env["LD_PRELOAD"] = str(BUILD / "tests/libwatch_hdf5.so")
    said = wisp()
    assert "OK ] two_simulations_on_two_threads" in said.stdout
    assert int(re.search(r"watched (\d+) calls", said.stderr)[1]) > 1000

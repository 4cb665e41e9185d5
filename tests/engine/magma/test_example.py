"""The MAGMA example on the simulator. tests/install links it with the real library."""

import numpy as np
import pytest
from conftest import BUILD

MODULES = BUILD / "tests/magma/modules"
pytestmark = pytest.mark.skipif(not MODULES.exists(), reason="there are no headers of MAGMA")


@pytest.fixture
def magma(wisp):
    wisp.env |= {"WISP_ENGINE_PATH": str(MODULES), "CUDASIM_FAIL": "cusolverDnCreate:1"}
    wisp.flags = ["--engine=magma"]
    return wisp


def test_it_passes_the_selftest_with_no_cusolver(magma):
    result = magma.json("selftest")
    assert (result["engine"], result["passed"]) == ("magma", True)


def test_it_solves_on_the_second_card_and_names_a_failure(magma):
    magma.write("a.txt", "4 1\n2 3\n")
    magma.write("b.txt", "6\n8\n")
    words = ["solve", "a.txt", "b.txt", "--method=lu", "--device=1"]
    magma(*words, "-o", "x.txt")
    assert np.loadtxt(magma.folder / "x.txt") == pytest.approx([1, 2])
    magma.env["CUDASIM_FAIL"] = "magma_dgetrf_gpu:-113"
    assert "MAGMA failed" in magma(*words, status=1).stderr

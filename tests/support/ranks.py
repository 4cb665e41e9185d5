"""Runs the program on several ranks, under Open MPI's launcher."""

import copy
import shutil

import pytest
from conftest import BUILD

HAS_MPI = (BUILD / "lib/wisp/mpi.so").exists() and shutil.which("mpirun") is not None
NEEDS_MPI = pytest.mark.skipif(not HAS_MPI, reason="this build has no MPI")

# Naming the transport saves the search for network cards, which takes longer than most tests.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_orte_execute_quiet": "1",
    "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI keeps memory to the end
}


def on_ranks(wisp, count):
    """The same program in the same folder, started on that many ranks."""
    many = copy.copy(wisp)
    many.program = "mpirun"
    many.flags = ["-n", str(count), str(wisp.program), *wisp.flags]
    many.env = wisp.env | MPI_SETTINGS
    return many

"""What CPack makes."""

import re

import pytest
from conftest import BUILD, CUDA, OPENCL
from installed import run


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    quick = "-D", "CPACK_ARCHIVE_THREADS=0"
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, *quick)
    return folder


def test_the_tarball_runs_where_it_is_unpacked(packages, wisp):
    run("tar", "xf", *packages.glob("*.tar.gz"), cwd=wisp.folder)
    (wisp.program,) = wisp.folder.glob("*/bin/wisp")
    assert wisp.json("run", "plume", "--resolution=16", "--frames=2")["frames"] == 2


def test_the_deb_needs_the_cpus_libraries_and_only_offers_the_others(packages):
    (deb,) = packages.glob("*.deb")
    depends, recommends, suggests = (
        run("dpkg-deb", "--field", deb, field) for field in ("Depends", "Recommends", "Suggests")
    )
    for name in "libhdf5", "libyaml", "libfftw3", "liblapacke", "libopenblas0-openmp", "libglfw3":
        assert name in depends
    assert not re.search("cuda|nvidia|opencl|clblast|mpi|-dev", depends)
    assert ("libclblast" in recommends, "cuda" in suggests) == (OPENCL, bool(CUDA))
    assert ("mpi" in suggests) == (BUILD / "lib/wisp/mpi.so").exists()
    assert " ./usr/bin/wisp\n" in run("dpkg-deb", "--contents", deb)

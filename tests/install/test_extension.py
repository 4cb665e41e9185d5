"""The examples of an engine that extends another, built outside the tree."""

import re
import shutil

import pytest
from conftest import BUILD, CUDA, FULL, ROOT
from installed import build, install, run


def test_the_counting_engine_is_found_passes_and_counts(wisp, tmp_path):
    prefix = install(tmp_path)
    built = build(prefix, prefix / "share/wisp/examples/counting_engine", tmp_path)
    wisp.program = prefix / "bin/wisp"
    assert "no such engine" in wisp.refusal("selftest", "--engine=counting", status=3)
    wisp.env["WISP_ENGINE_PATH"] = str(built / "engines")
    assert any(
        e["engine"] == "counting" and e["available"] for e in wisp.json("engines")["engines"]
    )
    result = wisp.json("selftest", "--engine=counting")
    assert (result["engine"], result["passed"]) == ("counting", True)

    def products(rounds):
        said = wisp("power", "--random=300", f"--iterations={rounds}", "--engine=counting").stderr
        calls, seconds = re.search(r"gemv: (\d+) calls, (\S+) s", said).groups()
        assert float(seconds) > 0
        return int(calls)

    assert products(57) - products(20) == 37


@pytest.mark.skipif(
    not (FULL and CUDA and shutil.which("micromamba")), reason="for --full, with micromamba"
)
def test_the_magma_engine_links_with_the_real_magma(wisp, tmp_path):
    library = BUILD / "magma-library"
    if not library.exists():
        toolkit = re.search(r"release (\d+)", run(f"{CUDA}/nvcc", "--version"))[1]
        packages = ["libmagma=2.9.0", f"cuda-version={toolkit}"]
        run(
            "micromamba",
            "create",
            "-qy",
            "--no-deps",
            "-p",
            library,
            "-c",
            "conda-forge",
            *packages,
        )
    prefix = install(tmp_path)
    places = [f"-DMAGMA_INCLUDE={ROOT}/build/magma/include", f"-DCMAKE_LIBRARY_PATH={library}/lib"]
    built = build(prefix, prefix / "share/wisp/examples/magma_engine", tmp_path, *places)
    assert "libmagma" in run("readelf", "--dynamic", built / "engines/magma-f64.so")
    wisp.program = prefix / "bin/wisp"
    wisp.env["WISP_ENGINE_PATH"] = str(built / "engines")
    listed = [e for e in wisp.json("engines")["engines"] if e["engine"] == "magma"]
    assert listed
    assert all(e["available"] or "NVIDIA driver" in e["reason"] for e in listed)

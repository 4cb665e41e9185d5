"""An installed tree that has been moved, used from outside the checkout."""

import math
import os
import re
import shutil

import pytest
from conftest import BUILD, FULL, ROOT
from installed import build, install, run
from support.ranks import NEEDS_MPI, on_ranks

EMBEDDED = "8 cells on, the density is 1\nx = 1, 2\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("tree"))


def test_it_runs_a_scene_with_its_own_libraries(prefix, wisp):
    wisp.program = prefix / "bin/wisp"
    wisp.env["LD_DEBUG"] = "files"
    scene = prefix / "share/wisp/scenes/tunnel.yaml"
    said = wisp("run", scene, "--resolution=24", "--frames=2", "-o", "out.h5").stderr
    assert (wisp.folder / "out.h5").exists()
    loaded = re.findall(r"calling init: (.*(?:libwisp|cpu-f32).*)", said)
    assert len(loaded) == 2
    assert all(path.startswith(str(prefix)) for path in loaded)


def test_no_installed_text_names_the_checkout(prefix):
    for path in *prefix.glob("lib/cmake/wisp/*"), prefix / "lib/pkgconfig/wisp.pc":
        assert not re.search(re.escape(str(ROOT)) + "/(?!build/cuda-wheels)", path.read_text()), (
            path
        )


def test_no_binary_looks_for_libraries_in_the_working_folder(prefix):
    for top in BUILD, prefix:
        for path in top / "bin/wisp", top / "lib/libwisp.so", *top.glob("lib/wisp/*.so"):
            for listed in re.findall(r"R(?:UN)?PATH +(.*)", run("objdump", "-p", path)):
                assert all(entry.startswith(("/", "$ORIGIN")) for entry in listed.split(":")), path


def test_the_library_has_a_soname_and_exports_what_its_header_declares(prefix):
    library = prefix / "lib/libwisp.so"
    assert re.search(r"SONAME +libwisp\.so\.0\n", run("objdump", "-p", library))
    exported = set(run("nm", "-D", "--defined-only", "-j", library).split())
    assert exported == set(re.findall(r"\b(wisp_\w+)\(", (prefix / "include/wisp.h").read_text()))
    for module in prefix.glob("lib/wisp/cpu-*.so"):
        assert run("nm", "-D", "--defined-only", "-j", module).split() == ["wisp_module"]


def test_pkg_config_serves_a_program_in_cxx(tmp_path):
    prefix = install(tmp_path, "moved")
    (tmp_path / "main.cpp").write_text(
        "#include <wisp.h>\n#include <iostream>\n"
        "int main() { WispError e{}; WispEngineOptions o{};\n"
        'o.name = "cpu";\n'
        "std::cout << wisp_engine_info(wisp_engine_open(&o, &e))->name << wisp_version(); }"
    )
    env = os.environ | {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", "wisp", env=env).split()
    strict = "-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror"
    run("c++", *strict, "main.cpp", *flags, f"-Wl,-rpath,{prefix}/lib", cwd=tmp_path)
    assert run(tmp_path / "a.out") + "\n" == "cpu" + run(
        "pkg-config", "--modversion", "wisp", env=env
    )


def test_the_examples_build_against_it(prefix, tmp_path):
    built = build(prefix, prefix / "share/wisp/examples", tmp_path, "-DCMAKE_BUILD_TYPE=None")
    assert run(built / "embedding", cwd=tmp_path) == EMBEDDED
    for variant in "cpu_f32", "cpu_f64":
        eigenvalue = float(run(built / variant / "power").split()[1])
        assert eigenvalue == pytest.approx(2 + math.sqrt(2), rel=1e-5)
        assert float(run(built / variant / "columns").split()[1]) == pytest.approx(3 / 5)


@pytest.mark.skipif(not FULL, reason="it compiles every algorithm twice")
def test_a_whole_new_engine_builds_against_it_and_passes(prefix, wisp, tmp_path):
    project = shutil.copytree(ROOT / "tests/install/new_engine", tmp_path / "source")
    built = build(prefix, project, tmp_path, "-DCMAKE_BUILD_TYPE=None")
    wisp.env["WISP_ENGINE_PATH"] = str(built / "engines")
    assert wisp.json("selftest", "--engine=mine")["passed"]


@NEEDS_MPI
def test_it_runs_on_ranks_and_so_does_a_variant_program_built_against_it(prefix, wisp, tmp_path):
    wisp.program = prefix / "bin/wisp"
    assert on_ranks(wisp, 2).json("run", "plume2d", "--resolution=8", "--frames=1")["ranks"] == 2
    wisp.program = build(prefix, ROOT / "tests/install/on_ranks", tmp_path) / "count_ranks"
    assert on_ranks(wisp, 3)().stdout == "0 + 1 + ... = 3\n"


def test_the_man_page_has_every_command_and_flag(prefix):
    page = (prefix / "share/man/man1/wisp.1").read_text().replace("\\-", "-")
    table = (ROOT / "app/cli/flags.c").read_text()
    for flag in re.findall(r'\{"(--[\w-]+)"', table):
        assert re.search(rf"^\.B (-\w, )?{flag}\b.*\n\\&\w", page, re.M), flag
    for command in re.findall(r"command_(\w+)\}", table):
        assert f"\n.SS wisp {command} " in page


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("s", {"scenes", "solve", "selftest"}),
        ("run --res", {"--resume", "--resolution"}),
        ("solve --res", set()),
        ("demo plu", {"plume", "plume2d", "plum.yaml"}),
        ("solve --method c", {"cholesky", "cg"}),
        ("run x --engine = c", {"cpu", "cuda"}),
        ("run x --precision =", {"f32", "f64"}),
    ],
)
def test_bash_completes(prefix, wisp, words, wanted):
    wisp.write("plum.yaml", "")
    script = (
        'source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _wisp "$2"; '
        'echo "${COMPREPLY[@]}"'
    )
    files = prefix / "share/bash-completion/completions/wisp", prefix / "bin/wisp"
    said = run("bash", "-c", script, "-", *files, *words.split(), cwd=wisp.folder, env=wisp.env)
    assert set(said.split()) == wanted

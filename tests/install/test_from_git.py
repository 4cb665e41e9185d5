"""pip and FetchContent, from a git URL. Both build without optimising, which is far quicker."""

import shutil
import sys

import pytest
from conftest import ROOT
from installed import build, run, users_environment

LEAN = "-DWISP_CUDA=OFF", "-DWISP_OPENCL=OFF"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """A repository of the files as they are, committed or not."""
    folder = tmp_path_factory.mktemp("git") / "wisp"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", "build", ".*_cache"))
    who = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for words in ("init", "-b", "main"), ("add", "."), (*who, "commit", "-m", "All"):
        run("git", *words, cwd=folder)
    return folder.as_uri()


def test_pip_installs_a_package_that_stands_alone(url, tmp_path):
    run(sys.executable, "-m", "venv", "--system-site-packages", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    env = users_environment()
    env |= {"CMAKE_ARGS": " ".join(LEAN), "SKBUILD_CMAKE_BUILD_TYPE": "None"}
    run(python, "-m", "pip", "install", f"git+{url}", env=env)
    env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    script = (
        "import wisp, importlib.metadata as m; assert m.version('wisp') == wisp.__version__\n"
        "sim = wisp.Simulation('plume', set={'domain.resolution': 12})\n"
        "print(next(sim.frames())['density'].shape, wisp.solve([[4]], [2]).x)\n"
        "print(wisp.Engine().asarray([1, 2]).sum())"
    )
    assert run(python, "-c", script, cwd=tmp_path, env=env) == "(8, 12, 8) [0.5]\n3\n"
    assert list(tmp_path.glob("venv/lib/*/site-packages/wisp/py.typed"))


def test_a_project_pulls_it_in_by_fetchcontent(url, tmp_path):
    project = shutil.copytree(ROOT / "tests/install/fetching", tmp_path / "source")
    for name in "example.h", "columns_kernels.h", "embedding/embedding.c":
        shutil.copy(ROOT / "examples" / name, project)
    shutil.copy(ROOT / "examples/columns.c", project / "mine.c")
    (project / "mine_kernels.h").symlink_to("columns_kernels.h")
    flags = *LEAN, "-DWISP_VIEW=OFF", "-DCMAKE_BUILD_TYPE=None", f"-DWISP_URL={url}"
    built = build("", project, tmp_path, *flags)
    assert float(run(built / "mine").split()[1]) == pytest.approx(3 / 5)
    assert run(built / "embedding", cwd=tmp_path).endswith("x = 1, 2\n")

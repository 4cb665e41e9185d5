"""An installed tree that has been moved, and projects outside the checkout that build on it."""

import os
import shutil
import subprocess

from conftest import BUILD


def run(*words, **options):
    result = subprocess.run([*map(str, words)], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def users_environment():
    """Without what CTest and CI tell the tests, which a user's own build would not have."""
    return {k: v for k, v in os.environ.items() if not k.startswith("WISP_") and k != "CI"}


def install(folder, name="moved here"):
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / name)


def build(prefix, project, folder, *flags):
    """Builds a copy of the project, and gives its build folder."""
    shutil.copytree(project, folder / "project")
    flags = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Release", *flags]
    run("cmake", "-S", folder / "project", "-B", folder / "build", *flags)
    run("cmake", "--build", folder / "build")
    return folder / "build"

"""How the package finds its library and the library's declarations, and what it says if not."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import BUILD
from package import wisp

LIBRARY = BUILD / "lib/libwisp.so.0"


def import_wisp(library, **env):
    command = [sys.executable, "-B", "-Werror", "-c", "import wisp; print(wisp.__version__)"]
    env = os.environ | {"WISP_LIBRARY": str(library), **env}
    return subprocess.run(command, env=env, capture_output=True, text=True)


def test_the_library_may_be_a_link_or_a_name_on_the_search_path(tmp_path):
    (tmp_path / "link.so").symlink_to(LIBRARY)
    for library in tmp_path / "link.so", "libwisp.so":
        result = import_wisp(library, LD_LIBRARY_PATH=str(LIBRARY.parent))
        assert (result.stdout, result.stderr) == (f"{wisp.__version__}\n", "")


@pytest.mark.parametrize(
    ("library", "declarations", "cause"),
    [
        ("absent.so", None, "absent.so: cannot open"),
        (LIBRARY.name, None, "wisp/wisp.cdef"),
        (LIBRARY.name, "void wisp_absent(void);", "wisp_absent"),
        (LIBRARY.name, "not C", "cannot parse"),
    ],
)
def test_a_missing_part_is_an_import_error_that_names_it(tmp_path, library, declarations, cause):
    shutil.copy(LIBRARY, tmp_path)
    if declarations:
        (tmp_path / "wisp").mkdir()
        (tmp_path / "wisp/wisp.cdef").write_text(declarations)
    message = import_wisp(tmp_path / library).stderr.partition("ImportError: wisp cannot load")[2]
    assert cause in message
    assert "set WISP_LIBRARY" in message

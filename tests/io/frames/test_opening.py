"""The Python examples of docs/opening.md, as they stand, on a run that is known in closed form."""

import re
import shlex

import drift
import numpy as np
import pytest
from conftest import ROOT, SANITIZED
from PIL import Image
from readers import need

PAGE = (ROOT / "docs/opening.md").read_text()
FRAMES = 4
pytestmark = pytest.mark.skipif(SANITIZED, reason="nearly all of its time is Python's")


def example(heading, language):
    return re.search(rf"^#+ {heading}.*?^```{language}\n(.*?)^```", PAGE, re.S | re.M)[1]


def names_after(heading):
    names = {}
    exec(example(heading, "python"), names)
    return names


@pytest.fixture(autouse=True)
def files(wisp, monkeypatch):
    """Those of the page's command, with the drift in the place of the plume."""
    command = example("Opening", "sh").replace("plume", wisp.write("s.yaml", drift.scene()))
    smaller = f"--resolution={max(drift.CELLS)}", f"--frames={FRAMES}", "--set=output.every=1"
    wisp(*shlex.split(command)[1:], *smaller)
    monkeypatch.chdir(wisp.folder)


def test_the_plot():
    need("matplotlib").use("agg")
    names = names_after("A slice and a diagnostic")
    density = drift.fields_at(FRAMES, 3)["density"]
    (picture,), (line,) = names["left"].images, names["right"].lines
    np.testing.assert_array_equal(picture.get_array(), density[2])
    assert list(picture.get_extent()) == [-1, -1 + 11 / 8, 2, 2 + 17 / 8]
    wanted = [[frame / drift.FPS, density.sum() * drift.H**3] for frame in range(FRAMES + 1)]
    np.testing.assert_allclose(line.get_xydata(), wanted, rtol=1e-5)
    with Image.open("plume.png") as saved:
        assert np.std(saved) > 0


def test_vtk():
    need("vtkmodules.vtkIOHDF")
    names = names_after("VTK")
    wanted = drift.fields_at(FRAMES, 3)
    np.testing.assert_array_equal(names["velocity"], wanted["velocity"].reshape(-1, 3))
    density = names["vtk_to_numpy"](names["cells"].GetArray("density"))
    np.testing.assert_array_equal(density, wanted["density"].ravel())


def test_openvdb():
    need("pyopenvdb")
    names = names_after("OpenVDB")
    np.testing.assert_array_equal(names["values"].T, drift.fields_at(2, 3)["density"])
    assert names["first_centre"] == tuple(np.add(drift.ORIGIN, drift.H / 2))

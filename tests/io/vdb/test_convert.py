"""`wisp convert`, and the options that it shares with --vdb, as OpenVDB's own module reads them."""

import numpy as np
import pytest
from readers import h5py_records, need, vdb_grids

CELLS = (20, 12, 10)
SCENE = """
domain: {size: [2, 1.2, 1], origin: [1, 2, 3], resolution: 20, boundary: open}
time: {fps: 30, frames: 3}
output: {fields: [density, temperature, velocity, fuel, flame, cyan, magenta, yellow]}
fluid: {ambient: {temperature: 300}}
combustion: {heat: 1500, smoke: 0}
initial: {velocity: [0.1, 0.2, 0.3]}
emitters:
  - {sphere: {center: [1.5, 2.4, 3.3], radius: 0.25}, density: 1, color: [1, 0.5, 0]}
  - {sphere: {center: [2.5, 2.8, 3.6], radius: 0.2}, fuel: 1, temperature: 900}
"""


@pytest.fixture
def fields(wisp):
    """Those of the last frame, as [x, y, z]."""
    wisp("run", wisp.write("s.yaml", SCENE), "-o", "s.h5", "--vdb=run%d.vdb")
    last = h5py_records(wisp.folder / "s.h5")[-1]
    return {name: values.swapaxes(0, 2) for name, values in last.fields.items()}


def converted(wisp, *flags):
    wisp("convert", "s.h5", "-o", "f%d.vdb", "--from=3", "--overwrite", *flags)
    return vdb_grids(wisp.folder / "f3.vdb")[0]


def values_of(grid, cells=CELLS):
    values = np.empty((*cells, *np.shape(grid.background)), np.float32)
    grid.copyToArray(values)
    return values


def test_the_grids_have_the_names_and_units_that_other_programs_expect(wisp, fields):
    assert wisp.json("convert", "s.h5", "-o", "f%d.vdb", "--from=1", "--to=3")["files"] == 3
    assert not (wisp.folder / "f0.vdb").exists()
    for name in ("run3.vdb", "f3.vdb"):
        grids, metadata = vdb_grids(wisp.folder / name)
        plain = {"density", "temperature", "velocity", "fuel", "flame"}
        assert set(grids) == plain | {"vel", "color", "Cd"}
        for field in plain:
            np.testing.assert_array_equal(values_of(grids[field]), fields[field], field)
        assert (metadata["frame"], metadata["fps"], metadata["up_axis"]) == (3, 30, "y")
    assert grids["temperature"].background == 300
    assert grids["temperature"].activeVoxelCount() == (fields["temperature"] != 300).sum() < 2000
    assert (grids["temperature"]["kelvin_per_unit"], grids["vel"]["unit"]) == (1, "m/s")
    alone = need("pyopenvdb").read(str(wisp.folder / "f3.vdb"), "vel")
    np.testing.assert_array_equal(values_of(alone), fields["velocity"])
    color = values_of(grids["Cd"])[fields["density"] > 0.01]
    np.testing.assert_allclose(color, [[1, 0.5**2.2, 0]] * len(color), atol=1e-4)
    assert set(converted(wisp, "--fields=flame,cyan")) == {"flame", "cyan"}


def test_half_floats_are_the_nearest_and_only_smoke_and_flame_are_kept(wisp, fields):
    grids = converted(wisp, "--vdb-half", "--vdb-clip=0.01")
    kept = (fields["density"] > 0.01) | (fields["flame"] > 0.01)
    assert 100 < kept.sum() == grids["vel"].activeVoxelCount() < 400
    for name in ("density", "flame", "temperature", "velocity"):
        wanted = fields[name].astype(np.float16).astype(np.float32)
        wanted[~kept] = 300 * (name == "temperature")
        np.testing.assert_array_equal(values_of(grids[name]), wanted, name)
        assert grids[name].saveFloatAsHalf
    wisp("run", "s.yaml", "--vdb=r%d.vdb", "--vdb-half", "--vdb-clip=.01", "--vdb-fields=vel")
    again = vdb_grids(wisp.folder / "r3.vdb")[0]
    assert set(again) == {"velocity", "vel"}
    np.testing.assert_array_equal(values_of(again["vel"]), values_of(grids["vel"]))


def test_z_up_turns_places_and_vectors_by_a_right_angle_about_x(wisp, fields):
    grids = converted(wisp, "--up=z")
    for cell in [(0, 0, 0), (4, 3, 2), (19, 11, 9), (15, 8, 6)]:
        x, y, z = np.add([1, 2, 3], 0.1 * np.add(cell, 0.5))
        voxel = grids["density"].transform.worldToIndexCellCentered((x, -z, y))
        assert grids["density"].transform.indexToWorld(voxel) == pytest.approx((x, -z, y))
        assert grids["density"].getAccessor().getValue(voxel) == fields["density"][cell]
        u, v, w = fields["velocity"][cell]
        assert grids["velocity"].getAccessor().getValue(voxel) == (u, -w, v)
    assert grids["velocity"].activeVoxelCount() == np.prod(CELLS)


def test_what_cannot_be_written_is_refused(wisp, fields):
    convert = "convert", "s.h5", "-o", "f%d.vdb"
    assert "there are density, temperature" in wisp.refusal(*convert, "--fields=pressure")
    assert "not be after" in wisp.refusal(*convert, "--from=2", "--to=1")
    assert "wisp render" in wisp.refusal("convert", "s.h5", "-o", "f%d.png")
    assert "a place for its number" in wisp.refusal("convert", "s.h5", "-o", "f.vdb")
    assert "--overwrite" in wisp.refusal("convert", "s.h5", "-o", "run%d.vdb")
    assert "need --vdb" in wisp.refusal("run", "s.yaml", "--up=z")
    large = "--set=initial.density=1e5", "--vdb=f%d.vdb", "--vdb-half"
    assert "only 65504" in wisp("run", "s.yaml", *large, status=2).stderr
    assert not list(wisp.folder.glob("f*"))

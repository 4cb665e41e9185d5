"""Distance fields of meshes, against closed forms."""

import itertools

import numpy as np
import pytest
from conftest import ROOT
from fields import BAND, TURN, assert_field, box_distance, run, sample
from meshes import ARC, OPEN, area_vectors, box, joined, lathe, shared, shuffled, sphere

CUBE = box(-4, 4)


def assert_same(mesh, other):
    np.testing.assert_allclose(sample(mesh).values, sample(other).values, atol=1e-6)


def volume(field, spacing=1):
    return np.clip(0.5 - field.distance, 0, 1).sum() * spacing**3


@pytest.mark.parametrize("band", [0.25, 4, 30])
@pytest.mark.parametrize("turn", [np.eye(3), TURN])
def test_box(turn, band):
    low, high = [-6, -5.5, -3], [5, 6, 4.25]
    field = sample(box(low, high, 3) @ turn.T, band=band)
    assert_field(field, lambda x: box_distance(x @ turn, low, high), band=band)


@pytest.mark.parametrize(("scale", "shift"), [(0.1, 0.3), (1e-7, 0), (1e7, 0), (0.01, 1e4)])
def test_units_and_place_do_not_matter(scale, shift):
    field = sample(CUBE * scale + shift, origin=[shift - 10 * scale] * 3, spacing=scale)
    assert_field(field, lambda x: box_distance((x - shift) / scale, -4, 4) * scale, scale)
    assert (field.distance == 0).sum() == 9**3 - 7**3


@pytest.mark.parametrize(
    ("n", "origin"),
    [
        ((21, 21, 1), (-10, -10, 0)),
        ((21, 21, 1), (-10, -10, 9)),
        ((9, 4, 5), (0, 1, 2)),
        ((2, 2, 2), (0, 0, 0)),
        ((3, 3, 3), (-50, 0, 0)),
    ],
)
def test_lattice_covers_any_part(n, origin):
    assert_field(sample(box(-7, 7, 5), n, origin), lambda x: box_distance(x, -7, 7))


@pytest.mark.parametrize("mesh", [CUBE, box(-4, 4, 3), box(-4, 4, 8), shuffled(box(-4, 4, 2))])
def test_normals_on_the_surface_are_the_mean_of_the_sides(mesh):
    rounded = (mesh * 0.1).astype(np.float32).astype(float)
    field = sample(rounded, origin=(-1, -1, -1), spacing=0.1)
    on = abs(field.x).max(-1).round(9) == 0.4
    assert np.array_equal(field.distance == 0, on)
    outward = np.trunc(field.x[on] * 2.51)
    outward /= np.linalg.norm(outward, axis=-1, keepdims=True)
    np.testing.assert_allclose(field.normal[on], outward, atol=1e-6)


FIN = np.array([[[-4, -4, -4], [4, -4, -4], [0, 0, 1]]])
DAMAGED = {
    **{f"lacks triangle {t}": np.delete(CUBE, t, 0) for t in range(12)},
    **{f"shuffled {seed}": shuffled(CUBE, seed=seed) for seed in range(4)},
    **{f"lacks 0 and {t}": shuffled(np.delete(CUBE, [0, t], 0)) for t in (1, 2, 3)},
    "inside out": CUBE[:, ::-1],
    "finer": box(-4, 4, 5),
    "holes that touch": np.delete(box(-4, 4, 4), [0, 1, 10, 11, 20, 21], 0),
    "opposite holes": np.delete(box(-4, 4, 2), [0, 1, 8, 9], 0),
    "concave hole": np.delete(box(-4, 4, 5), np.r_[0:12, 18:22, 28:32, 38:40], 0),
    "repeated faces": joined(CUBE, CUBE[:5], CUBE[3:8, ::-1]),
    "degenerate faces": joined(CUBE, CUBE[:, [0, 0, 1]], [[[-4, 4, 4], [1, 4, 4], [4, 4, 4]]]),
    "T-junctions": joined(CUBE[2:], box(-4, 4, 3)[:18]),
    "inner fin": joined(CUBE, FIN),
    "buried part": joined(CUBE, sphere(2)),
    "buried sheet": joined(CUBE, lathe([1, 2, 2.5], [0, 1, 2])[:, ::-1]),
    "two halves": joined(box(-4, [1, 4, 4]), box([1, -4, -4], 4)),
    "two halves, cut apart": joined(box(-4, [1, 4, 4], 2), box([1, -4, -4], 4, 3)),
    "overlapping halves": joined(box(-4, [2, 4, 4]), box([-1, -4, -4], 4)[:, ::-1]),
    "blocks": joined(*(box(c, np.add(c, 2)) for c in itertools.product([-4, -2, 0, 2], repeat=3))),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_cube_is_the_cube(name):
    assert_same(DAMAGED[name], CUBE)


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_cube_turned_and_rounded(name):
    field = sample((DAMAGED[name] @ TURN.T).astype(np.float32).astype(float))
    assert_field(field, lambda x: box_distance(x @ TURN, -4, 4))


def test_seams_are_sewn():
    noise = np.random.default_rng(0).uniform(-1e-5, 1e-5, CUBE.shape)
    assert_field(sample(CUBE + noise), lambda x: box_distance(x, -4, 4), tolerance=1e-4)


def test_sphere_with_many_holes():
    whole = sphere(8, 24)
    field = sample(shuffled(whole)[len(whole) // 20 :])
    assert_field(field, lambda x: np.linalg.norm(x, axis=-1) - 8, tolerance=0.06)


def test_slanting_slivers():
    def exact(x):
        x = x @ TURN
        q = np.stack([np.hypot(x[..., 0], x[..., 1]), x[..., 2]], -1)
        return box_distance(q, [-5, -7], [5, 7])

    cylinder = lathe([0, 5, 5, 0], [-7, -7, 7, 7], 500)
    assert_field(sample(cylinder @ TURN.T), exact, tolerance=1e-3)


def blocks_distance(x, boxes):
    """Of a union of boxes: inside, that from the nearest empty cell between their planes."""
    planes = [sorted({-99, 99, *(end[a] for b in boxes for end in b)}) for a in range(3)]
    cells = [np.array(c).T for c in itertools.product(*map(itertools.pairwise, planes))]
    empty = [c for c in cells if all(box_distance(c.mean(0), *b) > 0 for b in boxes)]
    gap = [np.min([box_distance(x, *b) for b in group], 0).clip(0) for group in (boxes, empty)]
    return gap[0] - gap[1]


@pytest.mark.parametrize("turn", [np.eye(3), TURN])
@pytest.mark.parametrize("seed", range(8))
def test_union_of_boxes_that_cross_and_touch(seed, turn):
    rng = np.random.default_rng(seed)
    boxes = [np.sort([rng.choice([-6, -3, 0, 2, 6], 2, False) for _ in "xyz"]).T for _ in range(5)]
    mesh = joined(*(box(*b, rng.integers(1, 4)) for b in boxes))
    assert_field(sample(mesh @ turn.T), lambda x: blocks_distance(x @ turn, boxes))


def test_union_of_spheres_has_no_crack():
    field = sample(joined(sphere(5, 24) + [3, 0, 0], sphere(5, 24) - [3, 0, 0]), band=9)
    x = np.arange(-2, 3)
    np.testing.assert_allclose(field.distance[10 + x, 10, 10], -np.hypot(x, 4), atol=0.02)


@pytest.mark.parametrize("flipped", [0, 0.2, 1])
def test_cavity_with_an_island(flipped):
    def exact(x):
        shell = np.maximum(box_distance(x, -8, 8), -box_distance(x, -5, 5))
        return np.minimum(shell, box_distance(x, -1, 1))

    mesh = joined(box(-8, 8, 3)[1:], box(-5, 5, 3)[1:, ::-1], box(-1, 1, 3))
    assert_field(sample(shuffled(mesh, flipped)), exact)


@pytest.mark.parametrize("turn", [np.eye(3), TURN])
@pytest.mark.parametrize("half", [0.05, 1e-4, 1e-6])
def test_plate_far_thinner_than_a_spacing(half, turn):
    high = np.array([6, 5, half])
    field = sample(box(-high, high) @ turn.T)
    assert_field(field, lambda x: box_distance(x @ turn, -high, high))


@pytest.mark.parametrize("height", [0, 0.3])
def test_sheet(height):
    low, high = [-5, -5, height], [5, 5, height]
    plate = box(low, high)[-2:]
    field = sample(plate)
    assert_field(field, lambda x: box_distance(x, low, high))
    assert (field.normal[5:16, 5:16, 10] == [0, 0, -1 if height else 1]).all()
    assert_same(shuffled(box(low, high, 4)[-32:]), plate)
    assert_same(joined(plate, plate[:, ::-1]), plate)


def test_fin_on_a_solid_stays():
    low, high = [4, -4, 4], [9, 4, 4]
    field = sample(joined(CUBE, box(low, high)[-2:]))
    assert_field(field, lambda x: np.minimum(box_distance(x, -4, 4), box_distance(x, low, high)))


@pytest.mark.parametrize("name", OPEN)
def test_open_mesh_stays_a_sheet(name):
    mesh = OPEN[name]
    field = sample(shuffled(mesh))
    assert field.distance.min() >= 0
    assert field.distance.min() < 0.5
    assert (field.distance[10, 10, 10:12] > 1).all()


def test_long_tube_is_open_at_its_end():
    field = sample(OPEN["long tube"], (1, 1, 1), (0, 0, 30))
    assert field.distance.item() == pytest.approx(1.5 * np.cos(np.pi / 32))


def test_limbs_and_lids_are_solid():
    limb, dome = lathe([2, 2], [-9, -3]), lathe(3 * np.cos(ARC), 4 + 3 * np.sin(ARC))
    along = sample(joined(CUBE, limb, dome)).distance[10, 10]
    np.testing.assert_allclose(along[[1, 2, 4, 14, 16, 17]], [0, -1, -2, -3, -1, 0], atol=0.03)


def filled(path, low, high):
    spacing = (high - low).max() / 128
    n = tuple(((high - low) / spacing).astype(int) + 5)
    field = sample(path, n, low - 1.5 * spacing, spacing)
    return field, volume(field, spacing)


def sample_shared(name):
    path, row = shared(name)
    low, high = (np.array([float(row[a + end]) for a in "xyz"]) for end in ("min", "max"))
    return *filled(path, low, high), float(row["volume"])


@pytest.mark.parametrize(
    "name", ["spot.obj", "spot_quads.obj", "moon_ascii.stl", "plate_holes.stl"]
)
def test_real_meshes_fill_their_volume(name):
    _, measured, listed = sample_shared(name)
    assert measured == pytest.approx(listed, rel=0.005)


def test_real_teapot_is_solid_up_to_its_lid():
    field, measured, listed = sample_shared("teapot.stl")
    assert measured == pytest.approx(listed, rel=0.03)
    x, y, z = np.moveaxis(field.x, -1, 0)
    assert set(field.distance[(np.hypot(x, y) < 1) & (z > 4) & (z < 24)]) == {-BAND}


def test_glider_is_closed_and_solid():
    path = ROOT / "scenes/glider.obj"
    mesh = np.array(run(path).stdout.split(), float).reshape(-1, 3, 3)
    assert abs(area_vectors(mesh).sum(0)).max() < 1e-12
    parts = (area_vectors(mesh) * mesh[:, 0]).sum() / 3  # counts their overlaps twice
    _, measured = filled(path, mesh.min((0, 1)), mesh.max((0, 1)))
    assert 0.7 * parts < measured < parts


@pytest.mark.parametrize(
    ("spacing", "band", "cause"),
    [(0, 4, b"positive spacing"), (1, "nan", b"and band"), (1e-12, 4, b"out of all scale")],
)
def test_refusals(spacing, band, cause):
    result = run(CUBE, 2, 2, 2, 0, 0, 0, spacing, band)
    assert result.returncode == 2
    assert cause in result.stderr

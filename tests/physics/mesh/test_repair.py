"""Solids with holes, flaps and repeated faces stay solid."""

import numpy as np
import pytest
from damage import Damage
from fields import TURN, assert_field, box_distance, sample
from meshes import OPEN, box, joined, lathe, patch, shuffled, sphere

ANGLES = np.linspace(0, 2 * np.pi, 17)
SOLIDS = {
    "box": (box(-7, 7, 8), lambda x: box_distance(x, -7, 7)),
    "sphere": (sphere(8, 6), lambda x: np.linalg.norm(x, axis=-1) - 8),
    "torus": (
        lathe(5.5 + 3.5 * np.cos(ANGLES), 3.5 * np.sin(ANGLES)),
        lambda x: np.hypot(np.hypot(x[..., 0], x[..., 1]) - 5.5, x[..., 2]) - 3.5,
    ),
}


def assert_fills(mesh, exact, turn):
    """Leaves out the nodes that lie between a curved surface and its triangles."""
    field = sample(mesh @ turn.T, origin=(-10.1, -10.2, -10.3), band=1)
    distance = exact(field.x @ turn)
    wrong = ((field.distance < 0) != (distance < 0)) & (abs(distance) > 0.3)
    assert wrong.sum() < 0.02 * (distance < 0).sum()


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("name", SOLIDS)
def test_holes_and_flaps_leave_a_solid(name, seed):
    whole, exact = SOLIDS[name]
    damage = Damage(whole, seed)
    rng = damage.rng
    for _ in range(rng.integers(1, 7)):
        rim = damage.cut_hole(rng.integers(1, 5))
        for edge in [rim, rim[::-1], rim, damage.any_edge()][: rng.integers(1, 5)]:
            add = rng.choice([damage.add_fan, damage.add_strip, damage.add_chords])
            add(damage.walk(edge, rng.integers(0, 4)), rng.choice([-1, 1]) * rng.uniform(0.3, 2))
    assert_fills(damage.triangles(), exact, TURN if seed % 2 else np.eye(3))


def without(mesh, low, high):
    """Less the triangles whose middles lie in a box."""
    return mesh[box_distance(mesh.mean(1), low, high) > 0]


def wall(start, end, top, cells):
    """An upright rectangle that stands on the plane z = 6."""
    line = np.linspace(start, end, cells + 1)
    return patch(np.stack([np.c_[line, np.full(cells + 1, z)] for z in np.linspace(6, top, 3)]))


BOX = box(-6, 6, 6)
HOLED = without(BOX, [-2, -2, 5], [2, 2, 7])
WALLS = {
    "along the rim": ([-2, 2], [2, 2], 9, 2),
    "along the rim and on": ([-2, 2], [4, 2], 9, 3),
    "from side to side": ([-6, 2], [6, 2], 9, 6),
    "from a corner of the hole": ([2, 2], [6, 2], 9, 2),
    "taller than the box": ([0, 2], [6, 2], 30, 3),
    "inward": ([-2, 2], [4, 2], 1, 3),
}


@pytest.mark.parametrize("turn", [np.eye(3), TURN])
@pytest.mark.parametrize("name", WALLS)
def test_a_flap_at_a_hole_stays_a_sheet_on_the_exact_solid(name, turn):
    start, end, top, _ = WALLS[name]

    def exact(x):
        solid = box_distance(x @ turn, -6, 6)
        flap = box_distance(x @ turn, [*start, min(top, 6)], [*end, max(top, 6)])
        return np.minimum(solid, flap)

    assert_field(sample(shuffled(joined(HOLED, wall(*WALLS[name]))) @ turn.T), exact)


def cut_the_other_way(mesh):
    a, b, c, _, _, d = np.moveaxis(mesh.reshape(-1, 6, 3), 1, 0)
    return np.stack([a, b, d, b, c, d], axis=1).reshape(-1, 3, 3)


@pytest.mark.parametrize("turn", [np.eye(3), TURN])
@pytest.mark.parametrize("mesh", [box(-6, 6), BOX, HOLED], ids=["coarse", "fine", "holed"])
@pytest.mark.parametrize("repeated", [2, 10, None])
def test_quads_that_repeat_with_their_other_diagonal(mesh, repeated, turn):
    field = sample(shuffled(joined(mesh, cut_the_other_way(mesh[:repeated]))) @ turn.T)
    assert_field(field, lambda x: box_distance(x @ turn, -6, 6))


@pytest.mark.parametrize("missing", [[], [60], [60, 61, 1400]])
def test_a_flange_around_a_ball(missing):
    latitude = np.linspace(-np.pi / 2, np.pi / 2, 25)
    ball = np.delete(lathe(7 * np.cos(latitude), 7 * np.sin(latitude)), missing, 0)
    mesh = shuffled(joined(ball, lathe([7, 9], [0, 0])))
    assert_fills(mesh, lambda x: np.linalg.norm(x, axis=-1) - 7, TURN)


def test_holes_beside_an_inner_wall():
    halves = joined(box(-6, [0, 6, 6], 3), box([0, -6, -6], 6, 3))
    mesh = without(without(halves, [-2, -2, 5], [-0.1, 2, 7]), [5, -2, -2], [7, 2, 2])
    assert_fills(shuffled(mesh), lambda x: box_distance(x, -6, 6), TURN)


def test_tall_flaps_do_not_make_two_holes_a_tube():
    flap = wall([-2, 2], [2, 2], 11, 2)
    flaps = joined(flap, flap * [1, -1, 1])
    mesh = joined(without(HOLED, [-2, -2, -7], [2, 2, -5]), flaps, -flaps)
    assert_fills(shuffled(mesh), lambda x: box_distance(x, -6, 6), TURN)


@pytest.mark.parametrize("name", OPEN)
def test_a_sheet_with_a_flap_stays_a_sheet(name):
    mesh = OPEN[name]
    diagonals = mesh[[1, len(mesh) - 1], :2]
    flaps = [[a, b, (a + b) / 2 + [0.3, 0.4, 0.5]] for a, b in diagonals]
    assert sample(shuffled(joined(mesh, flaps))).distance.min() >= 0

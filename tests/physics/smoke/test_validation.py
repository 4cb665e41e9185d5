"""The validation cases on coarser grids. Where the method has second order, a grid k times as
coarse may miss by k² times the full case's allowance."""

import sys

import pytest
from conftest import FULL, ROOT, SANITIZED

sys.path.insert(0, str(ROOT / "validation"))
import cases  # noqa: E402
import engineering  # noqa: E402
import published  # noqa: E402

pytestmark = pytest.mark.skipif(SANITIZED, reason="long, and on paths that other tests cover")


@pytest.fixture(params=["f32", "f64"])
def run(request, wisp):
    return cases.Runner([wisp.program, "--quiet", f"--precision={request.param}"], wisp.folder)


def values(outcome):
    return [figure.value for figure in outcome.figures]


def test_second_order(run):
    assert min(values(cases.convergence(run, (16, 32, 64)))) >= 1.8


def test_the_lid_driven_cavity(run):
    assert values(cases.cavity(run, 32, [100]))[0] <= 0.012
    assert values(cases.cavity(run, 64, [1000]))[0] <= 4 * 0.012


def test_the_heated_cavity(run):
    wanted = [published.NUSSELT[ra] for ra in (1e3, 1e4)]
    assert values(cases.heated_cavity(run, 32, [1e3, 1e4])) == pytest.approx(wanted, rel=0.02)


def test_the_cylinder(run):
    assert values(cases.steady_cylinder(run, 220)) == [
        pytest.approx(published.STEADY_DRAG, rel=0.02)
    ]
    strouhal, drag = values(cases.shedding_cylinder(run, 440))
    assert published.STROUHAL[0] <= strouhal <= published.STROUHAL[1]
    assert drag == pytest.approx(published.PEAK_DRAG, rel=4 * 0.03)


def test_the_sphere(run):
    assert values(cases.sphere(run, 96)) == [pytest.approx(published.SPHERE_DRAG, rel=4 * 0.03)]


def test_the_oscillating_cylinder(run):
    coefficients = values(cases.oscillating_cylinder(run, 200))
    assert coefficients == pytest.approx(published.OSCILLATING_CYLINDER, rel=4 * 0.05)


def test_the_taylor_green_vortex_while_a_coarse_grid_resolves_it(run):
    """Its loss of energy, held as the full case's peak is."""
    t, loss = cases.taylor_green(run, 64, frames=26).curves["−10 dE/dt"]
    for frame in 10, 20, 25:
        assert loss[frame] / 10 == pytest.approx(published.TAYLOR_GREEN[t[frame]][1], rel=0.1)


def within(outcome, factor=1):
    """Whether each figure lies in its range, made that many times as wide."""
    return all(
        abs(2 * f.value - f.low - f.high) <= factor * (f.high - f.low) for f in outcome.figures
    )


def test_couette_flow(run):
    assert within(engineering.couette(run, 36), 4)


def test_decaying_turbulence(run):
    assert within(engineering.decaying_turbulence(run))


def test_the_budgets_of_the_room(run):
    assert within(engineering.room(run, 16, 120))


@pytest.mark.parametrize(
    ("case", "resolution", "factor"),
    [
        ("heated-cylinder", 360, 4),
        ("settling-sphere", 64, 4),
        ("spring-cylinder", 256, 4),
        ("turbulent-channel", 36, 2),
    ],
)
def test_the_longer_engineering_cases(wisp, case, resolution, factor):
    run = cases.Runner([wisp.program, "--quiet"], wisp.folder)
    assert within(engineering.CASES[case](run, resolution), factor)


@pytest.mark.skipif(not FULL, reason="a fire's eddies need the full grid, which takes minutes")
@pytest.mark.parametrize("case", ["fire-plume", "fire-puffs"])
def test_fire(wisp, case):
    assert within(engineering.CASES[case](cases.Runner([wisp.program, "--quiet"], wisp.folder)))

"""The values of formulas in scenes, and the messages about malformed ones."""

import json
import math
import subprocess

import numpy as np
import pytest
from sampling import sample

POINTS = np.random.default_rng(0).uniform(-2, 2, (20000, 4))
X, Y, Z, T = POINTS.T
RAMP = np.clip((X + 1) / 1.5, 0, 1)


def with_density(formula):
    return f"domain: {{}}\ninitial:\n  density: {json.dumps(formula, ensure_ascii=False)}"


def density(wisp, formula, points=POINTS):
    return sample(wisp, with_density(formula), points)[:, 0]


VALUES = {
    "x - 2*y + z/3": X - 2 * Y + Z / 3,
    "-x^2 + 2^3^2 + 2^-y": -(X**2) + 512 + 2**-Y,
    "2*pi - e": 2 * np.pi - np.e + 0 * X,
    " sin (x) *\n\tcos(y) + .5e1 + 1E-1\n": np.sin(X) * np.cos(Y) + 5.1,
    "log(x) + ln(3) + log2(8) + log10(100)": np.log(np.where(X > 0, X, np.nan)) + np.log(3) + 5,
    "atan2(y, x) + tanh(z) + erf(1)": np.arctan2(Y, X) + np.tanh(Z) + math.erf(1),
    "floor(x) + 10*ceil(y) + 100*round(z)": np.floor(X) + 10 * np.ceil(Y) + 100 * np.round(Z),
    "sign(x) * pow(abs(y), 1.5)": np.sign(X) * abs(Y) ** 1.5,
    "mod(x, 0.75)": X % 0.75,
    "clamp(x, -1, 0.5)": np.clip(X, -1, 0.5),
    "mix(1, 3, x)": 1 + 2 * X,
    "smoothstep(-1, 0.5, x)": 3 * RAMP**2 - 2 * RAMP**3,
    "hypot(x, y) + hypot(x, y, z)": np.hypot(X, Y) + np.sqrt(X**2 + Y**2 + Z**2),
    "min(x, y, z) + 3*max(x, 1)": POINTS[:, :3].min(1) + 3 * np.maximum(X, 1),
    "max(0, sqrt(x))": np.sqrt(np.where(X > 0, X, np.nan)),
    "x >= 0 && y != 9 || z == 9 ? 1 : (y <= z)": np.where(X >= 0, 1, Y <= Z),
    "x" + "+x" * 2047: 2048 * X,
}


@pytest.mark.parametrize("formula", VALUES, ids=lambda formula: formula[:40])
def test_values_on_several_threads(wisp, formula):
    np.testing.assert_allclose(density(wisp, formula), VALUES[formula], rtol=1e-12, atol=1e-13)


def test_a_2d_vector_of_time_has_no_third_component(wisp):
    values = sample(wisp, "domain: {size: [1, 1]}\nfluid: {force: [3*t, 1/4]}", POINTS)
    assert np.array_equal(values[:, 5:], np.stack([3 * T, 0 * T + 0.25, 0 * T], 1))


def test_noise_is_smooth_and_repeats_for_a_seed(wisp):
    points = 20 * POINTS
    noise = density(wisp, "noise(x, y, z)", points)
    assert 0.9 < abs(noise).max() <= 1
    assert abs(noise.mean()) < 0.02
    assert np.array_equal(noise, density(wisp, "noise(x, y, z, 0)", points))
    for other in ("noise(x, y, z, 1)", "noise(y, x, z)", "noise(-x, y, z)", "noise(x, y, z + 2)"):
        assert abs(np.corrcoef(noise, density(wisp, other, points))[0, 1]) < 0.05
    whole = np.round(points)
    sides = [density(wisp, "noise(x, y, z)", whole + gap) for gap in (-1e-3, 1e-3)]
    assert abs(sides[0] - sides[1]).max() < 1e-6


def test_a_decimal_comma_locale_changes_nothing(wisp, tmp_path):
    made = subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"])
    if made.returncode > 1:
        pytest.skip("localedef lacks its sources (Debian: locales)")
    wisp.env.update(LOCPATH=str(tmp_path), LC_ALL="de_DE")
    wisp.env["LSAN_OPTIONS"] = "detect_leaks=0"  # glibc leaks its copy of LOCPATH
    assert subprocess.check_output(["locale", "decimal_point"], env=wisp.env) == b",\n"
    assert np.array_equal(density(wisp, "max(1,5)*0.25 + x"), 1.25 + X)
    plain = sample(wisp, "domain: {}\ninitial: {velocity: [0.5, 1.5e-3, .25]}", POINTS[:1])
    assert plain[0, 2:5].tolist() == [0.5, 1.5e-3, 0.25]


MISTAKES = {
    "x*t": "a formula of x, y and z, not 'x*t': it cannot depend on t",
    "sine(x)": "the name 'sine' is unknown; did you mean 'sin'?",
    "PI": "did you mean 'pi'?",
    "q" * 3000: "is unknown",
    "sin x": "'sin' needs its argument in brackets",
    "0,5": "decimals take a point",
    "(0,5)": "a comma is out of place",
    "x = 1": "cannot assign",
    "x += 1": "cannot assign",
    "x**2": "with '^'",
    "x % 2": "mod(a, b)",
    "2x": "needs its '*'",
    "3 − x": "'−' has no meaning",
    "x y": "an operator is missing",
    "x +": "it ends too soon",
    "": "it ends too soon",
    "x * / 2": "malformed",
    "(x": "a ')' is missing",
    "x)": "has no '('",
    "()": "a bracket is out of place",
    "sin(x, y)": "too many arguments",
    "clamp(x)": "too few arguments",
    "min()": "too few arguments",
    "x ? 1": "condition ? a : b",
    "1/0": "its value is infinite",
    "sqrt(-1)": "its value is undefined",
    "x" + "+x" * 2048: "4,096 characters",
}


@pytest.mark.parametrize("formula", MISTAKES, ids=lambda formula: formula[:20])
def test_a_mistake_gets_its_place_and_cause(wisp, formula):
    line = wisp.refusal("check", wisp.write("s.yaml", with_density(formula)))
    assert line.startswith("s.yaml:3:12: 'density' must be ")
    assert MISTAKES[formula] in line

"""`wisp bench`: that its figures follow from its times, and its bytes from the documented model."""

import pytest

SMALL = ("bench", "--megabytes=1", "--resolution=8", "--frames=2")
PLUME = (*SMALL, "--parts=plume", "--engine=cpu")
FLAT = ["domain.size=[1, 1]", "emitters.0.sphere.center=[0.5, 0.15]"]
BALL = "{sphere: {center: [0.5, 0.5, 0.5], radius: 0.2}"
EMITTER = "emitters.0={sphere: {center: [0.5, 0.2, 0.5], radius: 0.2}"


def sets(settings):
    return [f"--set={setting}" for setting in settings]


def test_every_part_gives_its_figures(on_each_engine):
    result = on_each_engine.json(*SMALL)
    power, lu, cg, (plume,), jet = (
        result[key] for key in ("power", "lu", "cg", "plumes", "schroedinger")
    )

    def share(moved, ms):
        return pytest.approx(moved / (1e-3 * ms) / result["bandwidth_bytes_per_second"])

    assert power["share_of_bandwidth"] == share(4 * power["n"] ** 2, power["ms_per_iteration"])
    assert 1e9 * lu["gflops"] * lu["seconds"] == pytest.approx(
        2 / 3 * lu["n"] ** 3 + 2 * lu["n"] ** 2
    )
    assert lu["residual"] <= 1e-5

    entries = 16**3 + 6 * 15 * 16**2
    assert (cg["n"], cg["least_bytes"]) == (16**3, 8 * entries + (4 + 13 * 4) * 16**3)
    assert 16 <= cg["iterations"] <= 32  # a side's length to twice that
    if cg["ms_per_iteration"] is not None:
        assert cg["share_of_bandwidth"] == share(cg["least_bytes"], cg["ms_per_iteration"])

    assert (plume["grid"], plume["steps"]) == ([8, 8, 8], 2)
    assert plume["least_bytes"] == pytest.approx(sum(plume["phases_least_bytes"].values()))
    assert plume["share_of_bandwidth"] == share(plume["least_bytes"], plume["ms_per_step"])
    assert plume["phases_share_of_bandwidth"]["emit"] is None
    assert plume["phases_share_of_bandwidth"]["advect"] == share(
        plume["phases_least_bytes"]["advect"], plume["phases_ms"]["advect"]
    )
    assert (jet["grid"], jet["steps"]) == ([16, 8, 8], 24)
    assert min(jet["phases_ms"]["fft"], jet["phases_ms"]["particles"]) > 0
    for run in plume, jet:  # the start is in no phase
        assert sum(run["phases_ms"].values()) <= run["ms_per_step"]


PLAIN = (12, 10 + 10 + 12 / 7)  # fields in a projection, and more for each iteration
WEIGHTED = (18, 13 + 22 + 24 / 7)


@pytest.mark.parametrize(
    ("settings", "advect", "forces", "measure", "project"),
    [
        ([], 37, 0, 3, PLAIN),
        (FLAT, 25, 0, 2, (9, 10 + 10 + 12 / 3)),
        (["initial.temperature=y", "fluid.buoyancy.temperature=0.5"], 38, 0, 3, PLAIN),
        (["fluid.buoyancy.temperature=1", "fluid.decay.temperature=1"], 37, 0, 3, PLAIN),
        ([EMITTER + ", rate: 1}"], 37, 0, 3, PLAIN),
        ([EMITTER + ", velocity: [0, 1, 0]}"], 36, 0, 3, WEIGHTED),
        (["fluid.vorticity=1"], 37, 15, 3, PLAIN),
        ([f"obstacles=[{BALL}}}]"], 37, 0, 3, WEIGHTED),
    ],
)
def test_the_bytes_follow_the_scene(wisp, settings, advect, forces, measure, project):
    (plume,) = wisp.json(*PLUME, *sets(settings))["plumes"]
    field = 4 * 8 * 8 * plume["grid"][2]
    fields = {phase: moved / field for phase, moved in plume["phases_least_bytes"].items()}
    assert plume["pressure_iterations"] > 0
    assert fields.pop("project") == pytest.approx(
        project[0] + project[1] * plume["pressure_iterations"]
    )
    none = dict.fromkeys(["emit", "fft", "particles"], 0)
    assert fields == {"advect": advect, "forces": forces, "measure": measure, **none}


def test_the_bytes_follow_the_precision(wisp):
    (plume,) = wisp.json(*PLUME, "--precision=f64")["plumes"]
    assert plume["phases_least_bytes"]["advect"] == 37 * 8 * 8**3


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("solver.advection=conservative", "conservative"),
        ("fluid.viscosity=0.01", "viscosity"),
        ("fluid.diffusivity.density=0.01", "diffusion"),
        ("fluid.force=[0, 0, t]", "force"),
        (f"obstacles=[{BALL}, offset: [t, 0, 0]}}]", "moving"),
        ("particles.count=10", "particles"),
        ("time.frames=0", "no steps"),
    ],
)
def test_a_scene_with_no_model_gets_no_bytes(wisp, setting, cause):
    (plume,) = wisp.json(*PLUME, "--set", setting)["plumes"]
    assert cause in plume["no_model_for"]
    assert not [key for key in plume if "least" in key or "share" in key]


def test_the_table_has_only_the_chosen_parts(wisp):
    text = wisp(*SMALL, "--parts=lu,plume", "--engine=cpu").stdout
    lines = {line.split()[0]: line.split() for line in text.splitlines() if line}
    assert {"memory", "LU", "emit", "advect", "project", "step"} <= set(lines)
    assert not {"power", "sparse", "fft"} & set(lines)
    assert lines["advect"][2] == f"{37 * 4 * 8**3 / 1e6:.2f}"
    assert "no model" in wisp(*PLUME, "--set=fluid.viscosity=1").stdout


@pytest.mark.parametrize("parts", ["plum", "lu,", "plumes"])
def test_an_unknown_part_is_refused(wisp, parts):
    assert "the parts are power, lu" in wisp.refusal("bench", "--parts", parts)

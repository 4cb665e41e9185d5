"""Soft edges, noise, surfaces, blowing, inherited motion and colour."""

import numpy as np
import pytest
from runs import Run

DISC = "sphere: {center: [0.5, 0.5], radius: 0.25}"


def emit(wisp, emitters, *flags, frames=1, **options):
    scene = f"""
        domain: {{size: [1, 1], resolution: 48, boundary: open}}
        time: {{fps: 10, frames: {frames}}}
        emitters: [{emitters}]"""
    return Run(wisp, scene, *flags, **options)


@pytest.mark.parametrize("shape", [DISC, "sdf: 'hypot(x - 0.5, y - 0.5) - 0.25'"])
def test_a_soft_edge_fades_over_its_width(wisp, shape):
    run = emit(wisp, f"{{{shape}, density: 2, soft: 0.3}}")
    s = np.clip(0.5 - (np.hypot(run.x - 0.5, run.y - 0.5) - 0.25) / 0.3, 0, 1)
    np.testing.assert_allclose(run.density[1], 2 * s * s * (3 - 2 * s), 0, 0.02)


def test_noise_varies_what_is_given_and_keeps_a_release(on_each_engine):
    noise = "noise: {amount: 0.5, size: 0.05}"
    run = emit(on_each_engine, f"{{{DISC}, density: 1, release: {{temperature: 3}}, {noise}}}")
    inside = run.density[1][np.hypot(run.x - 0.5, run.y - 0.5) < 0.22]
    assert 0.5 - 1e-6 <= inside.min() < 0.6
    assert 1.4 < inside.max() <= 1.5 + 1e-6
    assert inside.mean() == pytest.approx(1, abs=0.1)
    assert run.total("temperature")[1] == pytest.approx(0.3, rel=1e-5)


def test_an_open_mesh_emits_from_its_surface(wisp):
    wisp.write("sheet.obj", "v .2 .3 .41\nv .8 .3 .41\nv .8 .7 .55\nv .2 .7 .55\nf 1 2 3 4\n")
    scene = """
        domain: {resolution: 32}
        time: {fps: 1, frames: 1}
        emitters: [{mesh: sheet.obj, surface: 0.04, rate: 1}]"""
    width = np.hypot(0.4, 0.14)
    rim = np.pi * 0.02**2 * (0.6 + width)
    assert Run(wisp, scene).total()[1] == pytest.approx(0.6 * width * 0.04 + rim, rel=0.05)


def test_a_surface_blows_at_its_normal_speed(on_each_engine):
    run = emit(
        on_each_engine, f"{{{DISC}, normal_speed: 0.3, density: 1}}", "--set=output.budgets=true"
    )
    out = -sum(run[f"flow/{side}"][1] for side in ("left", "right", "bottom", "top"))
    assert out == pytest.approx(2 * np.pi * 0.25 * 0.3, rel=0.01)
    r = np.hypot(run.x - 0.5, run.y - 0.5)
    ring = (r > 0.29) & (r < 0.31)
    assert (run.speed[1] * r)[ring].mean() == pytest.approx(0.3 * 0.25, rel=0.02)
    run.budget("density")


def test_an_emitter_passes_on_a_share_of_its_motion(on_each_engine):
    motion = "offset: [0.2*t, 0], rotate: {degrees: 90*t/pi}"
    run = emit(on_each_engine, f"{{{DISC}, {motion}, inherit: 0.5, velocity: [0, 0.3]}}")
    x, y = run.x - 0.52, run.y - 0.5
    inside = np.hypot(x, y) < 0.2
    wanted = np.stack([0.1 - 0.25 * y, 0.3 + 0.25 * x, 0 * x], axis=-1)
    np.testing.assert_allclose(run.velocity[1][inside], wanted[inside], 0, 2e-3)


def test_colours_mix_by_their_shares_of_the_smoke(wisp):
    given = "rate: 1, color: [1, 0, 0.5]", "rate: 3, color: [0, 1, 0.5]", "rate: 4"
    emitters = ", ".join(f"{{{DISC}, {text}}}" for text in given)
    run = emit(
        wisp,
        emitters,
        "--set=fluid.decay.density=2",
        frames=3,
        scalars=["cyan", "magenta", "yellow"],
    )
    color = [
        1 - (dye[-1] / run.density[-1].clip(1e-9))[0, 24, 24]
        for dye in (run.cyan, run.magenta, run.yellow)
    ]
    np.testing.assert_allclose(color, [5 / 8, 7 / 8, 6 / 8], 1e-5)


def test_a_noisy_release_keeps_its_total_in_a_bare_box(wisp):
    scene = """
        domain: {resolution: 8}
        time: {fps: 10, end: 0.3}
        emitters:
          - sphere: {center: [0.5, 0.5, 0.5], radius: 0.3}
            release: {density: 2}
            noise: {amount: 1}"""
    assert Run(wisp, scene).total()[-1] == pytest.approx(0.6, rel=1e-5)


def test_a_surface_that_takes_the_smoke_takes_its_dye(wisp):
    scene = """
        domain: {size: [1, 1], resolution: 16, boundary: {bottom: {type: wall, density: 0}}}
        time: {fps: 5, end: 1}
        fluid: {diffusivity: {density: 0.02}}
        emitters: [{sphere: {center: [0.5, 0.2], radius: 0.1}, rate: 1, color: [1, 1, 0]}]
        obstacles: [{sphere: {center: [0.5, 0.45], radius: 0.1}, density: 0}]"""
    run = Run(wisp, scene, scalars=["yellow"])
    np.testing.assert_allclose(run.yellow, run.density, 0, 1e-5)


def test_only_the_surface_within_the_box_blows(wisp):
    scene = """
        domain: {size: [1, 1], resolution: 32, boundary: {top: open}}
        time: {frames: 2}
        emitters: [{box: {min: [-1, 0], max: [2, 0.25]}, normal_speed: 0.1}]"""
    assert Run(wisp, scene).velocity[-1, 0, -1, :, 1].mean() == pytest.approx(0.1, rel=0.01)

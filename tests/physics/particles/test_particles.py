"""Where tracers start, go and end, in both models; and what is made of them."""

import h5py
import numpy as np
import pytest

STREAM = """domain: {size: [2, 1], origin: [-1, 0], resolution: 16, boundary: %s}
time: {fps: 10, frames: 10}
"""


def run(wisp, scene, *flags):
    words = ["--fields=particles,density,velocity", "-o", "out.h5", "--overwrite"]
    wisp("run", wisp.write("a.yaml", scene), *words, *flags)
    with h5py.File(wisp.folder / "out.h5") as frames:
        forces = {name: force[:] for name, force in frames["diagnostics"].get("forces", {}).items()}
        fields = {name: field[:] for name, field in frames["VTKHDF/CellData"].items()}
        return frames["particles/position"][:].astype(float), fields | forces


def alive(x):
    return (~np.isnan(x[..., 0])).sum(axis=1)


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("model", ["smoke", "schroedinger"])
def test_they_wrap_round_a_periodic_box(on_each_engine, model, precision):
    scene = STREAM % "periodic" + "initial: {velocity: [0.3*pi, -0.2*pi]}\nparticles: {count: 300}"
    x, _ = run(on_each_engine, scene, f"--set=model={model}", f"--precision={precision}")
    assert np.all((x >= [-1, 0, 0]) & (x <= [1, 1, 0]))
    apart = (x[-1] - x[0] - [0.3 * np.pi, -0.2 * np.pi, 0]) / [2, 1, 1]
    assert abs(apart - apart.round()).max() < 1e-5
    np.testing.assert_allclose(x[0].mean(axis=0), [0, 0.5, 0], atol=0.1)


def test_the_seed_decides_and_the_threads_do_not(wisp):
    scene = STREAM % "slip" + "particles: {count: 5000, seed: 4}"
    first = run(wisp, scene, "--threads=1")[0]
    np.testing.assert_array_equal(run(wisp, scene, "--threads=3")[0], first)
    assert abs(run(wisp, scene, "--set=particles.seed=5")[0] - first).mean() > 0.1


def test_emitters_release_at_the_rate_while_they_are_on(on_each_engine):
    x, _ = run(
        on_each_engine,
        STREAM % "slip"
        + """particles: {count: 1000, rate: 255}
emitters:
  - {sphere: {center: [-.5, .5], radius: .2}, start: 0.2, stop: 0.6}
  - {box: {min: [.2, .1], max: [.4, .9]}, start: 0.4, stop: 0.8}""",
    )
    assert list(alive(x)) == [0, 0, 0, 25, 51, 76, 102, 127, 153, 153, 153]
    in_disc = np.hypot(x[-1, :, 0] + 0.5, x[-1, :, 1] - 0.5) <= 0.2001
    in_box = (abs(x[-1, :, 0] - 0.3) <= 0.1001) & (abs(x[-1, :, 1] - 0.5) <= 0.4001)
    assert (in_disc.sum(), in_box.sum()) == (77, 76)


def test_they_are_recycled(on_each_engine):
    region = "region: {box: {min: [-1, 0], max: [-0.9, 1]}}"
    scene = STREAM % "open" + "initial: {velocity: [3, 0]}\nparticles: {count: 50, %s}"
    x, _ = run(on_each_engine, scene % region)  # they leave after seven steps, and start again
    assert set(alive(x)) == {50}
    np.testing.assert_allclose(
        x[:, :, 0].mean(axis=1), -0.95 + 0.3 * (np.arange(11) % 7), atol=0.02
    )
    x, _ = run(on_each_engine, scene % f"rate: 100, lifetime: 0.3, {region}")
    assert list(alive(x)) == [0, 10, 20] + [30] * 8
    x, _ = run(on_each_engine, scene % f"rate: 200, {region}")  # the oldest give way
    assert alive(x)[-1] == 50
    assert np.nanmax(x[-1, :, 0]) < -0.29


@pytest.mark.parametrize("model", ["smoke", "schroedinger"])
def test_they_keep_out_of_obstacles_and_on_their_side(on_each_engine, model):
    x, _ = run(
        on_each_engine,
        f"""
        model: {model}
        domain: {{size: [2, 1], resolution: 48, boundary: periodic}}
        time: {{fps: 20, frames: 30}}
        initial: {{velocity: [0.3*pi, 0]}}
        particles: {{count: 3000}}
        obstacles:
          - {{sphere: {{center: [.5, .5], radius: .2}}}}
          - {{sphere: {{center: [1.3, .5], radius: .25}}, hollow: 0.002,
             offset: [0, 0.2*sin(4*t)]}}""",
    )
    t = np.arange(31)[:, None] / 20
    assert alive(x).min() == 3000
    assert np.nanmin(np.hypot(x[..., 0] - 0.5, x[..., 1] - 0.5)) >= 0.2
    inside = np.hypot(x[..., 0] - 1.3, x[..., 1] - 0.5 - 0.2 * np.sin(4 * t)) < 0.249
    assert inside[0].sum() > 200
    assert np.all(inside == inside[0])


def test_the_density_is_the_particles_deposited(on_each_engine):
    x, fields = run(
        on_each_engine,
        """
        model: schroedinger
        domain: {size: [7, 5, 3], resolution: 7}
        time: {frames: 1}
        particles: {count: 210}""",
    )
    wanted = np.ones((3, 5, 7, 210)) / 2
    for axis, n in enumerate([7, 5, 3]):
        apart = (x[-1, :, axis] - np.arange(n)[:, None] - 0.5 + n / 2) % n - n / 2
        wanted *= np.maximum(1 - abs(apart), 0).reshape([n] + [1] * axis + [210])
    np.testing.assert_allclose(fields["density"][-1], wanted.sum(axis=-1), atol=1e-5)


def test_a_nozzle_drives_and_an_obstacle_stops_the_flow(wisp):
    _, fields = run(
        wisp,
        """
        model: schroedinger
        domain: {size: [4, 2], resolution: 128}
        time: {fps: 48, frames: 48}
        fluid: {hbar: 0.03}
        particles: {count: 1}
        emitters: [{box: {min: [.25, .5], max: [1, 1.5]}, velocity: [0.8, 0]}]
        obstacles: [{name: ball, sphere: {center: [1.75, 1], radius: 0.3}}]""",
    )
    u = fields["velocity"][1:, 0].mean(axis=0)
    assert 0.75 < u[24:40, 14:26, 0].mean() / 0.8 < 1.1  # a hold is soft
    assert abs(u[28:36, 52:60]).mean() < 0.08


def plain_jet(steps, n=(16, 16, 32), h=1 / 8, hbar=0.1, dt=1 / 48):
    """The method one stage after another, as its paper has it. Gives u at the centres."""
    z, y, x = np.meshgrid(*((np.arange(m) + 0.5) * h for m in n), indexing="ij")
    nozzle = (abs(x - 0.3) < 0.25) & (np.hypot(y - 0.966, z - 1.066) < 0.5)
    turns = np.array(np.meshgrid(*map(np.fft.fftfreq, n), indexing="ij"))
    eigenvalues = -4 * (np.sin(np.pi * turns) ** 2).sum(0)
    eigenvalues[0, 0, 0] = np.inf

    def angle(psi, axis):
        return np.angle((psi.conj() * np.roll(psi, -1, 1 + axis)).sum(0))

    def project(psi):
        divergence = sum(angle(psi, a) - np.roll(angle(psi, a), 1, a) for a in range(3))
        q = np.fft.ifftn(np.fft.fftn(divergence) / eigenvalues).real
        return psi * np.exp(-1j * q) / np.linalg.norm(psi, axis=0)

    def hold(psi, t):
        return project(np.where(nozzle, abs(psi) * np.exp(1j * (x - t / 2) / hbar), psi))

    psi = np.array([np.ones(n), np.full(n, 0.01)], complex)
    for _ in range(10):
        psi = hold(psi, 0)
    evolution = np.exp(-0.5j * hbar * dt * (2 * np.pi / h) ** 2 * (turns**2).sum(0))
    for step in range(1, steps + 1):
        psi = np.array([np.fft.ifftn(np.fft.fftn(part) * evolution) for part in psi])
        psi = hold(project(psi), step * dt)
    return hbar / h * (angle(psi, 2) + np.roll(angle(psi, 2), 1, 2)) / 2


@pytest.mark.parametrize(("precision", "error"), [("f32", 1e-4), ("f64", 1e-11)])
def test_the_jet_is_that_of_the_plain_method(on_each_engine, precision, error):
    wisp = on_each_engine
    flags = (
        "--resolution=32",
        "--frames=8",
        "--set=particles={count: 1}",
        f"--precision={precision}",
    )
    u = run(wisp, wisp("scenes", "jet").stdout, *flags)[1]["velocity"][..., 0]
    assert u[0].max() > 0.5
    for frame in 0, 8:
        np.testing.assert_allclose(u[frame], plain_jet(frame), atol=error)


def test_the_drag_has_the_sign_and_size_of_what_the_stream_loses(on_each_engine):
    """No closer, since the rest of this model's step does not conserve momentum."""
    _, fields = run(
        on_each_engine,
        """
        model: schroedinger
        domain: {size: [4, 2], resolution: 96}
        time: {fps: 48, frames: 96}
        fluid: {hbar: 0.04}
        initial: {velocity: [0.32*pi, 0]}
        particles: {count: 1}
        obstacles: [{name: ball, sphere: {center: [1, 1], radius: 0.35}}]""",
    )
    momentum = 8 * fields["velocity"][..., 0].mean(axis=(1, 2, 3))
    assert 1 / 1.5 < fields["ball"][:, 0].sum() / 48 / (momentum[0] - momentum[-1]) < 1.5


def test_a_nozzle_that_grows_too_fast_is_stopped(wisp):
    setting = "--set=emitters.0.velocity=[100*t, 0, 0]"
    said = wisp(
        "run", "jet", "--resolution=16", "--set=particles.count=9", setting, status=2
    ).stderr
    assert "above πħ/h = 1.257" in said
    assert "--resolution=27" in said

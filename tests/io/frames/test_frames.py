"""Frame files, as h5py reads them."""

import os
import resource
import subprocess

import h5py
import numpy as np
import pytest
from conftest import BUILD, SANITIZED
from exports import wait_for

STREAM = """
domain: {size: [1.7, 3.1, 1.3], origin: [-1, 2, 0.5], resolution: 31, boundary: open}
time: {fps: 10, frames: 5}
initial: {velocity: [1, 0, 0]}
emitters: [{box: {min: [-0.8, 2.5, 1.2], max: [-0.7, 2.6, 1.3]}, density: 4, stop: 0.04}]
output: {fields: [density, temperature, velocity, pressure, vorticity], every: 2}
"""
ENDLESS = ("run", "plume", "--resolution=18", "--frames=1000000", "-o", "out.h5")


def export(wisp, *words, name="out.h5"):
    wisp("run", *words, "-o", name)
    return h5py.File(wisp.folder / name)


@pytest.mark.parametrize(("precision", "dtype"), [("f32", np.float32), ("f64", np.float64)])
def test_the_layout(wisp, precision, dtype):
    file = export(wisp, wisp.write("s.yaml", STREAM), "--precision", precision, "--engine=cpu")
    version = wisp.json("--version")["version"]
    wanted = {"wisp_format": 1, "wisp_version": version, "engine": "cpu", "precision": precision}
    assert dict(file.attrs) == wanted
    image = file["VTKHDF"]
    assert image.attrs["Type"] == b"ImageData"
    assert image.attrs.get_id("Type").dtype == "S9"
    assert list(image.attrs["Version"]) == [2, 0]
    assert list(image.attrs["WholeExtent"]) == [0, 17, 0, 31, 0, 13]
    assert list(image.attrs["Origin"]) == [-1, 2, 0.5]
    assert image.attrs["Spacing"] == pytest.approx([0.1] * 3)
    assert list(image.attrs["Direction"]) == list(np.eye(3).flat)
    assert image["Steps"].attrs["NSteps"] == 4
    assert list(image["Steps/Values"]) == [0, 0.2, 0.4, 0.5]
    assert len(image["CellData"]) == 5
    for name, field in image["CellData"].items():
        assert field.shape == (4, 13, 31, 17) + ((3,) if name in ("velocity", "vorticity") else ())
        assert field.dtype == dtype
        assert field.attrs["units"]
    assert {series.shape for series in file["diagnostics"].values()} == {(6,)}


def test_every_value_is_in_its_place(wisp):
    """One cell of smoke rides a stream at one cell a frame."""
    file = export(wisp, wisp.write("s.yaml", STREAM))
    wanted = np.zeros((4, 13, 31, 17))
    for record, frame in [(1, 2), (2, 4), (3, 5)]:
        wanted[record, 7, 5, 2 + frame] = 4
    np.testing.assert_allclose(file["VTKHDF/CellData/density"], wanted, atol=1e-5)
    assert np.all(file["VTKHDF/CellData/velocity"][...] == [1, 0, 0])
    measures = file["diagnostics"]
    np.testing.assert_allclose(measures["time"], np.arange(6) / 10)
    np.testing.assert_allclose(measures["smoke"], [0] + [4e-3] * 5, rtol=1e-5)
    assert list(measures["kinetic_energy"]) == [0.5] * 6
    assert list(measures["max_speed"]) == [1] * 6
    assert list(measures["steps"]) == [0] + [1] * 5


def test_fluxes_forces_and_probes_are_in_their_places(tmp_path):
    scene = """
    domain:
      boundary: {right: {type: wall, temperature: y}, bottom: {type: slip, temperature: 0}}
    obstacles: [{sdf: x}, {sdf: y, name: "%s é."}]
    probes: [{at: [0, 0, 0], name: wake}, {at: [1, 1, 1]}]
    """
    subprocess.check_call([BUILD / "tests/write_diagnostics", scene, tmp_path / "out.h5"])
    measures = h5py.File(tmp_path / "out.h5")["diagnostics"]
    assert set(measures["heat_flux"]) == {"right", "bottom"}
    assert set(measures["probes"]) == {"wake", "probe1"}
    wanted = {
        "forces/obstacle0": [10, 20, 30],
        "forces/%s é.": [40, 50, 60],
        "probes/probe1/density": 70,
        "probes/probe1/temperature": 80,
        "probes/probe1/pressure": 90,
        "probes/probe1/velocity": [100, 110, 120],
        "probes/probe1/vorticity": [130, 140, 150],
        "heat_flux/right": 170,
        "heat_flux/bottom": 180,
        "divergence_rate": 200,
    }
    for path, first in wanted.items():
        assert np.array_equal(measures[path], np.add.outer(range(3), first)), path


def test_a_2d_run_has_one_layer_and_three_components(wisp):
    file = export(wisp, "plume2d", "--resolution=30", "--frames=4", "--fields=velocity,vorticity")
    velocity, vorticity = (file["VTKHDF/CellData"][n][-1] for n in ("velocity", "vorticity"))
    assert velocity.shape == (1, 30, 30, 3)
    assert velocity[..., 1].max() > 0
    assert not velocity[..., 2].any()
    assert not vorticity[..., :2].any()
    enstrophy = np.mean(vorticity[..., 2] ** 2) / 2
    assert file["diagnostics/enstrophy"][-1] == pytest.approx(enstrophy, rel=1e-5)


def test_a_field_larger_than_the_staging_buffer_is_whole(wisp):
    text = "domain: {size: [1, 1], resolution: 1300, boundary: open}\ninitial: {velocity: [1, 2]}"
    file = export(wisp, wisp.write("s.yaml", text), "--frames=0", "--fields=velocity")
    assert np.all(file["VTKHDF/CellData/velocity"][0] == [1, 2, 0])


def test_the_stored_scene_repeats_the_run(wisp):
    third = "--set=fluid.buoyancy.temperature=3.3333333333333335"
    first = export(wisp, "plume", "--resolution=18", "--frames=6", "--precision=f64", third)
    again = wisp.write("again.yaml", first["scene"][()])
    second = export(wisp, again, "--precision=f64", name="again.h5")
    assert second["scene"][()] == first["scene"][()]
    density = first["VTKHDF/CellData/density"][...]
    assert density.any()
    assert np.array_equal(density, second["VTKHDF/CellData/density"])


def test_an_existing_file_is_kept_unless_overwritten_by_a_sound_run(wisp):
    name = wisp.write("é %s.h5", "precious")
    assert "--overwrite" in wisp.refusal("run", "plume", "-o", name)
    wisp.refusal("run", "plume", "-o", name, "--overwrite", "--resolution=100000")
    assert (wisp.folder / name).read_text() == "precious"
    assert "scene" in export(wisp, "plume", "--frames=0", "--overwrite", name=name)


def test_a_reader_can_open_it_at_any_time_of_the_run(wisp):
    """The smoke grows by 1 a frame in every cell."""
    scene = """
    domain: {size: [1, 1], resolution: 200}
    emitters: [{box: {min: [0, 0], max: [1, 1]}, rate: 60}]
    """
    process = wisp.start("run", wisp.write("s.yaml", scene), "--frames=9999999", "-o", "out.h5")
    try:
        wait_for(wisp.folder / "out.h5")
        counts = set()
        while len(counts) < 20 and process.poll() is None:
            with h5py.File(wisp.folder / "out.h5") as file:
                last = file["VTKHDF/Steps"].attrs["NSteps"] - 1
                assert np.allclose(file["VTKHDF/CellData/density"][last], last, rtol=1e-3)
                assert file["diagnostics/time"][last] == last / 60
            counts.add(last)
        assert process.poll() is None
    finally:
        process.kill()
        process.communicate()


@pytest.mark.parametrize(("probes", "frames"), [(0, 3000), (20, 1500), (200, 10)])
def test_a_file_is_about_as_large_as_check_says(wisp, probes, frames):
    """Its values are a field of 16 × 16 floats, 9 measures, and 9 more for each probe."""
    scene = f"domain: {{size: [1, 1], resolution: 16}}\nprobes: [{'{at: [0.5, 0.5]}, ' * probes}]"
    words = wisp.write("s.yaml", scene), "--frames", frames
    export(wisp, *words, "--compression=0")
    values = (frames + 1) * (16 * 16 * 4 + 9 * 8 * (1 + probes))
    size, told = (wisp.folder / "out.h5").stat().st_size, wisp.json("check", *words)["disk_bytes"]
    assert values < size < 1.25 * values + 6000 * probes + 50_000
    assert told == pytest.approx(size, rel=0.2)


@pytest.mark.parametrize(("precision", "level"), [("f32", None), ("f64", 6), ("f32", 0)])
def test_a_record_of_several_uneven_chunks_is_whole(wisp, precision, level):
    scene = """
    domain: {size: [69, 67, 61], resolution: 69}
    initial: {density: x + 100*y + 1e4*z}
    particles: {count: 100001, region: {box: {min: [1, 2, 3], max: [2, 3, 4]}}}
    output: {fields: [density, particles]}
    """
    flags = ["--frames=0", "--precision", precision] + ["--compression", level] * (
        level is not None
    )
    file = export(wisp, wisp.write("s.yaml", scene), *flags)
    density, position = file["VTKHDF/CellData/density"], file["particles/position"]
    z, y, x = np.indices((61, 67, 69)) + 0.5
    assert np.array_equal(density[0], x + 100 * y + 1e4 * z)
    assert np.abs(position[0] - [1.5, 2.5, 3.5]).max() < 0.501
    for series in (density, position):
        assert series.shape[1] % series.chunks[1] != 0
        filters = series.shuffle, series.compression, series.compression_opts
        assert filters == ((False, None, None) if level == 0 else (True, "gzip", level or 1))


@pytest.mark.skipif(SANITIZED, reason="the sanitizers keep what is freed")
def test_memory_does_not_grow_with_the_frames(wisp):
    """At rest, with noise to compress, the simulation is far ahead of the writer."""
    scene = "domain: {size: [1, 1], resolution: 128}\ninitial: {density: 'noise(90*x, 90*y)'}"

    def peak_kib(frames):
        words = wisp.write("s.yaml", scene), "--frames", frames, "--compression=6"
        with wisp.start("run", *words, "-o", f"{frames}.h5") as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak_kib(600) - peak_kib(100) < 500 * 64 / 20  # a record is 64 KiB


@pytest.mark.parametrize(
    "change",
    [
        "fluid.buoyancy.temperature=1e300",
        "emitters.0.rate=1e300",
        "emitters.0.temperature=1e300",
        "initial.velocity=[1e30, 0, 0]",
        "fluid.vorticity=1e12",
    ],
)
@pytest.mark.parametrize("steps", ["auto", 1])
@pytest.mark.parametrize("spread", [0, 1e-4])
def test_a_blow_up_stops_with_its_frame_and_exports_no_nan(wisp, change, steps, spread):
    everything = "--fields=density,temperature,velocity,pressure,vorticity"
    settings = ["--set", change, "--set", f"time.steps_per_frame={steps}"]
    for key in ("viscosity", "diffusivity.density", "diffusivity.temperature"):
        settings += ["--set", f"fluid.{key}={spread}"]
    result = wisp(*ENDLESS, "--frames=50", everything, *settings, status=1)
    if "blew up in frame 0: " in result.stderr:
        assert not list(wisp.folder.iterdir())
        return
    with h5py.File(wisp.folder / "out.h5") as file:
        assert f"blew up in frame {len(set(file['VTKHDF/Steps/Values']))}: " in result.stderr
        for group in ("VTKHDF/CellData", "diagnostics"):
            assert all(np.isfinite(series).all() for series in file[group].values())


@pytest.mark.parametrize("room", [0, 2_000, 50_000, 300_000, 1_000_000])
def test_a_failed_write_gives_its_cause(wisp, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    result = wisp(*ENDLESS, "--frames=500", status=1, preexec_fn=limit)
    assert result.stderr.splitlines()[-1] == "wisp: out.h5: cannot write: File too large"


TRACERS = """
domain: {resolution: 4, origin: [1, 2, 3]}
time: {frames: 3}
particles: {count: 500, region: {box: {min: [1.1, 2.3, 3.5], max: [1.4, 2.7, 3.9]}}}
output: {fields: [density, particles], every: 2}
"""


@pytest.mark.parametrize(("precision", "dtype"), [("f32", np.float32), ("f64", np.float64)])
def test_particles_at_rest_are_in_their_region_in_every_record(wisp, precision, dtype):
    words = wisp.write("s.yaml", TRACERS), "--precision", precision
    file = export(wisp, *words)
    position = file["particles/position"]
    assert (position.shape, position.dtype, position.attrs["units"]) == ((3, 500, 3), dtype, "m")
    assert np.allclose(np.min(position, axis=1), [1.1, 2.3, 3.5], atol=0.03)
    assert np.allclose(np.max(position, axis=1), [1.4, 2.7, 3.9], atol=0.03)
    bare = wisp.json("check", *words, "--fields=density")["disk_bytes"]
    assert bare > file["VTKHDF/CellData/density"][()].nbytes
    assert wisp.json("check", *words)["disk_bytes"] - bare == position[()].nbytes


def test_particles_are_exported_only_when_asked_for(wisp):
    assert "particles" not in export(wisp, wisp.write("s.yaml", TRACERS), "--fields=density")

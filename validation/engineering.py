"""The validation cases of heat, fire, turbulence and free bodies."""

from typing import Any

import h5py
import numpy as np
import published
import scipy.signal
from cases import Figure, Outcome, Runner, centres, near


def heated_cylinder(run: Runner, resolution: int = 720) -> Outcome:
    diagnostics = run("heated-cylinder", resolution, {})["diagnostics"]
    t, nusselt = diagnostics["time"][:], 2 * diagnostics["heat/cylinder"][:] / (np.pi * 0.025 / 0.7)
    wanted = published.CYLINDER_NUSSELT
    figure = near("heated cylinder, Re 40: Nusselt", nusselt[-1], wanted, 0.03)
    marks = {"published": ([t[-1]], [wanted])}
    return Outcome([figure], ("t", "Nusselt number"), {"wisp": (t[1:], nusselt[1:])}, marks)


def couette(run: Runner, resolution: int = 72) -> Outcome:
    frames = run("couette", resolution, {})
    torque, heat = frames["diagnostics/torques/inner"][-1, 2], frames["diagnostics/heat/inner"][-1]
    figures = [
        near("Couette flow: torque", -torque, 4 * np.pi * 0.1 * 0.5**2 / (1 - 0.5**2), 0.02),
        near("Couette flow: conduction", heat, 2 * np.pi * 0.1 / np.log(2), 0.02),
    ]
    x, y = (along - 1.125 for along in centres(frames))
    r, row = np.hypot(x, y[len(y) // 2]), frames["VTKHDF/CellData/temperature"][-1, 0, len(y) // 2]
    gap = (x > 0) & (r > 0.5) & (r < 1)
    marks = {"exact": (r[gap], -np.log2(r[gap]))}
    return Outcome(figures, ("radius", "temperature"), {"wisp": (r[gap], row[gap])}, marks)


def settling_sphere(run: Runner, resolution: int = 128) -> Outcome:
    diagnostics = run("settling-sphere", resolution, {})["diagnostics"]
    t, speed = diagnostics["time"][:], -diagnostics["bodies/sphere/velocity"][:, 1]
    figure = near("settling sphere: peak speed", speed.max(), published.SETTLING_PEAK, 0.05)
    marks = {"ten Cate": (list(published.SETTLING), list(published.SETTLING.values()))}
    return Outcome([figure], ("t (s)", "speed (m/s)"), {"wisp": (t, speed)}, marks)


def spring_cylinder(run: Runner, resolution: int = 512) -> Outcome:
    """The amplitude is half the range of the last three periods."""
    diagnostics = run("spring-cylinder", resolution, {})["diagnostics"]
    t, y = diagnostics["time"][:], diagnostics["bodies/cylinder/position"][:, 1]
    wanted = published.SPRING_AMPLITUDE
    figure = near("cylinder on a spring: amplitude", np.ptp(y[-150:]) / 2, wanted, 0.1)
    marks = {"Shiels's amplitude": ([t[-1]] * 2, [-wanted, wanted])}
    return Outcome([figure], ("t", "displacement"), {"wisp": (t, y)}, marks)


class Shells:
    """The Fourier modes of a periodic box of n³ cells, in shells below its cut-off. A frame file
    has the mean of two faces, which shortens a mode by `attenuation`."""

    def __init__(self, n: int, side: float) -> None:
        waves = np.fft.fftfreq(n, 1 / n)
        modes = np.stack(np.meshgrid(waves, waves, waves, indexing="ij")[::-1], axis=-1)
        self.number = np.rint(np.linalg.norm(modes, axis=-1)).astype(int)
        self.count, self.width = n // 2 - 1, 2 * np.pi / side
        self.k = self.width * np.arange(1, self.count + 1)
        self.slope = np.sin(np.pi * modes / n)
        self.attenuation = np.where(abs(modes) < n // 2, np.cos(np.pi * modes / n), np.inf)

    def measured(self, station: int) -> Any:
        """In SI units. Below the first wavenumber of the table it falls as k⁴."""
        table = published.GRID_SPECTRA[station]
        k, spectrum = (
            np.log(100 * np.array(list(table))),
            np.log(1e-6 * np.array([*table.values()])),
        )
        return np.exp(
            np.interp(np.log(self.k), k, spectrum) + 4 * np.minimum(np.log(self.k) - k[0], 0)
        )

    def of_modes(self, modes: Any) -> Any:
        energy = (abs(modes) ** 2).sum(axis=-1) / 2 / self.number.size**2
        return np.bincount(self.number.ravel(), energy.ravel())[1 : self.count + 1] / self.width

    def spectrum(self, velocity: Any) -> Any:
        return self.of_modes(np.fft.fftn(velocity, axes=(0, 1, 2)) / self.attenuation)

    def velocity(self, spectrum: Any) -> Any:
        """Seeded, and free of divergence once it is averaged onto the faces."""
        noise = np.random.default_rng(0).standard_normal(self.slope.shape)
        modes = np.fft.fftn(noise, axes=(0, 1, 2))
        squares = np.maximum((self.slope**2).sum(axis=-1, keepdims=True), 1e-30)
        modes -= self.slope * (self.slope * modes).sum(axis=-1, keepdims=True) / squares
        gains = np.zeros(self.number.max() + 1)
        gains[1 : self.count + 1] = np.sqrt(spectrum / self.of_modes(modes))
        modes *= gains[self.number][..., None] / self.attenuation
        return np.fft.ifftn(modes, axes=(0, 1, 2)).real


def decaying_turbulence(run: Runner, resolution: int = 32) -> Outcome:
    shells = Shells(resolution, 0.56549)
    with run("decaying-turbulence", resolution, {"time.frames": 0}) as frames:
        start = frames.filename
    with h5py.File(start, "r+") as frames:
        frames["VTKHDF/CellData/velocity"][0] = shells.velocity(shells.measured(42))
    frames = run("decaying-turbulence", resolution, {"initial.file": start})
    outcome = Outcome(axes=("wavenumber (1/m)", "spectrum (m³/s²)"), is_log=True)
    for station, frame in (98, 33), (171, 76):
        found = shells.spectrum(frames["VTKHDF/CellData/velocity"][frame])
        wanted, name = shells.measured(station), f"station {station}"
        energies = shells.width * found.sum(), shells.width * wanted.sum()
        outcome.figures.append(near(f"grid turbulence, {name}: resolved energy", *energies, 0.15))
        outcome.curves[name] = shells.k, found
        outcome.marks[f"measured, {name}"] = shells.k, wanted
    return outcome


def turbulent_channel(run: Runner, resolution: int = 96) -> Outcome:
    """The walls' friction is the force, less what the flow gains while the mean is taken."""
    frames = run(
        "turbulent-channel", resolution, {"output.fields": "[velocity]", "output.every": 30}
    )
    profile = frames["statistics/mean/velocity"][..., 0].mean(axis=(0, 2), dtype=float)
    first, last = frames["VTKHDF/CellData/velocity"][1:, ..., 0].mean(axis=(1, 2, 3), dtype=float)
    bulk, stress = profile.mean(), 1 - (last - first) / 15
    wanted = published.dean_friction(2 * bulk / 0.001)
    figure = near("channel, Re_τ 1,000: friction", 2 * stress / bulk**2, wanted, 0.15)
    half = len(profile) // 2
    y, speed = 1000 * centres(frames)[1][:half], (profile + profile[::-1])[:half] / 2
    marks = {"log law": (y, np.log(y) / 0.41 + 5.2)}
    return Outcome([figure], ("y⁺", "u⁺"), {"wisp": (y, speed)}, marks)


def room(run: Runner, resolution: int = 40, end: float = 900) -> Outcome:
    """A budget's miss is relative to what its sources add above the ambient value."""
    settings: dict[str, object] = {"time.end": end, "output": "{every: 10000}"}
    diagnostics = run("../scenes/room", resolution, settings)["diagnostics"]
    outcome, t = (
        Outcome(axes=("t (s)", "gain over what the source has added")),
        diagnostics["time"][:],
    )
    for scalar, source in ("co2", "emitters"), ("temperature", "person"):
        terms, total = diagnostics["budget"][scalar], diagnostics["totals"][scalar][:]
        added = np.sum([term[:] for term in terms.values()], axis=0)
        miss = abs(added - (total - total[0])).max() / terms[source][-1]
        outcome.figures.append(Figure(f"room: miss of the {scalar} budget", miss, 0, 1e-5))
        outcome.curves[scalar] = t, (total - total[0]) / terms[source][-1]
        outcome.marks[f"its terms, {scalar}"] = t[::20], added[::20] / terms[source][-1]
    return outcome


def fire_plume(run: Runner, resolution: int = 96) -> Outcome:
    """From 1.25 m, where the flame has ended, to 2.5 m."""
    frames = run("fire-plume", resolution, {})
    z, axis = centres(frames)[1], slice(resolution // 4 - 1, resolution // 4 + 1)
    far, means = (z > 1.25) & (z < 2.5), frames["statistics/mean"]
    speed = means["velocity"][axis, :, axis, 1].mean(axis=(0, 2))
    warming = means["temperature"][axis, :, axis].mean(axis=(0, 2)) - 293
    outcome = Outcome(axes=("height (m)", "on the axis"), is_log=True)
    for name, found, law in (
        ("speed (m/s)", speed, published.mccaffrey_speed(z, 33)),
        ("warming (K)", warming, published.mccaffrey_warming(z, 33)),
    ):
        miss = abs(found / law - 1)[far].max()
        outcome.figures.append(
            Figure(f"fire plume: worst miss of its {name.split()[0]}", miss, 0, 0.2)
        )
        outcome.curves[name] = z[z > 0.2], found[z > 0.2]
        outcome.marks[f"McCaffrey, {name}"] = z[far][::4], law[far][::4]
    return outcome


def fire_puffs(run: Runner, resolution: int = 48) -> Outcome:
    """The peak of the spectrum of the speed above the pool."""
    rising = run("fire-puffs", resolution, {})["diagnostics/probes/flame/velocity"][80:, 1]
    frequencies, power = scipy.signal.welch(rising, fs=20, nperseg=128, nfft=512)
    wanted = published.puffing_frequency(1)
    figure = near("fire: puffs a second", frequencies[power.argmax()], wanted, 0.2)
    marks = {"1.5/√D": ([wanted], [power.max()])}
    return Outcome(
        [figure], ("frequency (Hz)", "spectrum (m²/s)"), {"wisp": (frequencies, power)}, marks
    )


CASES = {
    "heated-cylinder": heated_cylinder,
    "couette": couette,
    "settling-sphere": settling_sphere,
    "spring-cylinder": spring_cylinder,
    "decaying-turbulence": decaying_turbulence,
    "turbulent-channel": turbulent_channel,
    "room": room,
    "fire-plume": fire_plume,
    "fire-puffs": fire_puffs,
}

"""The validation cases. Each runs a scene, and returns the figures to check and curves to plot."""

import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import published
from scipy.interpolate import CubicSpline

SCENES = Path(__file__).resolve().parent


@dataclass
class Runner:
    command: Sequence[str | Path]  # the program, and any flags for every run
    folder: Path
    overrides: dict[str, object] = field(default_factory=dict)  # applied after a case's settings

    def __call__(self, scene: str, resolution: int, settings: dict[str, object]) -> Any:
        """Runs a scene, and returns its frame file, opened with h5py."""
        output = self.folder / f"{Path(scene).name}-{len(list(self.folder.glob('*.h5')))}.h5"
        words = ["run", SCENES / f"{scene}.yaml", f"--resolution={resolution}", "-o", output]
        words += [f"--set={key}={value}" for key, value in (settings | self.overrides).items()]
        subprocess.run([*self.command, *map(str, words)], check=True, stdout=subprocess.DEVNULL)
        return h5py.File(output)


@dataclass
class Figure:
    """A computed value, and the range in which it is accepted."""

    name: str
    value: float
    low: float
    high: float

    @property
    def passes(self) -> bool:
        return self.low <= self.value <= self.high


def near(name: str, value: float, wanted: float, rtol: float) -> Figure:
    return Figure(name, value, wanted * (1 - rtol), wanted * (1 + rtol))


@dataclass
class Outcome:
    figures: list[Figure] = field(default_factory=list)
    axes: tuple[str, str] = ("", "")
    curves: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # wisp's results
    marks: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # the reference values
    is_log: bool = False


def centres(frames: Any) -> tuple[Any, Any]:
    image = frames["VTKHDF"].attrs
    return tuple((np.arange(n) + 0.5) * image["Spacing"][0] for n in image["WholeExtent"][1:4:2])


def last_velocity(frames: Any) -> Any:
    return frames["VTKHDF/CellData/velocity"][-1, 0].astype(float)


def taylor_green_velocity(x: Any, y: Any, t: float) -> Any:
    x, y, size = x - t, y - t / 2, np.exp(-2 * 0.05 * t)
    return 1 + size * np.sin(x) * np.cos(y)


def channel_velocity(x: Any, y: Any, t: float) -> Any:
    waves = (
        32 / k**3 * np.sin(k * y) * np.exp(-0.1 * k * k * t) for k in np.pi * np.arange(1, 20, 2)
    )
    return 4 * y * (1 - y) - sum(waves)


def convergence(run: Runner, resolutions: Sequence[int] = (32, 64, 128, 256)) -> Outcome:
    """The time step is proportional to the cell size, so the order is that in space and time."""
    outcome = Outcome(axes=("cells", "RMS error of u"), is_log=True)
    exact: dict[str, Callable[[Any, Any, float], Any]] = {
        "taylor-green-2d": taylor_green_velocity,
        "channel": channel_velocity,
    }
    for scene, velocity in exact.items():
        errors = []
        for n in resolutions:
            frames = run(scene, n, {})
            x, y = np.meshgrid(*centres(frames))
            wanted = velocity(x, y, frames["diagnostics/time"][-1])
            errors.append(np.sqrt(np.mean((last_velocity(frames)[..., 0] - wanted) ** 2)))
        order = min(-np.diff(np.log(errors)) / np.diff(np.log(resolutions)))
        outcome.figures.append(Figure(f"{scene}: least observed order", order, 1.8, np.inf))
        outcome.curves[scene] = resolutions, errors
    outcome.marks["second order"] = resolutions, [4 / n**2 for n in resolutions]
    return outcome


def centre_lines(frames: Any) -> tuple[CubicSpline, CubicSpline]:
    """Splines of u(0.5, y) and v(x, 0.5), which include the values at the walls."""
    (x, _), velocity = centres(frames), last_velocity(frames)
    u, v = CubicSpline(x, velocity[..., 0], 1)(0.5), CubicSpline(x, velocity[..., 1])(0.5)
    return CubicSpline([0, *x, 1], [0, *u, 1]), CubicSpline([0, *x, 1], [0, *v, 0])


def cavity(run: Runner, resolution: int = 128, reynolds: Sequence[int] = (100, 1000)) -> Outcome:
    outcome = Outcome(axes=("y for u, x for v", "velocity on the centre line"))
    for re in reynolds:
        frames = run(
            "cavity", resolution, {"fluid.viscosity": 1 / re, "time.frames": int(8 + 0.072 * re)}
        )
        worst, fine = 0.0, np.linspace(0, 1, 300)
        for name, line, table in zip("uv", centre_lines(frames), published.CAVITY[re], strict=True):
            worst = max(worst, *(abs(float(line(at)) - value) for at, value in table.items()))
            outcome.curves[f"{name}, Re {re}"] = fine, line(fine)
            outcome.marks[f"published {name}, Re {re}"] = list(table), list(table.values())
        outcome.figures.append(Figure(f"cavity, Re {re}: largest velocity error", worst, 0, 0.012))
    return outcome


def heated_cavity(
    run: Runner, resolution: int = 128, rayleigh: Sequence[float] = (1e3, 1e4, 1e5, 1e6)
) -> Outcome:
    outcome = Outcome(axes=("time over the run's length", "Nusselt number"), is_log=True)
    for ra in rayleigh:
        diffusivity, name = (0.71 * ra) ** -0.5, f"Ra 1e{np.log10(ra):.0f}"
        settings: dict[str, object] = {
            "fluid.viscosity": 0.71 * diffusivity,
            "fluid.diffusivity.temperature": diffusivity,
            "time.frames": int(4 * ra**0.25),
        }
        nusselt = (
            run("heated-cavity", resolution, settings)["diagnostics/heat_flux/left"][1:]
            / diffusivity
        )
        outcome.figures.append(
            near(f"heated cavity, {name}: Nusselt", nusselt[-1], published.NUSSELT[ra], 0.02)
        )
        outcome.curves[name] = np.arange(1, len(nusselt) + 1) / len(nusselt), nusselt
    outcome.marks["de Vahl Davis"] = [1] * len(rayleigh), [published.NUSSELT[ra] for ra in rayleigh]
    return outcome


def coefficients(frames: Any, mean_speed: float) -> tuple[Any, Any, Any]:
    """Times, and the coefficients of drag and lift."""
    force = frames["diagnostics/forces/cylinder"][:] * 2 / (mean_speed**2 * 0.1)
    return frames["diagnostics/time"][:], force[:, 0], force[:, 1]


def steady_cylinder(run: Runner, resolution: int = 880) -> Outcome:
    settings: dict[str, object] = {
        "domain.boundary.left.velocity": "['1.2*y*(0.41 - y)/0.41^2', 0]",
        "time": "{fps: 10, frames: 60}",
    }
    t, drag, _ = coefficients(run("cylinder", resolution, settings), 0.2)
    figure = near("cylinder, Re 20: drag", drag[-1], published.STEADY_DRAG, 0.02)
    marks = {"Schäfer and Turek": ([t[-1]], [published.STEADY_DRAG])}
    return Outcome([figure], ("t", "drag coefficient"), {"Re 20": (t[2:], drag[2:])}, marks)


def shedding_cylinder(run: Runner, resolution: int = 880) -> Outcome:
    """Measures the Strouhal number and the peak drag over the last three periods of the lift."""
    t, drag, lift = coefficients(run("cylinder", resolution, {}), 1)
    rises = np.flatnonzero((lift[:-1] < 0) & (lift[1:] >= 0))[-4:]
    zeros = t[rises] - lift[rises] * (t[rises + 1] - t[rises]) / (lift[rises + 1] - lift[rises])
    figures = [
        Figure("cylinder, Re 100: Strouhal", 0.1 / np.diff(zeros).mean(), *published.STROUHAL),
        near("cylinder, Re 100: peak drag", drag[rises[0] :].max(), published.PEAK_DRAG, 0.03),
    ]
    curves = {"drag, Re 100": (t[20:], drag[20:]), "lift": (t[20:], lift[20:])}
    marks = {"Schäfer and Turek's peak": ([t[-1]], [published.PEAK_DRAG])}
    return Outcome(figures, ("t", "coefficient"), curves, marks)


def sphere(run: Runner, resolution: int = 288) -> Outcome:
    diagnostics = run("sphere", resolution, {})["diagnostics"]
    t, drag = diagnostics["time"][:], 4 * diagnostics["forces/sphere"][:, 0] / (np.pi / 8)
    figure = near("sphere, Re 100: drag", drag[-1], published.SPHERE_DRAG, 0.03)
    marks = {"Fornberg": ([t[-1]], [published.SPHERE_DRAG])}
    return Outcome([figure], ("t", "drag coefficient"), {"Re 100": (t[2:], drag[2:])}, marks)


def oscillating_cylinder(run: Runner, resolution: int = 640) -> Outcome:
    """Fits Morison's equation to the first Fourier mode of the force in the sixth period."""
    diagnostics = run("oscillating-cylinder", resolution, {})["diagnostics"]
    t, force = diagnostics["time"][-100:], 4 * diagnostics["forces/cylinder"][-100:, 0]
    cos, sin = np.cos(2 * np.pi * t / 5), np.sin(2 * np.pi * t / 5)
    drag, added_mass = 3 * np.pi / 4 * np.mean(force * cos), -10 / np.pi**2 * np.mean(force * sin)
    wanted_drag, wanted_mass = published.OSCILLATING_CYLINDER
    figures = [
        near("oscillating cylinder: drag", drag, wanted_drag, 0.05),
        near("oscillating cylinder: added mass", added_mass, wanted_mass, 0.05),
    ]
    morison = wanted_drag * cos * abs(cos) - np.pi**2 / 5 * wanted_mass * sin
    marks = {"Morison's equation, with Dütsch's coefficients": (t[::4], morison[::4])}
    return Outcome(figures, ("t", "force coefficient"), {"wisp": (t, force)}, marks)


def taylor_green(run: Runner, resolution: int = 128, frames: int = 100) -> Outcome:
    diagnostics = run("taylor-green-3d", resolution, {"time.frames": frames})["diagnostics"]
    t, energy = diagnostics["time"][:], diagnostics["kinetic_energy"][:]
    loss = -np.gradient(energy, t)
    times = [time for time in published.TAYLOR_GREEN if time <= t[-1]]
    wanted, wanted_loss = np.transpose([published.TAYLOR_GREEN[time] for time in times])
    worst = max(abs(np.interp(times, t, energy) / wanted - 1))
    figures = [
        Figure("3D Taylor–Green: worst relative error of the energy", worst, 0, 0.05),
        near("3D Taylor–Green: peak of −dE/dt", loss.max(), published.PEAK_DISSIPATION, 0.1),
    ]
    curves = {"E": (t, energy), "−10 dE/dt": (t, 10 * loss)}
    marks = {"spectral E": (times, wanted), "spectral −10 dE/dt": (times, 10 * wanted_loss)}
    return Outcome(figures, ("t", "kinetic energy"), curves, marks)


CASES: dict[str, Callable[[Runner], Outcome]] = {
    case.__name__.replace("_", "-"): case
    for case in (
        convergence,
        cavity,
        heated_cavity,
        steady_cylinder,
        shedding_cylinder,
        sphere,
        oscillating_cylinder,
        taylor_green,
    )
}

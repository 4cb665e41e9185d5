"""Runs a scene that is given as YAML, and opens its frames."""

import h5py
import numpy as np
import pytest

METHODS = pytest.mark.parametrize("method", ["maccormack", "semi-lagrangian", "conservative"])
BOTH_KINDS = pytest.mark.parametrize("method", ["maccormack", "conservative"])


class Run:
    def __init__(self, wisp, scene, *flags, method=None, status=0, scalars=()):
        flags += (f"--set=solver.advection={method}",) if method else ()
        words = [
            "run",
            wisp.write("scene.yaml", scene),
            ",".join(["--fields=density,temperature,velocity,pressure,solid", *scalars]),
        ]
        self.said = wisp(*words, *flags, "-o", "out.h5", "--overwrite", status=status).stderr
        with h5py.File(wisp.folder / "out.h5") as frames:
            self.__dict__ |= {
                name: values[:].astype(float) for name, values in frames["VTKHDF/CellData"].items()
            }
            self.series = {}
            frames["diagnostics"].visititems(self.keep)
            self.statistics = {
                f"{kind}/{name}": values[:].astype(float)
                for kind, group in frames.get("statistics", {}).items()
                for name, values in group.items()
            }
            image = frames["VTKHDF"].attrs
            self.h = image["Spacing"][0]
            axes = [
                o + (np.arange(n) + 0.5) * self.h
                for o, n in zip(image["Origin"], image["WholeExtent"][1::2], strict=True)
            ]
        self.z, self.y, self.x = np.meshgrid(*axes[::-1], indexing="ij")
        self.speed = np.linalg.norm(self.velocity, axis=-1)

    def total(self, field="density", region=1):
        """Of each frame, over the open volume."""
        volume = self.h ** (2 if len(self.z) == 1 else 3)
        return (getattr(self, field) * (1 - self.solid) * region).sum(axis=(1, 2, 3)) * volume

    def budget(self, scalar):
        """Its terms, once they are seen to add up to the change of its total."""
        prefix, total = f"budget/{scalar}/", self[f"totals/{scalar}"]
        terms = {n.removeprefix(prefix): v for n, v in self.series.items() if n.startswith(prefix)}
        largest = max(abs(term).max() for term in terms.values())
        np.testing.assert_allclose(sum(terms.values()), total - total[0], 0, 1e-5 * largest)
        return terms

    def keep(self, name, item):
        if isinstance(item, h5py.Dataset):
            self.series[name] = item[:]

    def __getitem__(self, name):
        return self.series[name]

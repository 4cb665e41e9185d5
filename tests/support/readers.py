"""Reads a run's files with VTK, OpenVDB and OpenEXR themselves, into one common form."""

import importlib
import os
import sys
from typing import NamedTuple

import h5py
import numpy as np
import pytest
from conftest import ROOT

PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"
# First, because a ParaView on the system brings an older VTK.
sys.path.insert(0, str(ROOT / "build/python-readers/lib" / PYTHON / "site-packages"))


class Record(NamedTuple):
    time: float
    origin: tuple  # of the box, as x, y, z
    spacing: tuple
    fields: dict  # each as [z, y, x] or [z, y, x, component]


def need(module):
    try:
        return importlib.import_module(module)
    except ImportError as error:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{error}; scripts/test installs the readers")


def h5py_records(path):
    with h5py.File(path) as file:
        image = file["VTKHDF"]
        box = tuple(image.attrs["Origin"]), tuple(image.attrs["Spacing"])
        times = image["Steps/Values"][: image["Steps"].attrs["NSteps"]]
        return [
            Record(time, *box, {name: field[n] for name, field in image["CellData"].items()})
            for n, time in enumerate(times)
        ]


def cell_fields(image):
    to_numpy = need("vtkmodules.util.numpy_support").vtk_to_numpy
    data, cells = image.GetCellData(), [points - 1 for points in image.GetDimensions()[::-1]]
    names = map(data.GetArrayName, range(data.GetNumberOfArrays()))
    flat = {name: to_numpy(data.GetArray(name)).copy() for name in names}
    return {name: values.reshape(*cells, *values.shape[1:]) for name, values in flat.items()}


def vtk_records(reader, path):
    pipeline = need("vtkmodules.vtkCommonExecutionModel").vtkStreamingDemandDrivenPipeline
    assert reader.CanReadFile(str(path))
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    records = []
    for time in reader.GetOutputInformation(0).Get(pipeline.TIME_STEPS()):
        assert reader.UpdateTimeStep(time)
        image = reader.GetOutputDataObject(0)
        records.append(Record(time, image.GetOrigin(), image.GetSpacing(), cell_fields(image)))
    return records


def vtkhdf_records(path):
    return vtk_records(need("vtkmodules.vtkIOHDF").vtkHDFReader(), path)


def xdmf_records(path):
    """Reads this frame file through its XDMF sidecar."""
    return vtk_records(need("vtkmodules.vtkIOXdmf2").vtkXdmfReader(), path.with_suffix(".xdmf"))


def vdb_grids(path):
    """The grids by name, and the file's metadata."""
    grids, metadata = need("pyopenvdb").readAll(str(path))
    return {grid.name: grid for grid in grids}, metadata


def dense(grid, cells):
    values = np.empty((*cells, *np.shape(grid.background)), np.float32)
    grid.copyToArray(values)
    assert grid.activeVoxelCount() == values.reshape(np.prod(cells), -1).any(axis=1).sum()
    return values.swapaxes(0, 2)


def vdb_record(path, cells):
    """A file holds no box, so `cells` gives nx, ny and nz."""
    grids, metadata = vdb_grids(path)
    place = grids["density"].transform
    assert all(grid.transform == place for grid in grids.values())
    fields = {name: dense(grid, cells) for name, grid in grids.items() if name != "vel"}
    return Record(metadata["time"], place.indexToWorld((-0.5,) * 3), place.voxelSize(), fields)


def exr_channels(path):
    """Each as [row, column], from the top."""
    with need("OpenEXR").File(str(path), separate_channels=True) as file:
        return {name: channel.pixels.astype(float) for name, channel in file.channels().items()}

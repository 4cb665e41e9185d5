"""Reads a matrix file through the library, and compares the result."""

import subprocess

import numpy as np
import scipy.sparse
from conftest import BUILD

A = np.array([[150, -2.5, 0], [0.125, 4, 1234.5]])


def use_converter(wisp, monkeypatch):
    monkeypatch.chdir(wisp.folder)
    wisp.program = BUILD / "tests/convert_matrix"
    return wisp


def read(name, note="", **options):
    """The matrix as it lies in the library's memory."""
    command = [BUILD / "tests/convert_matrix", name, "-"]
    result = subprocess.run(command, capture_output=True, **options)
    said = result.stderr.decode()
    assert result.returncode == 0, said
    assert note in said if note else not said
    head, body = result.stdout.split(b"\n", 1)
    *sizes, kind, storage = head.decode().split()
    rows, cols, entries = map(int, sizes)
    values = np.frombuffer(body, kind, entries)
    if storage == "dense":
        return values.reshape((rows, cols), order="F")
    columns, starts = np.split(np.frombuffer(body, np.int32, offset=values.nbytes), [entries])
    matrix = scipy.sparse.csr_matrix((values, columns, starts), (rows, cols), copy=True)
    assert matrix.has_canonical_format
    return matrix


def dense(matrix):
    return matrix.toarray() if scipy.sparse.issparse(matrix) else np.asarray(matrix)


def assert_equal(actual, expected):
    assert np.iscomplexobj(actual) == np.iscomplexobj(expected)
    assert np.array_equal(dense(actual), dense(expected))


def assert_same_bits(actual, expected):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    assert actual.tobytes() == expected.tobytes()


def random_matrix(rows, cols, kind=float):
    real, imaginary = np.random.default_rng(1).normal(0, 50, (2, rows, cols))
    return real + 1j * imaginary if kind is complex else real.astype(kind)

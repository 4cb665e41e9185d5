"""MAT-files of version 7.3, laid out by h5py as MATLAB lays them out."""

import gzip
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from matrix_reading import A, assert_equal, random_matrix, read, use_converter

BANNER = b"MATLAB 7.3 MAT-file, Platform: GLNXA64, HDF5 schema 1.00 .".ljust(124) + b"\0\2IM"
CLASSES = {"float64": "double", "float32": "single", "bool": "logical"}


@pytest.fixture(autouse=True)
def convert(wisp, monkeypatch):
    return use_converter(wisp, monkeypatch)


@contextmanager
def mat_file(name="a.mat"):
    with h5py.File(name, "w", userblock_size=512) as file:
        yield file
    with open(name, "r+b") as file:
        file.write(BANNER)


def stored(values):
    if np.iscomplexobj(values):
        return np.rec.fromarrays([values.real, values.imag], names="real,imag")
    return values.astype(np.uint8) if values.dtype == bool else values


def mark(variable, kind, **attributes):
    variable.attrs.update(MATLAB_class=np.bytes_(CLASSES.get(kind, kind)), **attributes)
    return variable


def put_full(file, name, matrix):
    return mark(file.create_dataset(name, data=stored(matrix.T)), matrix.real.dtype.name)


def put_sparse(file, name, matrix):
    columns = scipy.sparse.csc_matrix(matrix)
    group = file.create_group(name)
    group["jc"] = columns.indptr.astype(np.uint64)
    if columns.nnz:
        group["ir"] = columns.indices.astype(np.uint64)
        group["data"] = stored(columns.data)
    return mark(group, matrix.real.dtype.name, MATLAB_sparse=np.uint64(len(matrix)))


@pytest.mark.parametrize("kind", ["f8", "f4", "c16", "c8", "i1", "u2", "i4", "i8", "b1"])
@pytest.mark.parametrize("shape", [(4, 4), (3, 5), (6, 1), (1, 6)])
def test_full_matrices(kind, shape):
    matrix = random_matrix(*shape, {"c": complex, "f": float}.get(kind[0], int))
    matrix = matrix > 0 if kind == "b1" else matrix.astype(kind)
    with mat_file() as file:
        put_full(file, "A", matrix)
    assert_equal(read("a.mat"), matrix)


@pytest.mark.parametrize("kind", [float, complex, bool])
@pytest.mark.parametrize("shape", [(9, 9), (4, 7), (8, 1)])
@pytest.mark.parametrize("least", [40, np.inf])
def test_sparse_matrices(kind, shape, least):
    matrix = random_matrix(*shape, complex if kind is complex else float)
    matrix = np.where(abs(matrix) < least, 0, matrix).astype(kind)
    with mat_file() as file:
        put_sparse(file, "K", matrix)
    actual = read("a.mat")
    assert scipy.sparse.issparse(actual)
    assert np.array_equal(actual.toarray(), matrix)


@pytest.mark.parametrize("text", [np.bytes_, str])
def test_the_class_alone_marks_the_order(text):
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("A", data=A.T).attrs["MATLAB_class"] = text("double")
    assert_equal(read("a.h5"), A)


def test_a_file_that_matlab_wrote():
    path = Path(scipy.io.__file__).parent / "matlab/tests/data/testhdf5_7.4_GLNX86.mat"
    if not path.exists():
        pytest.skip("SciPy is installed without its test data")
    assert read(path) == pytest.approx(np.arange(9)[None] * np.pi / 4, rel=1e-15)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_through_a_pipe(pack):
    with mat_file() as file:
        put_sparse(file, "K", A)
    assert_equal(read("/dev/stdin", input=pack(Path("a.mat").read_bytes())), A)


def test_choosing_a_variable(convert):
    with mat_file() as file:
        put_full(file, "A", A)
        put_sparse(file, "K", 2 * A)
        put_full(mark(file.create_group("s"), "struct"), "M", 3 * A)
        put_full(file, "#refs#/a", A)
    assert convert.refusal("a.mat").endswith("the file has /A, /K, /s")
    for factor, name in enumerate(["a.mat:A", "a.mat:/K", "a.mat:/s/M"], 1):
        assert_equal(read(name), factor * A)
    assert "/s is a MATLAB struct; name a field" in convert.refusal("a.mat:s")


@pytest.mark.parametrize(
    ("kind", "values", "attributes", "message"),
    [
        ("char", np.uint16([[104], [105]]), {}, "/v is of MATLAB's class 'char'"),
        ("string", np.uint32([[0xDD000000, 2, 1, 1, 1, 1]]), {}, "class 'string'"),
        ("cell", np.empty((1, 1), h5py.ref_dtype), {}, "class 'cell'"),
        ("double", np.uint64([0, 3]), {"MATLAB_empty": np.uint8(1)}, "/v is an empty array"),
        ("double", np.ones((2, 2, 2)), {}, "has 3 dimensions"),
        ("double", np.array([[1, 2, np.nan], [4, 5, 6]]), {}, "element [2, 0]"),
    ],
)
def test_variables_that_are_no_matrix(convert, kind, values, attributes, message):
    with mat_file() as file:
        mark(file.create_dataset("v", data=values), kind, **attributes)
    assert message in convert.refusal("a.mat")


@pytest.mark.parametrize(
    ("member", "values", "message"),
    [
        ("jc", None, "its 'jc'"),
        ("jc", [1, 2, 4, 5], "its 'jc'"),
        ("jc", [0, 4, 2, 5], "its 'jc'"),
        ("jc", [0, 2, 4, 2**31 - 1], "its 'ir'"),
        ("ir", [0, 1, 0, 1, 2], "its 'ir'"),
        ("ir", [0, 1, 0, -1, 1], "its 'ir'"),
        ("data", [1.0, 2.0], "its 'data'"),
        ("data", [1, 2, 3, 4, np.inf], "element [1, 2]"),
    ],
)
def test_damaged_sparse_matrices(convert, member, values, message):
    with mat_file() as file:
        group = put_sparse(file, "K", A)
        del group[member]
        if values:
            group[member] = values
    assert message in convert.refusal("a.mat")


def test_claimed_rows_cost_no_memory(convert):
    with mat_file() as file:
        put_sparse(file, "K", A).attrs["MATLAB_sparse"] = 2_000_000_000
    assert "too large for its 5 entries" in convert.refusal("a.mat")


@pytest.mark.parametrize("version", ["4", "5"])
@pytest.mark.parametrize("name", ["a.mat", "a.mat:A"])
def test_older_versions_are_refused(convert, version, name):
    scipy.io.savemat("a.mat", {"A": A}, format=version)
    assert "older than version 7.3; save it again with" in convert.refusal(name)


def test_a_table_may_be_named_mat():
    np.savetxt("a.mat", A)
    assert_equal(read("a.mat"), A)


@pytest.mark.parametrize("output", ["a.mat", "a.mat:/x", "a.mat:A", "a.h5:/x", "a.h5:/A"])
def test_a_mat_file_is_never_written_to(convert, output):
    path = Path(output.split(":")[0])
    with mat_file(path) as file:
        put_full(file, "A", A)
    before = path.read_bytes()
    assert "only reads" in convert.refusal("--overwrite", path, output)
    assert path.read_bytes() == before


def test_nothing_is_written_into_a_variable(convert):
    with h5py.File("a.h5", "w") as file:
        put_sparse(file, "K", A)
    assert "into a MATLAB variable" in convert.refusal("--overwrite", "a.h5", "a.h5:/K/data")

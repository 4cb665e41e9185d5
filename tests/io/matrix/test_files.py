"""Matrix files, with SciPy, NumPy and h5py as the outside writers and readers."""

import csv
import gzip
import io
import os
import resource
import signal
import subprocess
from decimal import Decimal

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from conftest import ROOT, SANITIZED
from matrix_reading import (
    A,
    assert_equal,
    assert_same_bits,
    dense,
    random_matrix,
    read,
    use_converter,
)

SHARED = ROOT.parent / "shared/reference/matrices"
COORDINATE = "%%MatrixMarket matrix coordinate real general\n"


@pytest.fixture(autouse=True)
def convert(wisp, monkeypatch):
    return use_converter(wisp, monkeypatch)


def npy_bytes(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def save_h5(name, **datasets):
    with h5py.File(name, "w") as file:
        file.update(datasets)
    return name


def small_memory():
    if not SANITIZED:  # which reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))


# Numbers


def test_numbers_round_as_python_rounds_them(convert):
    rng = np.random.default_rng(2)
    numbers = (rng.normal(size=20000) * 10.0 ** rng.integers(-35, 50, 20000)).tolist()
    words = [f"{x:.{k % 22}e}" for k, x in enumerate(numbers)]
    halfway = [(Decimal(x) + Decimal(np.nextafter(x, 0))) / 2 for x in numbers]
    words += [f"{x:.{17 + k % 3}e}" for k, x in enumerate(halfway)]
    words += [f"{2**52 + k}.5" for k in range(4)] + [str(2**53 + k) for k in range(4)]
    words += ["-0", "5e-324", "1e-999", "1.7976931348623157e308", f"{1e300:f}", "+.5", "007."]
    expected = np.array([[float(word)] for word in words])
    assert_same_bits(read(convert.write("a.txt", "\n".join(words))), expected)


@pytest.mark.parametrize("locale", ["de_DE", "tr_TR"])  # decimal commas, and an I of its own
def test_the_locale_changes_nothing(convert, tmp_path, locale):
    made = subprocess.run(["localedef", "-i", locale, "-f", "ISO-8859-9", tmp_path / locale])
    if made.returncode > 1:
        pytest.skip("localedef lacks its sources (Debian: locales)")
    convert.env.update(LOCPATH=str(tmp_path), LC_ALL=locale)
    convert.env["LSAN_OPTIONS"] = "detect_leaks=0"  # glibc leaks its copy of LOCPATH
    assert subprocess.check_output(["locale", "decimal_point"], env=convert.env) == b",\n"
    convert.write("a.mtx", "%%MATRIXMARKET MATRIX ARRAY REAL GENERAL\n2 1\n1.5\n2.5e-300\n")
    convert("a.mtx", "b.csv")
    assert (tmp_path / "b.csv").read_text() == "1.5\n2.5e-300\n"


# Matrix Market


@pytest.mark.parametrize("storage", [np.asarray, scipy.sparse.coo_matrix])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric", "hermitian"])
@pytest.mark.parametrize("kind", [float, complex, int])
def test_market_kinds(storage, symmetry, kind):
    a = random_matrix(7, 7, kind)
    a[abs(a) < 40] = 0
    expected = {
        "general": a[:5],
        "symmetric": a + a.T,
        "skew-symmetric": a - a.T,
        "hermitian": a + a.T.conj(),
    }[symmetry]
    if (storage, symmetry, kind) == (np.asarray, "skew-symmetric", complex):
        symmetry = "general"  # SciPy 1.10 would list the diagonal, against the format
    scipy.io.mmwrite("a.mtx", storage(expected), symmetry=symmetry, precision=17)
    actual = read("a.mtx")
    assert scipy.sparse.issparse(actual) == (storage is not np.asarray)
    assert_equal(actual, expected)


def test_market_sorts_and_sums_many_entries():
    rows, cols, values = np.random.default_rng(3).integers(0, 150, (3, 30000))
    expected = scipy.sparse.coo_matrix((values + 2j * rows, (rows, cols)), (160, 170))
    scipy.io.mmwrite("a.mtx", expected)
    assert_equal(read("a.mtx"), expected)


CLEAN = COORDINATE + "% comment\n2 3 5\n1 1 150\n1 2 -2.5\n2 1 .125\n2 2 4.\n2 3 1234.5\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \n\n \t"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace("150", "1.5D+02"),
        CLEAN.replace("1 1 150", "1.0e+00 1 150 % comment\n% comment"),
        CLEAN.replace("3 5\n1 1 150", "3 6\n1 1 100") + "1 1 50",
        CLEAN.replace("comment", "long " * 50000),
        CLEAN.upper(),
        CLEAN[1:],
        "\ufeff" + CLEAN,
        "\n% MatrixMarket follows\n" + CLEAN,
    ],
    ids=range(12),
)
def test_market_as_people_save_it(convert, text):
    assert_equal(read(convert.write("a", text)), A)


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2", [[0, 1], [1, 1]], ""),
        ("matrix coordinate pattern general\n1 2 1\n1 2 7", [[0, 1]], "a.mtx:3: the banner says"),
        ("matrix coordinate real skew-symmetric\n2 2 1\n1 2 3", [[0, 3], [-3, 0]], ""),
        ("matrix coordinate real general\n1 2 0", [[0, 0]], ""),
        ("matrix array real skew-symmetric\n1 1", [[0]], ""),
        ("matrix array complex skew-symmetric\n2 2\n1 2", [[0, -1 - 2j], [1 + 2j, 0]], ""),
        ("vector coordinate real general\n3 1\n2 7", [[0], [7], [0]], ""),
        ("vector array real general\n2\n5\n6", [[5], [6]], ""),
    ],
)
def test_market_corners(convert, text, expected, note):
    assert_equal(read(convert.write("a.mtx", "%%MatrixMarket " + text), note), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sparse real general", "1: the banner has 'sparse' where it needs one of: coordinate"),
        ("array pattern general", "1: an array cannot be a pattern"),
        ("array real general\n%", "2: the file ends before the line that gives its size"),
        ("array real general\n0 2", "2: the number of rows is 0"),
        ("array real general\n1 1 1\n1 1 1", "2: '1' is more than the line should hold"),
        ("array real symmetric\n2 3", "2: a symmetric matrix is square"),
        ("array real general\n2 1\n1", "3: the file ends after 1 of the 2 entries that line 2"),
        ("array real general\n1 1\n1\n2", "4: the file goes on past the 1 entries"),
        ("array real general\n1 1\nNaN", "3: the value is 'NaN', which is not a finite"),
        ("array real general\n1 1\n1e999", "3: the value is '1e999', which is not a finite"),
        ("array real general\n1 1\n1,5", "3: the value is '1,5'"),
        ("array real general\n1 1\n1\0", "3: a zero byte"),
        ("array complex general\n1 1\n1", "3: the line ends before the imaginary part"),
        ("array complex hermitian\n2 2\n1 0\n1 1\n1 1", "5: the diagonal of a hermitian"),
        ("coordinate real general\n2 3 1\n0 1 1", "3: the row is 0, but must be"),
        ("coordinate real general\r\n2 3 1\r\n\r\n1 4 1", "4: the column is 4, but must be"),
        ("coordinate real general\n2 3 1\n1.5 1 1", "3: the row is 1.5, but must be a whole"),
        ("coordinate real general\n2 3 1\n1 1 1 2", "3: '2' is more than the line should hold"),
        ("coordinate real general\n1 1 2\n1 1 1e308\n1 1 1e308", " the entries at row 1, col"),
        ("coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1", "4: a symmetric file lists one"),
        ("coordinate real skew-symmetric\n2 2 1\n1 1 1", "3: the diagonal of a skew"),
    ],
)
def test_market_refusals(convert, text, message):
    convert.write("a.mtx", "%%MatrixMarket matrix " + text)
    assert convert.refusal("a.mtx").startswith("a.mtx:" + message)


def test_a_market_file_never_passes_for_a_table(convert):
    assert "a.mtx:1: there is no banner" in convert.refusal(convert.write("a.mtx", "2 2 1\n1 1 5"))
    assert "a:2: only comments" in convert.refusal(convert.write("a", "Title\n" + CLEAN))
    pasted = CLEAN.replace(" ", "\u00a0", 1)
    assert "a:1: the banner has '\u00a0matrix'" in convert.refusal(convert.write("a", pasted))


def test_line_numbers_survive_a_crlf_across_reads(convert):
    for pad in ["", " "]:
        convert.write("a.txt", "1" + pad + "\r\n" * 100000 + "x")
        assert convert.refusal("a.txt").startswith("a.txt:100001:")


@pytest.mark.skipif(not SHARED.is_dir(), reason="the collection of real matrices is not here")
def test_real_matrices():
    with open(SHARED / "index.csv") as index:
        rows = list(csv.DictReader(index))
    assert rows
    for row in rows:
        path = SHARED / row["file"]
        actual = read(path, "pattern" if "with_values" in path.name else "")
        tidy = b"\n".join(line for line in path.read_bytes().lower().splitlines() if line.strip())
        tidy = tidy.replace(b"%%matrixmarket", b"%%MatrixMarket")
        assert_equal(actual, scipy.io.mmread(io.BytesIO(tidy)))
        assert np.count_nonzero(dense(actual)) == int(row["nnz"])


# NumPy and HDF5

TYPES = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


@pytest.mark.parametrize("code", TYPES)
@pytest.mark.parametrize("ending", "<>")
def test_binary_types(convert, code, ending):
    a = random_matrix(70, 45, {"c": complex, "f": float}.get(code[0], int)).astype(ending + code)
    a[0, 0] = 1e-6  # a denormal in half precision
    expected = a.astype(complex if code[0] == "c" else float)
    for order in "CF":
        assert_equal(read(convert.write("a", npy_bytes(a.copy(order)))), expected)
    assert_equal(read(save_h5("b", a=a)), expected)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_a_vector_is_a_column(convert, version):
    assert_equal(read(convert.write("a.npy", npy_bytes([1, 2], version))), [[1], [2]])
    assert_equal(read(save_h5("a.h5", a=[1, 2])), [[1], [2]])


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((2, 2, 2)), "has 3 dimensions"),
        (np.zeros((0, 2)), "is 0×2"),
        (np.array([[1, 2, np.nan], [4, 5, 6]]), "element [0, 2]"),
        (np.array([1, complex(0, np.inf)]), "element [1, 0]"),
        (np.array([b"text"]), " numbers"),
        (np.zeros(2, "f8,f8"), " numbers"),
    ],
)
def test_arrays_that_are_no_matrix(convert, array, message):
    assert message in convert.refusal(convert.write("a.npy", npy_bytes(array)))
    assert message in convert.refusal(save_h5("a.h5", a=array))


def test_damaged_binary_files(convert, tmp_path):
    packed = gzip.compress(CLEAN.encode())
    for content, message in [
        (npy_bytes(A)[:-1], "ends after 5 of its 2×3 values"),
        (npy_bytes(A)[:40], "header is cut short"),
        (npy_bytes(A) * 2, "goes on past its 2×3 values"),
        ((tmp_path / save_h5("a.h5", a=A)).read_bytes()[:-1], "HDF5 cannot open it"),
        (packed[:-4], "gzip data is cut short"),
        (packed[:-8] + bytes(8), "gzip data is damaged"),
    ]:
        assert message in convert.refusal(convert.write("a", content))
    assert convert.refusal("absent").startswith("absent: cannot open it")
    assert convert.refusal(".").startswith(".: cannot read it")


def test_choosing_a_dataset(convert):
    save_h5("a.h5", **{"system/A": A, "b": [1, 2]})
    assert_equal(read("a.h5:/system/A"), A)
    assert_equal(read("a.h5:b"), [[1], [2]])
    for name in ["a.h5", "a.h5:/c", "a.h5:/system"]:
        assert convert.refusal(name).endswith("the file has /b, /system/A")
    os.rename("a.h5", "12:30.bin")
    assert_equal(read("12:30.bin:/system/A"), A)


# Every format


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_formats_are_told_by_content_in_a_pipe(tmp_path, pack):
    h5 = (tmp_path / save_h5("a.h5", a=A)).read_bytes()
    for content in [CLEAN.encode(), npy_bytes(A), h5, b"150 -2.5 0\n.125 4 1234.5"]:
        assert_equal(read("/dev/stdin", input=pack(content)), A)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_claims_cost_no_memory(convert, tmp_path, pack):
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("a", (20000, 20000), float, chunks=(10, 10))[0, 0] = 1
    for content, message in [
        (COORDINATE.encode() + b"9 9 2000000000\n1 1 1", "ends after 1 of"),
        (COORDINATE.encode() + b"2000000000 2000000000 1\n1 1 1", "too large for its 1 entries"),
        (b"%%MatrixMarket matrix array real symmetric\n30000 30000\n1", "ends after 1 of"),
        (npy_bytes(A).replace(b"(2, 3), }        ", b"(30000, 30000), }"), "ends after 6 of"),
        ((tmp_path / "a.h5").read_bytes(), "claims 20000×20000 values"),
    ]:
        name = convert.write("a", pack(content))
        assert message in convert(name, status=2, preexec_fn=small_memory).stderr


def load_h5(name, dataset="matrix"):
    with h5py.File(name) as file:
        return file[dataset][()]


def load(name, kind):
    """What an outside reader makes of a file."""
    if ".mtx" in name:
        return scipy.io.mmread(name)
    if ".npy" in name:
        with (gzip.open if name.endswith(".gz") else open)(name, "rb") as file:
            return np.load(file)
    if ".h" in name.lower():
        return load_h5(name)
    return np.loadtxt(name, kind, delimiter={".csv": ",", ".tsv": "\t"}.get(name[1:5], " "))


@pytest.mark.parametrize(
    "extension", ["mtx", "mtx.gz", "npy", "npy.gz", "h5", "HDF5", "txt", "dat", "csv", "tsv.gz"]
)
@pytest.mark.parametrize("kind", [float, complex])
def test_writing_loses_no_digit(convert, extension, kind):
    name = "x." + extension
    values = np.random.default_rng(4).integers(0, 2**64, (60, 6), np.uint64).view(float)
    values[~np.isfinite(values)] = 1
    values[0] = [0.1, -0.0, 5e-324, 1.7976931348623157e308, 1e22, -3]
    expected = values.view(kind)
    convert(convert.write("a", npy_bytes(expected)), name)
    assert_equal(load(name, kind), expected)
    assert_same_bits(read(name), expected)


@pytest.mark.parametrize("name", ["x.mtx", "x.npy", "x.h5", "x.csv"])
def test_writing_a_sparse_matrix(convert, name):
    convert(convert.write("a", COORDINATE + "3 2 3\n3 2 5\n1 1 1\n1 2 7"), name)
    assert scipy.sparse.issparse(load(name, float)) == (name == "x.mtx")
    for matrix in [load(name, float), read(name)]:
        assert_equal(matrix, [[1, 7], [0, 0], [0, 5]])


def test_a_dataset_joins_the_others(convert):
    convert.write("a", CLEAN)
    save_h5("x.h5", **{"kept": [1, 2], "group/old": [3]})
    convert("a", "x.h5:/new/x")
    convert("--overwrite", "a", "x.h5:/group/old")
    assert "--overwrite" in convert.refusal("a", "x.h5:/kept")
    assert "is a group" in convert.refusal("--overwrite", "a", "x.h5:/group")
    assert "through a dataset" in convert.refusal("-", "x.h5:/kept/x")
    for dataset, expected in [("kept", [1, 2]), ("new/x", A), ("group/old", A)]:
        assert_equal(load_h5("x.h5", dataset), expected)
    assert "another format" in convert.refusal("a", convert.write("y.h5", "text") + ":/x")


@pytest.mark.parametrize("source", ["a", "-"])
def test_outputs_that_are_refused(convert, source):
    convert.write("a", CLEAN)
    for name in ["x.xlsx", "x", "x.h5.gz"]:
        assert ".mtx, .npy, .txt, .dat, .csv, .tsv, .h5, .hdf5" in convert.refusal(source, name)
    assert "--overwrite" in convert.refusal(source, convert.write("x.txt", "old"))
    assert "cannot create it" in convert.refusal(source, "absent/x.txt")


def test_asking_leaves_nothing(convert, tmp_path):
    convert("-", "new.npy")
    convert("-", "new.h5:/x")
    convert("--overwrite", "-", convert.write("old.txt", "old"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.txt": "old"}


def test_overwriting_keeps_links_and_modes(convert):
    os.chmod(convert.write("real.npy", "old"), 0o640)
    os.symlink("real.npy", "link.npy")
    convert("--overwrite", convert.write("a", CLEAN), "link.npy")
    assert_equal(np.load("real.npy"), A)
    assert os.stat("real.npy").st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", ["x.mtx", "x.mtx.gz", "x.npy", "x.txt", "x.h5", "x.h5:/new"])
@pytest.mark.parametrize("exists", [True, False])
def test_a_failed_write_changes_nothing(convert, tmp_path, name, exists):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    convert.write("a", npy_bytes(random_matrix(60, 60)))
    if exists:
        save_h5(name.split(":")[0], kept=A)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = convert("--overwrite", "a", name, status=1, preexec_fn=small_disk)
    assert result.stderr == name.split(":")[0] + ": cannot write: File too large\n"
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

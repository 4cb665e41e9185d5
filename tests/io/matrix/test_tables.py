"""Text tables, as people, spreadsheets, NumPy and pandas write them."""

import csv
import io

import numpy as np
import pytest
from conftest import BUILD
from matrix_reading import A, assert_equal, assert_same_bits, random_matrix, read, use_converter


@pytest.fixture(autouse=True)
def convert(wisp, monkeypatch):
    return use_converter(wisp, monkeypatch)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("150 -2.5 0\n.125 4 1234.5", ""),
        ("\ufeff# a\r\n  1.5d2\t-2.5 \t0 # b\r\n\r\n% c\r\n.125\t4\t1234.5 % d\r\n", ""),
        ("150, -2.5 ,0,\n,,\n0.125,4,1234.5,\n", ""),
        ("150;-2,5;0\n0,125;4;1,2345E+03\n", ""),
        ("150;-2.5;0\n0.125;4;1234.5\n", ""),
        ("150\t-2,5\t0\n0,125\t4\t1234,5\n", ""),
        ('"150","-2,5","0"\n"0,125",4,"1234,5"\n', ""),
        ("150 -2.5 0;\n.125 4 1234.5;\n", ""),
        ("x1,λ2,info\n150,-2.5,0\n.125,4,1234.5", "a:1: skipped 'x1,λ2,info'"),
        ("The matrix of a beam\n150\t-2.5\t0\t\n.125\t4\t1234.5\t", "a:1: skipped"),
        ("Stiffness matrix 2 x 3\n150 -2.5 0\n.125 4 1234.5", "a:1: skipped"),
        ('sep=;\nRun 7, 2024;;\n"a";"b";"c"\n150;-2,5;0\n,125;4;1234,5', "skipped 3 title"),
    ],
)
def test_tables_as_people_save_them(convert, text, note):
    assert_equal(read(convert.write("a", text), note), A)


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("1 2\n3 4+5i", [[1, 2], [3, 4 + 5j]], ""),
        ("1.0 - 2.0i   -3 + 4im\n-2j (1+-2j)", [[1 - 2j, -3 + 4j], [-2j, 1 - 2j]], ""),
        ("1,5+2,5i;3", [[1.5 + 2.5j, 3]], ""),
        ("b\n1\n2", [[1], [2]], "skipped 'b'"),
        ("4,1\n1,3", [[4, 1], [1, 3]], "a:1: took '4,1' as two values"),
        ("x,y\n1,5\n2,5\n3,5", [[1, 5], [2, 5], [3, 5]], "skipped"),
        ("1, 5\n2,5\n3,5", [[1, 5], [2, 5], [3, 5]], ""),
        ("1,234;2", [[1.234, 2]], ""),
    ],
)
def test_table_corners(convert, text, expected, note):
    assert_equal(read(convert.write("a", text), note), expected)


@pytest.mark.parametrize("delimiter", [" ", ",", "\t", ";"])
@pytest.mark.parametrize("kind", [float, complex])
def test_tables_from_numpy(delimiter, kind):
    expected = random_matrix(3, 4000, kind)
    np.savetxt("a.txt", expected, delimiter=delimiter, header="header")
    assert_same_bits(read("a.txt"), expected)


@pytest.mark.parametrize(
    "row",
    ["1,x,3", "x,2,3", "l.0,2,3", "x,y,3", "x,2,3,4", ",2,3", "1,,3", "nan,nan,nan", "#N/A,2,3"],
)
def test_a_damaged_first_row_is_no_header(convert, row):
    assert convert.refusal(convert.write("a", row + "\n4,5,6\n7,8,9")).startswith("a:1: ")


@pytest.mark.parametrize(
    "cell", ["1.5x", "O.5", "−1", "$5", "(5)", "50%", "-Inf", "NA", "ca 4.5", "１５"]
)
def test_a_damaged_first_value_is_no_header(convert, cell):
    assert convert.refusal(convert.write("a", cell + "\n2\n3")).startswith("a:1: ")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", " the file is empty"),
        ("a b\n# 1", "2: the file has no row of numbers"),
        ("word\n" * 40 + "1", "33: there is no row of numbers yet"),
        ("1 2\n\n3", "3: this row has 1 value, but the one on line 1 has 2"),
        ("1 2\n3 nan", "2: column 2 is 'nan'"),
        ("1 2\n3 1e999", "2: column 2 is '1e999'"),
        ("x,y,z\n1.5,2,\n3,4,", "2: column 3 is empty"),
        (",0,1\n0,1.5,\n1,4,", "2: column 3 is empty"),
        ("1 2\ntotal 3", "2: column 1 is 'total'"),
        ("1,5\n2,5\n3,25", "1: '1,5' may be two values or one with a decimal comma"),
        ("1 2\n1,234 5", "2: the comma in '1,234' may mark decimals or thousands"),
        ("1,5;2\n1.234;5", "2: some numbers have a point and some a comma"),
        (",a,b\n3,5,6\n1,7,8", "1: column 1 is empty"),
        ('"a" "b"\n"1" 5 6\n"2" 7 8', "1: the first column has no name and counts the rows"),
        ("1 2".encode("utf-16"), "1: this text is in UTF-16"),
        (b"PK\3\4", " this is a zip archive"),
    ],
)
def test_table_refusals(convert, text, message):
    assert convert.refusal(convert.write("a", text)).startswith("a:" + message)


# pandas' labels

SHAPES = [(2, 2), (3, 3), (2, 3), (4, 3), (12, 11), (2, 1), (5, 1), (1, 4)]


def to_csv(matrix, separator, header, index, quoting=csv.QUOTE_MINIMAL):
    """What pandas' DataFrame(matrix).to_csv writes. A header may be a list of names."""
    rows = [[i] * index + row for i, row in enumerate(matrix.tolist())]
    if header:
        rows.insert(0, [""] * index + list(range(matrix.shape[1]) if header is True else header))
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    return text.getvalue()


def frame(shape, kind):
    return random_matrix(*shape).round() if kind == "whole" else random_matrix(*shape, kind)


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("kind", [int, float, "whole", complex])
def test_a_header_with_an_index_is_skipped(convert, separator, kind):
    for shape in SHAPES:
        matrix = frame(shape, kind)
        names = [f"x{j}" for j in range(shape[1])]
        for header in [True] if separator == " " else [True, names]:
            text = to_csv(matrix, separator, header, True)
            assert_equal(read(convert.write("a", text), "a:1: skipped the first column"), matrix)


@pytest.mark.parametrize("separator", ",;\t")
def test_quoted_labels_are_skipped(convert, separator):
    text = to_csv(A, separator, True, True, csv.QUOTE_ALL)
    assert_equal(read(convert.write("a", text), "skipped the first column"), A)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("kind", [int, float, "whole", complex])
def test_a_header_or_an_index_alone_is_refused(convert, separator, kind):
    for rows, cols in SHAPES:
        matrix = frame((rows, cols), kind)
        if cols > 1:
            said = convert.refusal(convert.write("a", to_csv(matrix, separator, True, False)))
            assert said.startswith("a:1: the first row is 0, 1")
            assert "header=False" in said
        if rows > 1:
            said = convert.refusal(convert.write("a", to_csv(matrix, separator, False, True)))
            assert said.startswith("a:1: the first column is 0, 1")
            assert "index=False" in said


@pytest.mark.parametrize("kind", [int, float, "whole"])
def test_the_header_of_a_right_hand_side_never_reaches_a_solution(convert, kind):
    convert.program = BUILD / "bin/wisp"
    np.save("a.npy", np.eye(5))
    convert.write("b.csv", to_csv(frame((5, 1), kind), ",", True, False))
    said = convert("solve", "a.npy", "b.csv", status=2).stderr
    assert "b.csv:1:" in said
    assert "header=False" in said


@pytest.mark.parametrize("text", ["0 1 2\n4.5 1.25 3.5", "0 4.5\n1 2.5", "# a\n0 1\n6.0 1.5"])
def test_labels_between_spaces_show_by_their_spelling(convert, text):
    assert "may be pandas'" in convert.refusal(convert.write("a", text))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("0.0,1,2\n1,0,1\n2,1,0", ""),
        ("x,y,z\n0,1,2\n1,0,1\n2,1,0", "skipped 'x,y,z'"),
        ("0, 1, 2\n1, 0, 1\n2, 1, 0", "took the first row, 0, 1, 2, as data"),
        ("0 1 2\n1 0 1\n2 1 0", "took the first column, 0, 1, 2, as data"),
        ("\t0 1 2\n1 0 1\n2 1 0", "as data"),
        ("# distances\n0 1 2\n1 0 1\n2 1 0", ""),
    ],
)
def test_a_matrix_may_start_like_labels(convert, text, note):
    assert_equal(read(convert.write("a", text), note), [[0, 1, 2], [1, 0, 1], [2, 1, 0]])


@pytest.mark.parametrize(
    "matrix",
    [[[0, 1, 2], [1, 0, 1], [2, 1, 0]], [[0, 0.5], [1, 2.5]], [[0], [0.5]], [[1, 234.5], [2, 345]]],
)
def test_what_wisp_prints_and_writes_reads_back(convert, matrix):
    np.save("b.npy", np.array(matrix, float))
    for name in ["x.csv", "x.tsv", "x.txt"]:
        convert("b.npy", name)
        assert_equal(read(name), matrix)
    convert.program = BUILD / "bin/wisp"
    np.save("a.npy", np.eye(len(matrix)))
    assert_equal(read(convert.write("x", convert("solve", "a.npy", "b.npy").stdout)), matrix)


@pytest.mark.parametrize(
    "text",
    [
        ",0,1\n7,5,6\n9,7,8",
        "\t0\t1\n7\t5\t6\n9\t7\t8",
        "\ta\tb\n7\t5\t6\n9\t7\t8",
        ",a,b\nx,5,6\ny,7,8",
        ",a\n0,5,6\n1,7,8",
    ],
)
def test_labels_that_do_not_count_the_rows_are_refused(convert, text):
    assert convert.refusal(convert.write("a", text)).startswith("a:1: column 1 is empty")


@pytest.mark.parametrize("text", ['"","V1"\n"1",5\n"2",7', "Unnamed: 0,0\n0,5\n1,7"])
def test_other_headers_above_row_numbers(convert, text):
    assert_equal(read(convert.write("a", text), "skipped the first column"), [[5], [7]])


# Empty cells and thousands


@pytest.mark.parametrize("seed", range(30))
def test_an_empty_cell_between_tabs_is_refused(convert, seed):
    """Each row lacks as many cells as the others, so their lengths betray nothing."""
    rng = np.random.default_rng(seed)
    size = rng.integers(2, 6)
    gaps = rng.permutation(size)[:, None] == np.arange(size)
    cells = np.where(gaps ^ bool(seed % 2), "", rng.integers(3, 99, gaps.shape).astype(str))
    said = convert.refusal(convert.write("a", "\n".join(map("\t".join, cells))))
    assert "write 0 for" in said
    assert (cells[int(said.split(":")[1]) - 1] == "").any()


@pytest.mark.parametrize(
    "text",
    ["\t7\t2\n\t3\t4", "7\t2\t\t\n\t\t\n3\t4\t\t", "7\t2\n3 4", "7  2\n3\t\t4", "7 \t 2\n 3\t4"],
)
def test_tabs_that_hold_no_cell(convert, text):
    assert_equal(read(convert.write("a", text)), [[7, 2], [3, 4]])


@pytest.mark.parametrize("space", " \u00a0\u202f\u2009")
@pytest.mark.parametrize("point", ",.")
@pytest.mark.parametrize("form", ["{};{}", "{}\t{}", '"{}","{}"'])
def test_spaces_between_thousands(convert, space, point, form):
    expected = [[1234.5, -12345678.25], [7.5, 1000]]
    spelling = str.maketrans(",.", space + point)
    text = "\n".join(form.format(*(f"{x:,}".translate(spelling) for x in row)) for row in expected)
    note = "as one value" if space == " " and "\t" in form else ""
    assert_equal(read(convert.write("a", text), note), expected)


@pytest.mark.parametrize("space", "\u00a0\u202f")
def test_no_break_spaces_in_a_single_column(convert, space):
    text = "1 234,5\n17,25\n-2 000".replace(" ", space)
    assert_equal(read(convert.write("a", text)), [[1234.5], [17.25], [-2000]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 234,5", "1: '1 234,5' may be two values or one"),
        ("1 234,5\n2 345,25\n-3 456", "1: '1 234,5' may be two values or one"),
        ("1 234,5 2 345,5\n7 000,5 8 100", "1: '1 234,5' may be two values or one"),
        ("1 000\n2 500", "1: '1 000' may be two values or one"),
        ("1 234,5\n17,5", "2: this row has 1 value"),
        ("17,5\n1 234,5", "2: column 1 is '1 234'"),
        ("17,5\n1\u00a0234,5", "2: column 1 is '1\u00a0234'"),
    ],
)
def test_a_space_that_may_part_thousands_is_refused(convert, text, message):
    said = convert.refusal(convert.write("a", text))
    assert said.startswith("a:" + message)
    assert "between thousands" in said


@pytest.mark.parametrize("text", ["1  234,5\n2  345", "1 234.5\n2 345", "1\t234,5\n2\t345"])
def test_values_that_only_look_like_thousands(convert, text):
    assert_equal(read(convert.write("a", text)), [[1, 234.5], [2, 345]])

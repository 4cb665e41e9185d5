"""Reads mesh files of each format, and checks the messages about broken ones."""

import gzip
import struct
import subprocess

import numpy as np
import pytest
from physics.mesh.meshes import PROGRAM, area_vectors, shared

VERTICES = [(0, 0, 0), (3, 0, 0), (0, -2, 0), (0, 0, 1.5)]
FACES = [(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)]
TRIANGLES = np.array(VERTICES)[FACES, :]


def lines(prefix, rows):
    return "".join(f"{prefix}{' '.join(map(str, row))}\n" for row in rows)


def text_stl(triangles):
    facet = "facet normal nan 0 0\n outer loop\n{} endloop\nendfacet\n"
    return f"solid a b\n{''.join(facet.format(lines('  vertex ', t)) for t in triangles)}endsolid\n"


def binary_stl(title=b"", count=4, triangles=TRIANGLES):
    records = (struct.pack("<12fH", np.nan, 0, 0, *t.ravel(), 7) for t in triangles)
    return title.ljust(80) + struct.pack("<I", count) + b"".join(records)


def binary_ply(order, faces=FACES):
    """With faces first, mixed types, and properties and elements that mean nothing here."""
    header = f"""ply
format binary_{"big" if order == ">" else "little"}_endian 1.0
comment element vertex 9
element face 4
property list uint8 float32 texcoord
property list ushort uint vertex_index
element nothing 2000000000
element vertex 4
property double z
property float nx
property int16 y
property uchar x
element edge 1
property int vertex1
end_header
"""
    body = [struct.pack(f"{order}B2fH3I", 2, 0, 1, 3, *face) for face in faces]
    body += [struct.pack(f"{order}dfhB", z, np.nan, y, x) for x, y, z in VERTICES]
    return header.encode() + b"".join(body) + b"\n\r\n\0"


POINTS = lines("v ", VERTICES)
OBJ = POINTS + lines("f ", np.add(FACES, 1))
STL = text_stl(TRIANGLES)
PLY = (
    "ply\nformat ascii 1.0\nelement vertex 4\n"
    "property float x\nproperty float y\nproperty float z\n"
    "element face 4\nproperty list uchar int vertex_indices\nend_header\n"
    + lines("", VERTICES)
    + lines("3 ", FACES)
)


@pytest.fixture
def read(wisp):
    wisp.program = PROGRAM

    def read(content, note=""):
        result = wisp(wisp.write("mesh", content))
        assert note in result.stderr if note else not result.stderr
        return np.array(result.stdout.split(), float).reshape(-1, 3, 3)

    return read


SAVED = {
    "plain": str,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "upper case": str.upper,
    "blanks": lambda text: "\n " + text.replace(" ", " \t").replace("\n", " \n\n\t"),
    "no last newline": str.rstrip,
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", [OBJ, STL, PLY], ids=["obj", "stl", "ply"])
def test_text_as_people_save_it(read, text, saved):
    assert np.array_equal(read(SAVED[saved](text)), TRIANGLES)


FORMS = {
    "binary STL": binary_stl(),
    "binary STL that starts with solid": binary_stl(b"solid part\nfacet normal 0 0 1\n"),
    "binary STL, gzipped": gzip.compress(binary_stl(b"ply wood")),
    "two solids": text_stl(TRIANGLES[:1]) + text_stl(TRIANGLES[1:]),
    "a facet a line": STL.replace("\n ", " "),
    "little-endian PLY": binary_ply("<"),
    "big-endian PLY": binary_ply(">"),
    **{
        f"colour {word}": OBJ.replace("1.5", f"1.5 {word} {word} 1")
        for word in ["nan", "-nan(ind)", "-1.#IND", "inf", "1e999", "0,5", "None"]
    },
    "OBJ with unused vertices of NaN": OBJ + "v nan nan nan\nv 0 -inf 0\nv 0 -1.#IND 0\n",
    "PLY with an unused vertex of NaN": PLY.replace("vertex 4", "vertex 5").replace(
        "1.5\n", "1.5\nNaN NaN NaN\n"
    ),
    "faces first": OBJ.removeprefix(POINTS) + POINTS,
    "all of OBJ": "# in C:\\\nmtllib C:\\models\\\n"
    "v 0 0 0 1\nv 3. 0 0 .5 .5 .5\nv 0 \\\n-2e0 \\\n0\n"
    "vt 0 0\nvn 0 0 1\ng a \\\n b\ns off\nf -3/1 -1/1 -2/1 # base\nv +0 0 1.5\nl 1 2\n"
    "f 1//1 2//1 4//1\nf 2/1/1 \\\n 3/1/1 4/1/1\nf 1 -1 3",
}


@pytest.mark.parametrize("name", FORMS)
def test_forms(read, name):
    assert np.array_equal(read(FORMS[name]), TRIANGLES)


def test_what_is_left_out_is_noted(read):
    assert len(read(OBJ + "surf 0 1 0 1\nend\n", "mesh:9: 'surf' is left out")) == 4
    assert len(read(binary_stl(count=3), "what follows byte 234 is left out")) == 3
    assert len(read(binary_ply("<") + b"more", "what follows the last element")) == 4


@pytest.mark.parametrize(
    ("corners", "area"),
    [
        ("0 0, 4 0, 1 1, 0 4", 4),
        ("0 0, 1 0, 2 0, 2 1, 1 1, 1 2, 0 2, 0 1", 3),
        ("0 0, 5 0, 5 3, 4 3, 4 1, 3 1, 3 3, 2 3, 2 1, 1 1, 1 3, 0 3", 11),
        ("0 0, 3 0, 3 3, 0 3, 0 0, 1 1, 1 2, 2 2, 2 1, 1 1", 8),
    ],
)
def test_concave_polygons_are_covered_once(read, corners, area):
    points = [(x, 7, z) for z, x in map(str.split, corners.split(","))]
    for start in range(len(points)):
        face = lines("f ", [np.roll(range(len(points)), start) + 1])
        areas = area_vectors(read(lines("v ", points) + face))[:, 1]
        assert areas.min() >= 0
        assert areas.sum() == area


BROKEN = [
    ("", "mesh: the file is empty"),
    ("<html>", "mesh:1: '<html>' does not start an OBJ, STL or PLY file"),
    (OBJ.encode("utf-16"), "mesh:1: this text is in UTF-16"),
    (gzip.compress(OBJ.encode())[:-9], "gzip data is cut short"),
    (POINTS, "mesh: it holds no triangles, only points"),
    (POINTS + "f 1 1 2", "mesh: none of its triangles has any area"),
    (POINTS + "f 1 2 5\nf 1 2 3", "mesh:5: there is no vertex 5; the file has 4"),
    (POINTS + "f 0 1 2", "mesh:5: there is no vertex 0"),
    (POINTS + "f 1 2 -5", "mesh:5: there is no vertex -5"),
    (POINTS + "f 1 2 4294967299", "mesh:5: there is no vertex 4294967299"),
    (POINTS + "f 1 2 3.5", "mesh:5: '3.5' is not the number of a vertex"),
    (POINTS + "f 1 2", "mesh:5: a face needs 3 corners, and this one has 2"),
    (POINTS + "f" + " 1 2 3 2 3" * 2100, "mesh:5: a concave face has 10500 corners"),
    (OBJ.replace("v 3", "v3"), "mesh:2: 'v3' is not an OBJ statement"),
    (OBJ.replace("1.5", "nan"), "mesh:4: vertex 4 is not finite, and a face uses it"),
    (PLY.replace("1.5", "-inf"), "mesh:13: vertex 4 is not finite"),
    (PLY.replace("3 1 2 3", "3 1 2 nan"), "mesh:16: face 3 of 4: a vertex is nan"),
    (OBJ.replace("1.5\n", "1.5 "), "mesh:4: a second statement follows the vertex"),
    (OBJ.replace("1.5", "1,5"), "takes no commas"),
    (OBJ.replace(" 1.5", ""), "mesh:4: the line ends before z"),
    (STL.replace("3.0", "1e999"), "mesh:6: x is '1e999'"),
    (STL.replace("vertex", "vortex"), "mesh:4: expected 'vertex' or 'endfacet', not 'vortex'"),
    (STL.removesuffix("endsolid\n"), "mesh:29: the file ends before 'endsolid'"),
    ("solid\nendsolid", "mesh: it holds no triangles"),
    (binary_stl(b"\0")[:60], "ends at byte 60, within a binary STL's header"),
    (binary_stl(b"solid")[:-1], "ends at byte 283, in triangle 4 of 4"),
    (binary_stl(count=20_000_000), "ends at byte 284, in triangle 5 of 20000000"),
    (binary_stl(count=2**32 - 1), "has 4294967295 triangles, and the most is 20000000"),
    (binary_stl(triangles=TRIANGLES + [0, np.inf, 0]), "triangle 1, at byte 84, has a corner"),
    (PLY[:38], "the file ends before 'end_header'"),
    (PLY.replace("ascii", "binary"), "mesh:2: the format is 'binary'"),
    (PLY.replace("float y", "half y"), "mesh:5: 'half' is not a type"),
    (PLY.replace("float y", "float w"), "mesh:7: the vertices above lack"),
    (PLY.replace("vertex_indices", "corners"), "mesh:9: the faces above lack"),
    (PLY.replace("face 4", "face 20000001"), "mesh:7: the count is 20000001"),
    (PLY.replace("face 4", "face 20000000"), "mesh:17: face 5 of 20000000: the file ends"),
    (PLY.replace("face 4", "face 3"), "mesh:17: the file has more lines than its header counts"),
    (PLY.replace("vertex 4", "vertex 5"), "mesh:14: vertex 5 of 5: the line has more values"),
    (PLY.replace("3 1 2 3", "3 1 2 4"), "mesh:16: face 3 of 4: a vertex is 4"),
    (PLY.replace("3 1 2 3", "4 1 2 3"), "mesh:16: face 3 of 4: the line has fewer values"),
    (binary_ply("<")[:-5], "mesh: vertex 4 of 4: the file ends here"),
    (binary_ply(">", [(0, 1, 2**32 - 1)]), "mesh: face 1 of 4: a vertex is 4294967295"),
]


@pytest.mark.parametrize(("content", "cause"), BROKEN, ids=[cause for _, cause in BROKEN])
def test_broken_files(wisp, content, cause):
    wisp.program = PROGRAM
    assert cause in wisp.refusal(wisp.write("mesh", content))


@pytest.mark.parametrize(
    "name", ["spot.obj", "spot_quads.obj", "teapot.stl", "moon_ascii.stl", "plate_holes.stl"]
)
def test_real_files(name):
    path, row = shared(name)
    mesh = np.array(subprocess.check_output([PROGRAM, path]).split(), float).reshape(-1, 3, 3)
    assert len(mesh) == int(row["triangles"])
    assert np.linalg.norm(area_vectors(mesh), axis=1).sum() == pytest.approx(float(row["area"]))

"""Kernels from text: the language, the messages, and the cache."""

import inspect
import os
import subprocess
import sys

import numpy as np
import pytest
from on_engines import assert_close, e, every, needs_simulator, opened, spent  # noqa: F401
from package import wisp


def test_a_kernel_takes_arrays_and_numbers(every):
    scale = every.kernel("AT(y, at.i) = a * AT(x, at.i);", y=wisp.Array, x=wisp.Array, a=float)
    x, y = every.asarray([1.0, 2, 3]), every.empty(3)
    scale(y.shape, y=y, x=x, a=2.0)
    assert_close(y, [2.0, 4, 6])
    scale(range(1, 3), y=y, x=x, a=x[2])  # a number that is on the engine
    assert_close(y, [2.0, 6, 9])


def test_every_kind_of_argument_lies_where_the_kernel_looks(every):
    inner = every.struct("Inner", flag=bool, z=complex)
    outer = every.struct("Outer", name="S3", inner=inner, counts=(int, 2), big=np.int64)
    kernel = every.kernel(
        """const Real all[] = {(Real)b, z.im, (Real)n, (Real)s.name[2], (Real)s.inner.flag,
            s.inner.z.re, (Real)s.counts[1], (Real)s.big, r};
        AT(y, at.i) = all[at.i];""",
        b=bool, z=complex, n=int, y=wisp.Array, s=outer, r=float,
    )  # fmt: skip
    y = every.empty(9)
    kernel(9, b=True, z=2j, n=3, y=y, s=(b"ab\4", (True, 6), (0, 7), 8), r=9)
    assert_close(y, [1.0, 2, 3, 4, 1, 6, 7, 8, 9])


def test_a_stencil_over_the_interior(every):
    laplacian = every.kernel(
        """NEAR(y, 0, 0, 0) = NEAR(x, -1, 0, 0) + NEAR(x, 1, 0, 0) + NEAR(x, 0, -1, 0)
            + NEAR(x, 0, 1, 0) + NEAR(x, 0, 0, -1) + NEAR(x, 0, 0, 1)
            - 6 * AT(x, grid_index(&x_grid, at));""",
        y=wisp.Array,
        x=wisp.Array,
    )
    k, j, i = np.mgrid[:5, :6, :70]
    y = every.asarray(np.zeros(i.shape))
    laplacian(
        [range(1, n - 1) for n in y.shape], y=y, x=every.asarray(1.0 * i**2 + 2 * j**2 + 4 * k**2)
    )
    assert_close(y, np.pad(np.full((3, 4, 68), 14.0), 1))


def test_reductions(every):
    data = np.arange(60.0).reshape(3, 4, 5) % 7
    x, points = every.asarray(data), (range(1, 3), 4, range(2, 5))
    for combine, axis in [("sum", None), ("min", 0), ("max", -1), ("sum", 1)][
        : 4 if every.name == "cpu" else 2
    ]:
        kernel = every.kernel(
            "return NEAR(x, 0, 0, 0);", reduce=wisp.Reduction(combine, axis=axis), x=wisp.Array
        )
        assert_close(kernel(points, x=x), getattr(data[1:, :, 2:], combine)(axis))


def test_a_tag_is_a_constant(every):
    kernel = every.kernel(
        "AT(y, at.i) = operation == 0 ? 1 : 10 * operation;", y=wisp.Array, operation=wisp.Tag(3)
    )
    y = every.empty(2)
    kernel(2, y=y, operation=0)
    kernel(range(1, 2), y=y, operation=2)
    assert_close(y, [1.0, 20])
    with pytest.raises(wisp.InputError, match="operation must be from 0 to 2, not 3"):
        kernel(2, y=y, operation=3)


def test_structs_as_elements(every):
    word = every.struct("Word", letters="S11", uses=int)
    replace = every.kernel(
        """if (!is_same(AT_AS(Word, words, at.i), old))
            return 0;
        AT_AS(Word, words, at.i) = fresh;
        return 1;""",
        header="""#include "engine/kernel.h"
        INLINE int is_same(Word x, Word y) {
            int same = 1;
            for (int n = 0; n < 11; n++)
                same &= x.letters[n] == y.letters[n];
            return same;
        }""",
        reduce="sum",
        words=wisp.Array,
        old=word,
        fresh=word,
    )
    words = every.asarray([("fog", 1), ("foggy", 2), ("fog", 3)], dtype=word)
    assert float(replace(3, words=words, old=("fog", 0), fresh=("smoke", 9))) == 2
    assert words.numpy()["letters"].tolist() == [b"smoke", b"foggy", b"smoke"]
    assert_close(words["uses"], [9, 2, 9])


def test_a_scatter_by_fixed_point(every):
    fixed = np.dtype([("low", np.uint64), ("high", np.uint64)])
    sums = every.asarray(np.zeros(2, fixed))
    every.kernel("fixed_add(sums, at.i % 2, at.i, fixed_scale(1000));", sums=wisp.Array)(
        1000, sums=sums
    )
    read = every.kernel(
        "return fixed_value(AT_AS(Fixed, sums, 1), fixed_scale(1000));",
        reduce="max",
        sums=wisp.Array,
    )
    assert float(read(1, sums=sums)) == 500**2


def test_a_view_with_gaps_is_indexed_as_if_it_had_none(e):
    count = e.kernel("AT(y, at.i) = AT(x, at.i) + at.i;", y=wisp.Array, x=wisp.Array)
    y = e.zeros((3, 2))
    count(3, y=y[:, 1], x=wisp.broadcast_to(e.asarray(10.0), 3))
    assert_close(y, [[0.0, 10], [0, 11], [0, 12]])
    with pytest.raises(wisp.InputError, match="x is a view with gaps, and shares memory with y"):
        count(3, y=y, x=y[:, 1])
    count(3, y=y[:, 0], x=y[:, 1])
    assert_close(y, [[10.0, 10], [12, 11], [14, 12]])


def test_a_body_that_uses_only_i_counts_through_all_points(e):
    number = e.kernel("AT(y, at.i) = at.i; // not at.j", y=wisp.Array)
    y = e.zeros((2, 3))
    number(y.shape, y=y)
    assert_close(y, [[0.0, 1, 2], [3, 4, 5]])
    with pytest.raises(wisp.InputError, match="uses only at.i"):
        number((range(1, 2), 3), y=y)
    with pytest.raises(wisp.InputError, match="second length must be that of y, 3"):
        e.kernel("NEAR(y, 0, 0, 0) = 1;", y=wisp.Array)((2, 2, 1, 1), y=e.zeros((2, 3, 1, 1)))


def test_a_number_is_read_before_the_kernel_writes_over_it(every):
    y = every.full(5000, 2.0)
    every.kernel("AT(y, at.i) *= 10 / a;", y=wisp.Array, a=float)(y.shape, y=y, a=y[0])
    assert_close(y, np.full(5000, 10.0))


def test_a_read_only_array_is_never_written(e):
    x = e.ones(3)
    fixed = wisp.broadcast_to(x, 3)
    with pytest.raises(wisp.InputError, match="writes to y, which is read-only"):
        e.kernel("AT(y, (at.i)) += 7;", y=wisp.Array)(3, y=fixed)
    hidden = "INLINE void put(View v, int n) { AT(v, n) = 7; }"
    e.kernel("put(y, at.i);", header=hidden, y=wisp.Array)(3, y=fixed)
    assert_close(x, [1.0, 1, 1])


@needs_simulator
def test_a_number_from_the_engine_does_not_wait():
    with opened("cudasim") as gpu:
        scale = gpu.kernel("AT(y, at.i) = a * AT(x, at.i);", y=wisp.Array, x=wisp.Array, a=float)
        x, y = gpu.asarray([1.0, 2, 3]), gpu.empty(3)
        assert spent(lambda: scale(3, y=y, x=x, a=x[2]))["waits"] == 0


@pytest.mark.parametrize("mistake", ["AT(y, at.i) = undeclared;", "AT(undeclared, at.i) = 1;"])
def test_a_mistake_is_shown_at_the_line_of_the_script(every, tmp_path, mistake):
    script = tmp_path / "mine.py"
    script.write_text(
        f'TEXT = """\nconst Real x = 1;\n{mistake}\n"""\n\ne.kernel(TEXT, y=wisp.Array)\n'
    )
    with pytest.raises(wisp.InputError) as caught:
        exec(compile(script.read_text(), script, "exec"), {"e": every, "wisp": wisp})
    place, line, _, *messages = str(caught.value).splitlines()
    assert (place, line.strip()) == (f"{script}:3: in line 3 of the kernel:", mistake)
    assert any("error" in message and "undeclared" in message for message in messages)
    assert float(every.asarray(1.0)) == 1


def test_other_mistakes(e):
    line = inspect.currentframe().f_lineno + 2
    with pytest.raises(wisp.InputError, match=f"py:{line}: in line 1 of the header"):
        e.kernel("", header="INLINE Real f(Real x) { return x }")
    with pytest.raises(wisp.InputError, match="engine/missing.h"):
        e.kernel("", header='#include "engine/real.h"\n#include "engine/missing.h"')
    with pytest.raises(wisp.InputError, match="real_sine"):
        e.kernel("AT(y, 0) = real_sine(1);", y=wisp.Array)
    with pytest.raises(wisp.InputError, match="the parameter x is wisp.Array, float"):
        e.kernel("", x=str)
    with pytest.raises(wisp.InputError, match="may take 896 bytes"):
        e.kernel("", x=e.struct("Large", values=(int, 225)))
    kernel = e.kernel("AT(y, at.i) = n;", y=wisp.Array, n=int)
    y = e.empty(2)
    for arguments, cause in [
        ({"y": y}, r"takes \['y', 'n'\], and was given \['y'\]"),
        ({"y": y, "n": 0.5}, "n must be one integer number"),
        ({"y": np.ones(2), "n": 1}, "needs a wisp array"),
        ({"y": e.empty(2, dtype=int), "n": 1}, r"reads y as Reals, and it holds int32"),
    ]:
        with pytest.raises(wisp.InputError, match=cause):
            kernel(2, **arguments)


SCRIPT = """if True:
    import wisp
    try:
        print(wisp.Engine("cpu").kernel("return at.i;", reduce="sum")(5))
    except wisp.UnavailableError as error:
        print(error)
"""


def start(tmp_path, **variables):
    variables |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True)


def test_processes_share_the_cache_and_mend_it(tmp_path):
    assert [p.communicate()[0] for p in [start(tmp_path) for _ in range(4)]] == ["10.0\n"] * 4
    (entry,) = (tmp_path / "cache/wisp/cpu").iterdir()
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]
    assert start(tmp_path, PATH="").communicate()[0] == "10.0\n"  # with no compiler
    entry.write_bytes(entry.read_bytes()[:-100])
    assert "need a C compiler, and 'cc' does not start" in start(tmp_path, PATH="").communicate()[0]
    assert start(tmp_path).communicate()[0] == "10.0\n"


def test_the_compiler_can_be_named(tmp_path):
    assert start(tmp_path, WISP_CC="clang").communicate()[0] == "10.0\n"
    said = start(tmp_path, WISP_CC="no such; cc").communicate()[0]
    assert "'no such; cc' does not start: No such file or directory; install one" in said

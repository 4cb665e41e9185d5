"""Random expressions, shapes and views, against NumPy."""

import operator
import random

import numpy as np
import pytest
from conftest import FULL
from on_engines import assert_close, e, every  # noqa: F401
from package import wisp

LENGTHS = [1, 2, 3, 5, 9, 21, 37]


def random_shape(rng, most=4):
    return tuple(
        rng.choice(LENGTHS[: 7 - axes]) for axes in [rng.randint(0, most)] for _ in range(axes)
    )


def random_slice(rng, n):
    """A slice that takes n elements, and the length to take them from."""
    step, first = rng.choice([1, 1, 1, 2, -1, -3]), rng.randint(0, 2)
    end = first + (n - 1) * abs(step) + 1
    taken = (
        slice(first, end, step) if step > 0 else slice(end - 1, first - 1 if first else None, step)
    )
    return taken, end + rng.randint(0, 1)


def random_view(rng, engine, shape, kind):
    """The same view of the same data, in NumPy and on the engine. Its values are multiples of 1/4,
    so that comparisons agree in every precision."""
    order = rng.sample(range(len(shape)), len(shape)) if rng.random() < 0.4 else range(len(shape))
    slices, lengths = (
        zip(*(random_slice(rng, shape[a]) for a in order), strict=True) if shape else ((), ())
    )
    whole = np.random.default_rng(rng.randrange(2**32)).integers(-8, 9, (2, *lengths))
    data = np.array(
        {"b": whole[0] > 0, "i": whole[0], "f": whole[0] / 4, "c": (whole[0] + 1j * whole[1]) / 4}[
            kind
        ]
    )
    back = [int(a) for a in np.argsort(order)]
    return tuple(x[(*slices, ...)].transpose(back) for x in (data, engine.asarray(data)))


class Expression:
    """Writes one expression as text, for both libraries. Comparisons get exact values."""

    def __init__(self, rng, engine, shape):
        self.rng, self.engine, self.shape = rng, engine, shape
        self.names = ({"xp": np}, {"xp": wisp})

    def leaf(self, kind):
        rng = self.rng
        shape = self.shape[rng.choice([0, 0, rng.randint(0, len(self.shape))]) :]
        shape = tuple(1 if rng.random() < 0.15 else n for n in shape)
        name = f"x{len(self.names[0])}"
        for names, x in zip(self.names, random_view(rng, self.engine, shape, kind), strict=True):
            names[name] = x
        return name

    def text(self, kind, depth, exact=False):
        if depth == 0:
            return self.leaf(kind)
        forms = {
            "b": [
                "({F} < {F})",
                "({F} >= 0.5)",
                "({i} == {i})",
                "({b} & ~{b})",
                "({b} ^ {b})",
                "({C} != {F})",
            ],
            "i": [
                "({i} + {i})",
                "(3 - {i})",
                "({i} * {b})",
                "({i} // 3)",
                "({i} % -4)",
                "abs({i})",
                "({i} | 5)",
                "xp.maximum({i}, {i})",
            ],
            "f": [
                "({f} + {f})",
                "({f} * {f})",
                "({f} - {i})",
                "(1.5 * {i})",
                "(-{f})",
                "xp.where({b}, {f}, 2)",
                "xp.minimum({f}, {f})",
                "xp.floor({F})",
                "{c}.imag",
            ],
            "c": [
                "({c} + {f})",
                "({c} * {c})",
                "(2j - {f})",
                "xp.conj({c})",
                "xp.where({b}, {c}, {f})",
            ],
        }[kind]
        inexact = {
            "f": [
                "xp.sin({f})",
                "xp.tanh({f})",
                "({f} / (1 + {F} ** 2))",
                "abs({c})",
                "xp.hypot({f}, {i})",
                "({i} / 7)",
            ],
            "c": ["xp.exp(1j * {f})", "({c} / (9 + abs({F}) + 1j))"],
        }
        form = self.rng.choice(forms + ([] if exact else inexact.get(kind, [])))
        head, *parts = form.split("{")
        return head + "".join(
            self.text(p[0].lower(), self.rng.randint(0, depth - 1), exact or p[0] in "FCib") + p[2:]
            for p in parts
        )

    def values(self, text):
        return [eval(text, names) for names in self.names]


def cases(engine, usual):
    return range(usual * (10 if FULL else 1) // (1 if engine.name == "cpu" else 5))


def test_expressions_and_their_reductions(every):
    for seed in cases(every, 40):
        rng = random.Random(f"{seed} {every.precision}")
        expression, kind = Expression(rng, every, random_shape(rng)), rng.choice("bifffc")
        text = expression.text(kind, rng.randint(1, 3))
        expected, got = expression.values(text)
        scale = 16 + np.abs(1.0 * expected).max()
        if rng.random() < 0.6:
            axes = tuple(rng.sample(range(got.ndim), rng.randint(0, got.ndim)))
            options = {"axis": rng.choice([None, axes, axes]), "keepdims": rng.random() < 0.3}
            name = rng.choice(["sum", "mean", *(["max", "min"] if kind != "c" else [])])
            scale *= np.sqrt(got.size) if name == "sum" else 1
            expected, got = (getattr(x, name)(**options) for x in (np.asarray(expected), got))
            text += f".{name}({options})"
        print(seed, text, expression.shape)
        assert_close(got, expected, scale=scale)


def test_assignments_and_deferred_work(every):
    """Views of one array overlap at random, and expressions of it are read only at the end."""
    for seed in cases(every, 10):
        rng = random.Random(seed)
        data = np.random.default_rng(seed).integers(-8, 9, (6, 11)) / 4
        pair, kept = (data, every.asarray(data)), []

        def block(rng=rng):
            row, col, step = rng.randint(0, 3), rng.randint(0, 2), rng.choice([1, -1])
            return lambda whole: whole[row : row + 3, col : col + 9][:, ::step]

        for _ in range(6):
            source, target = block(), block()
            kept.append([2 * source(x) - 1 for x in pair])
            update = rng.choice([operator.iadd, lambda to, y: operator.setitem(to, ..., y)])
            values = rng.choice([*kept, list(map(source, pair))])
            for x, value in zip(pair, values, strict=True):
                update(target(x), value)
        for expected, got in [pair, *kept]:
            assert_close(got, expected, ulps=0)


def test_views_and_reshapes(e):
    for seed in range(300):
        rng = random.Random(seed)
        expected, got = random_view(rng, e, random_shape(rng), "i")
        index = [
            rng.choice([rng.randrange(-n, n), slice(rng.randint(-4, 4), None), slice(None, 2)])
            for n in got.shape
        ]
        first = rng.randint(0, len(index))
        index[first : first + rng.randint(0, 2)] = [...]
        if got.ndim < 4 and rng.random() < 0.3:
            index.insert(rng.randint(0, len(index)), None)
        assert_close(got[tuple(index)], expected[tuple(index)])

        shape, left = [], got.size
        for _ in range(rng.randint(0, 3)):
            shape.append(rng.choice([d for d in range(1, left + 1) if left % d == 0]))
            left //= shape[-1]
        if np.shares_memory(reshaped := expected.reshape((*shape, -1)), expected):
            assert_close(wisp.reshape(got, (*shape, -1), copy=False), reshaped)
        else:
            with pytest.raises(wisp.InputError, match="only as a copy"):
                wisp.reshape(got, (*shape, -1), copy=False)


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((700, 90), 0), ((9, 7000), 1), ((3, 900, 40), 1), ((300, 5, 50), 1), ((40, 9, 70), (0, 2))],
)
def test_reductions_that_take_many_tiles_or_passes(every, shape, axis):
    data = np.random.default_rng(0).integers(-99, 99, shape)
    assert_close(every.asarray(data).sum(axis), data.sum(axis))


def test_a_long_expression_is_cut_into_kernels_that_fit(e):
    data = np.arange(80.0)
    text = " + ".join(f"{n} * x[{n}:{n + 10}]" for n in range(70))
    assert_close(eval(text, {"x": e.asarray(data)}), eval(text, {"x": data}))
    assert_close(eval("-" * 151 + "x", {"x": e.asarray(data)}), -data)

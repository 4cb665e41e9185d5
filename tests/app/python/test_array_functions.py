"""Each function of arrays, against NumPy, at ordinary and special values."""

import itertools

import numpy as np
import pytest
from conftest import FULL
from on_engines import assert_close, e, every, opened  # noqa: F401
from package import wisp

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

IN_NUMPY = {"pow": "power", "bitwise_invert": "invert", "atan2": "arctan2"}
IN_NUMPY |= {f"bitwise_{side}_shift": f"{side}_shift" for side in ("left", "right")}
IN_NUMPY |= {f"a{f}{h}": f"arc{f}{h}" for f in ("sin", "cos", "tan") for h in ("", "h")}

REALS = [-np.inf, -20.5, -2.5, -1, -0.3, -0.0, 0, 1e-3, 0.1, 0.5, 1, 1.5, 3, 40, np.inf, np.nan]
INTEGERS = [-(2**31), -7, -3, -1, 0, 1, 2, 5, 31, 32, 2**31 - 1]
COMPLEXES = [complex(a, b) for a in (-3, -0.25, 0, 0.5, 2) for b in (-1.5, -1e-3, 0, 0.75)]

# At most 14 at a time, since they share one kernel.
GROUPS = [
    (REALS, 1, "abs negative sign square reciprocal sqrt exp expm1 log log1p log2 log10 positive"),
    (REALS, 1, "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"),
    (REALS, 1, "floor ceil trunc round real imag conj isnan isinf isfinite signbit"),
    (REALS, 2, "add subtract multiply divide floor_divide remainder pow maximum minimum atan2"),
    (REALS, 2, "hypot copysign logaddexp equal not_equal less less_equal greater greater_equal"),
    (INTEGERS, 1, "abs negative sign square bitwise_invert"),
    (INTEGERS, 2, "add subtract multiply floor_divide remainder maximum minimum bitwise_and"),
    (INTEGERS, 2, "bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift less"),
    (COMPLEXES, 1, "abs negative square sqrt exp sin cos tan sinh cosh tanh conj round"),
    ([z for z in COMPLEXES if z], 2, "add subtract multiply divide pow equal not_equal"),
    ([z for z in COMPLEXES if z], 1, "log reciprocal isnan isinf isfinite real imag"),
    ([False, True], 2, "logical_and logical_or logical_xor add multiply maximum"),
]


@pytest.mark.parametrize(("values", "arity", "names"), GROUPS)
def test_elementwise_functions(every, values, arity, names):
    """One kernel computes a whole group: row n of its result is function n."""
    if every.name != "cpu" and not FULL and GROUPS.index((values, arity, names)) not in (1, 3, 8):
        pytest.skip("it runs with --full")
    xs = [every.asarray(x) for x in zip(*itertools.product(values, repeat=arity), strict=True)]
    names = names.split()
    row = every.asarray(np.arange(len(names))[:, None])
    text = "".join(f"wisp.where(row == {n}, wisp.{f}(*xs), " for n, f in enumerate(names[:-1]))
    text += f"wisp.{names[-1]}(*xs)" + ")" * (len(names) - 1)
    got = eval(text, {"wisp": wisp, "row": row, "xs": xs}).numpy()
    for name, found in zip(names, got, strict=True):
        expected = getattr(np, IN_NUMPY.get(name, name))(*(x.numpy() for x in xs))
        assert getattr(wisp, name)(*xs).dtype == expected.dtype, name
        limits = np.finfo(every.real)  # kernels flush what is below its `tiny` to zero
        tolerance = 16 * limits.eps * (got.dtype.kind != "i")
        np.testing.assert_allclose(found, expected, tolerance, limits.tiny, err_msg=name)


def test_powers(e):
    x, n = np.array([-2.0, 0, 0.5, 3]), np.array([-3, -1, 0, 1, 2], np.int32)
    for power in (2, 3, -1, 0.5, 2.0, 1.5):
        assert_close(e.asarray(x) ** power, x**power)
    assert_close(e.asarray(n) ** 2.0, n**2.0)
    assert_close(e.asarray(n) ** 31, n**31)
    assert_close(2 ** e.asarray(n), [0, 0, 1, 2, 4])
    assert_close(e.asarray([0j, 0j]) ** e.asarray([0, 2.5]), [1 + 0j, 0])


def test_types_follow_the_standard(e):
    b, i, r, c = (e.asarray([kind(1)]) for kind in (bool, int, float, complex))
    assert [x.dtype for x in (b, i, r, c)] == [bool, np.int32, e.real, e.complex]
    for x, like in [
        (i + True, i),
        (i * 2.5, r),
        (i / i, r),
        (r * 1j, c),
        (abs(c), r),
        (b + 1, i),
        (np.float64(2) * r, r),
        (r * 2**40, r),
        (b.sum(), i),
        (i.mean(), r),
        (i.astype(float), r),
    ]:
        assert x.dtype == like.dtype
    assert_close(
        e.asarray([-1.9, 2.9, 1e30, -1e30, np.nan]).astype(int), [-1, 2, 2**31 - 1, -(2**31), 0]
    )
    assert_close(e.asarray([0, 1j, 2]).astype(bool), [False, True, True])


def test_other_reductions(every):
    data = np.random.default_rng(1).integers(-4, 5, (5, 12)) / 2
    x = every.asarray(data)
    assert_close(wisp.argmax(x, axis=1), data.argmax(1))
    assert_close(wisp.norm(x, axis=0), np.linalg.norm(data, axis=0))
    assert_close((x > 1.5).any(0), (data > 1.5).any(0))
    if every.name != "cpu" and not FULL:
        return
    assert_close(wisp.argmin(x.T), data.T.argmin())
    assert_close((x > -2).all(), (data > -2).all())
    assert_close((x + 3j).prod(0), (data + 3j).prod(0))
    assert_close(wisp.std(x, axis=1, correction=1), data.std(1, ddof=1))
    for order in (0, 1, 3, np.inf):
        assert_close(wisp.norm(x[0], ord=order), np.linalg.norm(data[0], order))
    x[2, 3] = x[4, 1] = np.nan
    assert np.isnan([float(x.max()), float(x.min())]).all()
    assert int(wisp.argmax(x)) == int(wisp.argmin(x)) == 2 * 12 + 3


def test_sums_and_norms_keep_their_digits(every):
    huge = float(np.finfo(every.real).max) / 8
    assert_close(wisp.norm(every.asarray([3 * huge, 4 * huge])), 5 * huge)
    assert_close(wisp.norm(every.asarray([3e3 / huge, 4e3 / huge])), 5e3 / huge)
    if every.precision == "f32":
        assert_close(every.asarray([2.0**25, *[1] * 4096]).sum(), 2.0**25 + 4096, ulps=0)


def test_empty_arrays(every):
    x = every.empty((0, 3))
    assert_close(x + 1, np.empty((0, 3)))
    assert_close(x.sum(0), np.zeros(3))
    assert_close(x.sum(1), np.zeros(0))
    assert_close(x.T @ x, np.zeros((3, 3)))
    with pytest.raises(wisp.InputError, match="max needs at least one element"):
        x.max()


def test_creation(e):
    assert_close(e.arange(7, -8, -3), np.arange(7, -8, -3))
    assert_close(e.arange(0.5, 2, 0.25), np.arange(0.5, 2, 0.25))
    assert_close(e.linspace(-1, 0.3, 14), np.linspace(-1, 0.3, 14), scale=1)
    assert_close(e.linspace(0, 1, 4, endpoint=False), [0, 0.25, 0.5, 0.75])
    assert_close(e.linspace(2, 3, 1), [2.0])
    assert_close(e.eye(3, 4, k=1), np.eye(3, 4, 1))
    assert_close(e.full((2, 2), 7), np.full((2, 2), 7))
    assert_close(wisp.ones_like(e.zeros(2, dtype=bool)), [True, True])
    assert_close(wisp.zeros_like(e.ones(2, dtype=complex)), [0j, 0j])


def test_rearrangements(e):
    data = np.arange(24.0).reshape(2, 3, 4)
    calls = [
        "xp.moveaxis(x, (0, 1), (2, 0))",
        "xp.flip(x, axis=(0, 2))",
        "xp.squeeze(xp.expand_dims(x, axis=-2), axis=2)",
        "xp.broadcast_to(x[:, :1], (5, 2, 3, 4))",
        "xp.roll(x, (1, -6), axis=(1, 2))",
        "xp.roll(x, 5)",
        "xp.stack([x, x > 3], axis=-1)",
        "xp.stack(xp.meshgrid(x[0, 0], x[0, :, 0], x[:, 0, 0]))",
        "xp.clip(x, 3, x[0])",
        "x.T.reshape(-1, 6)",
    ]
    for call in calls:
        assert_close(
            eval(call, {"xp": wisp, "x": e.asarray(data)}), eval(call, {"xp": np, "x": data})
        )
    x = e.asarray(data)
    assert_close(
        wisp.concat([x, 1j * x[:, :1]], axis=1), np.concatenate([data, 1j * data[:, :1]], 1)
    )
    x[x > 20] = -1
    assert_close(x, np.where(data > 20, -1, data))


def test_random_numbers_are_splitmix64_on_every_engine(every):
    """The first outputs for the seed 0, from Vigna's reference implementation."""
    outputs = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    digits = np.finfo(every.real).nmant + 1
    expected = [(n >> (64 - digits)) / 2**digits for n in outputs]
    assert_close(every.random(3, seed=0), expected, ulps=0)
    with opened(every.name, every.precision) as fresh:
        assert [*fresh.random(2).numpy(), *fresh.random(2).numpy()][:3] == expected


def test_normal_numbers_have_the_right_moments(e):
    z = e.normal(200_000, seed=1, dtype=complex).numpy()
    moments = [(z.real**n).mean() for n in (1, 2, 3, 4)] + [z.imag.var(), (z.real * z.imag).mean()]
    assert moments == pytest.approx([0, 1, 0, 3, 1, 0], abs=0.07)


PRODUCTS = [
    ((5, 3), (3,)),
    ((3,), (3, 4)),
    ((5, 3), (3, 4)),
    ((1, 3), (3, 1)),
    ((4, 1), (1, 2)),
    ((2, 20, 17), (17, 19)),
]


def test_matrix_products_by_blas(every):
    rng = np.random.default_rng(2)
    for (first, second), unit, order in itertools.product(PRODUCTS, (0, 1j), "CF"):
        if every.name == "opencl" and not FULL and (unit or min(len(first), len(second)) > 1):
            continue  # CLBlast takes 40 s to compile its product of matrices
        a, b = (
            rng.integers(-5, 5, s) + unit * rng.integers(-5, 5, s) + 0.0 for s in (first, second)
        )
        x, y = (
            every.asarray(a) if order == "C" or a.ndim > 2 else every.asarray(a.T).T,
            every.asarray(b),
        )
        assert_close(x @ y, a @ b, ulps=0)


def test_other_products(e):
    a = np.random.default_rng(3).integers(-5, 5, (2, 3, 4, 4))
    z = a[0, 0] + 1j * a[0, 1]
    x, w = e.asarray(a), e.asarray(z)
    assert_close(x @ x[0], a @ a[0])
    assert_close((x[0] / 2) @ x[1, 1], (a[0] / 2) @ a[1, 1])
    assert_close(w[::2, ::-1] @ x[0, 0, :, 1], z[::2, ::-1] @ a[0, 0, :, 1])
    assert_close(wisp.dot(w[0], w[1]), z[0] @ z[1])
    assert_close(wisp.vecdot(w, w[1]), z.conj() @ z[1])
    assert_close(wisp.linalg.outer(w[0], w[1]), np.outer(z[0], z[1]))


TRANSFORMS = [
    ("fft", (3, 12), {}),
    ("rfftn", (2, 3, 4, 5), {"axes": (1, 2, 3)}),
    ("irfftn", (2, 3, 4, 3), {"axes": (1, 2, 3), "s": (3, 4, 5)}),
    ("ifft", (6, 5), {"axis": 0, "n": 9, "norm": "ortho"}),
    ("rfft", (4, 7), {"n": 5, "norm": "forward"}),
    ("irfft", (3, 5), {}),
    ("fftn", (2, 3, 4, 5), {}),
    ("irfftn", (2, 3, 4, 3), {}),
    ("ifftn", (4, 1, 6), {"axes": (2, 0)}),
    ("fft", (5, 1), {}),
]


@pytest.mark.parametrize(("name", "shape", "options"), TRANSFORMS)
def test_fourier_transforms(every, name, shape, options):
    if every.name != "cpu" and not FULL and (name, shape, options) not in TRANSFORMS[:3]:
        pytest.skip("it runs with --full")
    parts = np.random.default_rng(4).normal(size=(2, *shape))
    data = parts[0] if name.startswith("r") else parts[0] + 1j * parts[1]
    if name.startswith("ir"):  # a spectrum with the symmetry of real values
        axes = options.get("axes", -1 if name == "irfft" else range(len(shape)))
        data = np.fft.rfftn(getattr(np.fft, name)(data, **options), axes=np.atleast_1d(axes))
    x, expected = every.asarray(data), getattr(np.fft, name)(data, **options)
    assert_close(getattr(wisp.fft, name)(x, **options), expected, scale=abs(expected).max())
    assert_close(x, data, ulps=1)


def test_frequencies(e):
    for n in (4, 5):
        assert_close(wisp.fft.fftfreq(n, d=0.1, device=e), np.fft.fftfreq(n, 0.1))
        assert_close(wisp.fft.rfftfreq(n, device=e), np.fft.rfftfreq(n))
        assert_close(wisp.fft.fftshift(e.arange(n)), np.fft.fftshift(np.arange(n)))
        assert_close(wisp.fft.ifftshift(e.arange(n)), np.fft.ifftshift(np.arange(n)))

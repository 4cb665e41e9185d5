"""The exact derivative of f(k) = Σ exp(−k t) sin(k t), by duals. Usage: derivative.py [ENGINE]"""

import sys

import wisp

e = wisp.Engine(*sys.argv[1:])
times = e.arange(1.0, 5.0)

signal = e.kernel(
    """
    const Dual kt = dual_scale(AT(t, at.i), k);
    return dual_times(dual_exp(dual_scale(-1, kt)), dual_sin(kt));
    """,
    reduce=wisp.Reduction("dual_add", identity="dual_of(0, 0)", dtype=e.dual),
    t=wisp.Array,
    k=e.dual,
)

f = signal(times.shape, t=times, k=(0.5, 1))  # the variable has slope 1
print("value", f["value"], "derivative", f["slope"])

"""SciPy's and PyAMG's methods for the problems of bench/sparse.py.

An iterative method stops at a relative residual of 1e-10, which is less than wisp asks of itself.
"""

import multiprocessing
import os
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from sparse_problems import Problem

TOLERANCE = 1e-10
Method = Callable[[], Any]


def symmetric_lu(a: Any) -> Any:
    options = {"SymmetricMode": True}
    return sla.splu(a.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0.001, options=options)


def krylov(method: Any, a: Any, b: Any, preconditioner: str) -> Any:
    if preconditioner == "spilu":
        inverse = sla.LinearOperator(a.shape, sla.spilu(a.tocsc()).solve, dtype=a.dtype)
    else:
        inverse = sp.diags(1 / a.diagonal()) if preconditioner == "Jacobi" else None
    return method(a, b, rtol=TOLERANCE, maxiter=10**6, M=inverse)[0]


def scipy_solves(problem: Problem, a: Any, b: Any) -> dict[str, Method]:
    methods: dict[str, Method] = {
        "splu, symmetric mode": lambda: symmetric_lu(a).solve(b),
        "spsolve": lambda: sla.spsolve(a, b),
    }
    iterative = [(sla.cg, ""), (sla.cg, "Jacobi")]
    if not problem.is_definite:
        iterative = [(sla.gmres, ""), (sla.minres, "")]
        iterative += [(sla.bicgstab, name) for name in ("spilu", "Jacobi", "")]
    for method, name in iterative:
        methods[f"{method.__name__} {name}".strip()] = partial(krylov, method, a, b, name)
    return dict(reversed(methods.items())) if problem.is_solid else methods


def scipy_searches(problem: Problem, a: Any) -> dict[str, Method]:
    search = partial(sla.eigsh, a, problem.count, tol=TOLERANCE)
    if problem.shift is None:
        return {
            "eigsh": partial(search, which="LA"),
            "eigsh, 40 vectors": partial(search, which="LA", ncv=40),
        }

    def with_own_factors() -> Any:
        factors = symmetric_lu(a - problem.shift * sp.identity(a.shape[0]))
        return search(
            sigma=problem.shift, OPinv=sla.LinearOperator(a.shape, factors.solve, dtype=float)
        )

    return {
        "eigsh, symmetric mode": with_own_factors,
        "eigsh": partial(search, sigma=problem.shift),
    }


def pyamg_solves(problem: Problem, a: Any, b: Any) -> dict[str, Method]:
    import pyamg

    blocked = a.tobsr((problem.block,) * 2) if problem.block > 1 else a
    symmetry, accelerator = (
        ("hermitian", "cg") if problem.is_definite else ("nonsymmetric", "bicgstab")
    )
    limits = {"tol": TOLERANCE, "accel": accelerator, "maxiter": 2000}
    return {
        "aggregation": lambda: pyamg.smoothed_aggregation_solver(blocked, symmetry=symmetry).solve(
            b, **limits
        ),
        "Ruge–Stüben": lambda: pyamg.ruge_stuben_solver(a).solve(b, **limits),
    }


def seconds_of(method: Method, is_right: Callable[[Any], bool], limit: float) -> float:
    """Times the method in a child process. It is infinite for a wrong answer, or past the limit."""

    def run(pipe: Connection) -> None:
        for stream in 1, 2:  # a method that does not suit the problem has much to say
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        start = time.perf_counter()
        answer = method()
        seconds = time.perf_counter() - start
        pipe.send(seconds if is_right(answer) else np.inf)

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=run, args=[sender])
    child.start()
    sender.close()
    try:
        return float(receiver.recv()) if receiver.poll(limit + 0.2) else np.inf
    except EOFError:
        return np.inf
    finally:
        child.kill()
        child.join()


def fastest(
    methods: dict[str, Method], is_right: Callable[[Any], bool], limit: float
) -> tuple[str, float]:
    """The quickest method that gives the answer, and its time. The limit grows until one does."""
    best = "none", np.inf
    while np.isinf(best[1]) and limit < 1000:
        for name, method in methods.items():
            seconds = seconds_of(method, is_right, min(limit, best[1]))
            best = min(best, (name, seconds), key=lambda timing: timing[1])
        limit *= 4
    return best

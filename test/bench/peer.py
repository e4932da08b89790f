#!/usr/bin/env python3
"""The NumPy baseline: what a researcher would run instead of phaselab.

Set-up:  micromamba create -y -p DIR -c conda-forge python numpy scipy lap
Run:     DIR/bin/python peer.py tables             cost of Tables 1-3 by the paper's protocol
         DIR/bin/python peer.py oracle N M SNR     ms per oracle trial
         DIR/bin/python peer.py blind N P H        ms per noiseless non-oracle trial

Every time is processor time on one core, draws included. Each is the best of four
variants: float64 or float32, scipy's solver or lap.lapjv. `tables` times a sample of
trials in every cell, at the cell's threshold, and multiplies by the protocol's count.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

# A pinned, older BLAS kernel would slow the baseline and flatter the comparison.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import lap
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Float = type[np.float32] | type[np.float64]
Solver = Callable[[NDArray[Any]], NDArray[np.int_]]

RNG = np.random.default_rng(1)
SOLVERS: tuple[Solver, ...] = (
    lambda c: linear_sum_assignment(c)[1],
    lambda c: lap.lapjv(c.astype(float, copy=False))[1],
)
ORACLE_TRIALS = 26_575  # per cell: 20 searches of log2(10^4) steps of 100 trials
BLIND_TRIALS = 9_000  # per cell: two levels, 5 searches each, of 9 steps (h is an integer up to 500)


def oracle_trial(n: int, m: int, snr: float, dtype: Float, solve: Solver) -> bool:
    x = RNG.standard_normal((n, m), dtype)
    y = x + RNG.standard_normal((n, m), dtype) * dtype(snr**-0.5)
    return bool((solve(-y @ x.T) == np.arange(n)).all())


def blind_trial(n: int, p: int, h: int, dtype: Float, solve: Solver) -> bool:
    x = RNG.standard_normal((n, p), dtype)
    truth = np.arange(n)
    truth[:h] = RNG.permutation(h)
    y = x[truth]
    return bool((solve((y @ (y.T @ x / -n)) @ x.T) == truth).all())


def best_ms(trial: Callable[[Float, Solver], bool], runs: int = 60) -> float:
    times = []
    for dtype in (np.float64, np.float32):
        for solve in SOLVERS:
            trial(dtype, solve)
            start = time.process_time()
            for _ in range(runs):
                trial(dtype, solve)
            times.append((time.process_time() - start) / runs * 1e3)
    return min(times)


def tables() -> dict[str, object]:
    def oracle(n: int, widths: Iterable[int]) -> float:
        trials = (partial(oracle_trial, n, m, n ** (4 / m) - 1) for m in widths)
        return sum(best_ms(trial, runs=15) for trial in trials) * ORACLE_TRIALS / 1e3

    moved = {75: 385, 100: 375, 125: 350, 150: 330, 175: 305, 200: 285}
    seconds = {
        "table1": oracle(500, [*range(20, 71, 10), *range(100, 151, 10)]),
        "table2": 4 * oracle(600, range(100, 151, 10)),
        "table3": sum(best_ms(partial(blind_trial, 500, p, h), runs=15) for p, h in moved.items()) * BLIND_TRIALS / 1e3,
    }
    seconds["total"] = sum(seconds.values())
    return {"core_seconds": {name: round(s) for name, s in seconds.items()}}


def main(args: list[str]) -> dict[str, object]:
    match args:
        case ["tables"]:
            return tables()
        case ["oracle", n, m, snr]:
            return {"ms_per_trial": round(best_ms(partial(oracle_trial, int(n), int(m), float(snr))), 3)}
        case ["blind", n, p, h]:
            return {"ms_per_trial": round(best_ms(partial(blind_trial, int(n), int(p), int(h))), 3)}
    sys.exit(__doc__)


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1:])))

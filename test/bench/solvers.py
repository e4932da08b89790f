#!/usr/bin/env python3
"""Time SciPy's assignment solver and lap.lapjv on a square matrix of raw float64, row after row.

Run: solvers.py FILE. It prints the best time of the faster one, and the least total cost.
"""

import json
import math
import sys
import time

import numpy as np
from peer import SOLVERS


def main(path: str) -> dict[str, float]:
    flat = np.fromfile(path)
    n = math.isqrt(flat.size)
    costs = flat.reshape(n, n)
    best = math.inf
    for solve in SOLVERS:
        spent = 0.0
        while spent < 0.3:
            start = time.perf_counter()
            columns = solve(costs)
            took = time.perf_counter() - start
            best, spent = min(best, took), spent + took
    return {"seconds": best, "cost": float(costs[np.arange(n), columns].sum())}


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1])))

"""An assignment solver, so that the example needs only NumPy. SciPy's linear_sum_assignment is much faster."""

import numpy as np
from numpy.typing import NDArray


def cheapest_assignment(cost: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return each row's column, by one shortest augmenting path for each row."""
    n = len(cost)
    price, column_of, row_of = np.zeros(n), np.full(n, -1, np.intp), np.full(n, -1, np.intp)
    for start in range(n):
        distance, reached_from, settled = cost[start] - price, np.full(n, start), np.zeros(n, bool)
        while True:
            column = int(np.where(settled, np.inf, distance).argmin())
            settled[column], row = True, row_of[column]
            if row < 0:
                break
            reduced = cost[row] - price
            onward = distance[column] + reduced - reduced[column]
            shorter = ~settled & (onward < distance)
            distance[shorter], reached_from[shorter] = onward[shorter], row
        price[settled] += distance[settled] - distance[column]
        while column >= 0:
            row = reached_from[column]
            row_of[column] = row
            column_of[row], column = column, int(column_of[row])
    return column_of

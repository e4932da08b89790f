"""Two estimators for shuffled regression. Each returns, for each row of Y, its row of X."""

import numpy as np
from numpy.typing import NDArray

from assignment import cheapest_assignment

Matrix = NDArray[np.float64]
Rows = NDArray[np.intp]


def refit(X: Matrix, Y: Matrix) -> Rows:
    """Fit B by least squares, give each row of Y the nearest row of XB, and repeat."""
    rows = np.arange(len(Y))
    for _ in range(5):
        fitted = X @ np.linalg.lstsq(X[rows], Y, rcond=None)[0]
        rows = ((fitted**2).sum(axis=1) - 2 * Y @ fitted.T).argmin(axis=1)
    return rows


def equation18(X: Matrix, Y: Matrix) -> Rows:
    """The paper's estimator (18): the permutation that maximises ⟨Π, YYᵀXXᵀ⟩."""
    return cheapest_assignment(-Y @ (Y.T @ X) @ X.T)

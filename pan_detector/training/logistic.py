"""Logistic regression whose coefficients have lower bounds, which scikit-learn's lacks."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


def fit_bounded(
    x: np.ndarray, y: np.ndarray, weight: np.ndarray, lowest: Sequence[float | None], penalty: np.ndarray
) -> np.ndarray:
    """Minimises the mean log loss plus c·penalty·c / 2. There is no intercept unless `x` has a column of ones."""
    weight = weight / weight.sum()

    def loss(c: np.ndarray) -> tuple[float, np.ndarray]:
        z = x @ c
        value = weight @ (np.logaddexp(0, z) - y * z) + c @ penalty @ c / 2
        return value, x.T @ (weight * (expit(z) - y)) + penalty @ c

    bounds = [(low, None) for low in lowest]
    return np.asarray(minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12).x)

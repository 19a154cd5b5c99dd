"""Logistic and softmax regression whose coefficients have lower bounds, which scikit-learn's lacks."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import Bounds, minimize


def fit_bounded(
    x: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray,
    penalty: np.ndarray,
    lowest: Sequence[float | None] | None = None,
    tolerance: float = 1e-12,
    offset: np.ndarray | None = None,
    unused: np.ndarray | bool = False,
) -> np.ndarray:
    """[columns, classes - 1]: for each class after the first, its log-odds against the first.

    Minimises the mean log loss plus each column's `penalty` times half its squared coefficients. There is no intercept
    unless `x` has a column of ones. An `offset` is added to each row's log-odds. `unused` coefficients stay 0.
    """
    shape = x.shape[1], max(int(y.max()), 1)
    weight, chosen = weight / weight.sum(), y[:, None] == np.arange(1, shape[1] + 1)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        c = flat.reshape(shape)
        z = (x @ c.astype(x.dtype)).astype(float) + (0 if offset is None else offset[:, None])
        total = np.logaddexp(0, np.logaddexp.reduce(z, 1))
        value = weight @ (total - (z * chosen).sum(1)) + penalty @ (c * c).sum(1) / 2
        errors = weight[:, None] * (np.exp(z - total[:, None]) - chosen)
        return value, ((errors.T.astype(x.dtype) @ x).T + penalty[:, None] * c).ravel()

    lows = np.array([-np.inf if low is None else low for low in lowest or [None] * shape[0]])
    is_zero = np.broadcast_to(unused, shape)
    bounds = Bounds(np.where(is_zero, 0, lows[:, None]).ravel(), np.where(is_zero, 0, np.inf).ravel())
    found = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", bounds=bounds, tol=tolerance)
    return np.asarray(found.x).reshape(shape)

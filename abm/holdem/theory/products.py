"""Products of matrices, on one core."""

import numpy as np

from pokerlab.abm.values.arrays import Floats

_MOST_ON_ONE_CORE = 2**18  # multiplications in one product, in OpenBLAS


def times(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, a few rows at a time.

    OpenBLAS shares a larger product among the cores, whose threads then spin as they wait for each
    other. On a busy machine that is thirty times slower, and on an idle one it gains little.
    """
    inner, outer = matrix.shape
    flat, step = rows.reshape(-1, inner), max(_MOST_ON_ONE_CORE // matrix.size, 2)
    whole = len(flat) // step * step
    result = np.empty((len(flat), outer))
    np.matmul(
        flat[:whole].reshape(-1, step, inner), matrix, result[:whole].reshape(-1, step, outer)
    )
    np.matmul(flat[whole:], matrix, result[whole:])
    return result.reshape(*rows.shape[:-1], outer)

"""mandelbrot for numba."""

import numpy as np
from numba import njit


def convert(*inputs):
    return inputs


@njit(cache=True)
def escape_time(real, imaginary, limit):
    x = 0.0
    y = 0.0
    steps = 0
    while steps < limit and x * x + y * y <= 4.0:
        x, y = x * x - y * y + real, 2.0 * x * y + imaginary
        steps += 1
    return steps


@njit(cache=True)
def run(left, top, pitch, side, limit):
    totals = np.zeros(side, np.int64)
    for row in range(side):
        for column in range(side):
            totals[row] += escape_time(left + column * pitch, top + row * pitch, limit)
    return totals

"""nbody for numba: one row of an array for each body."""

import math

import numpy as np
from numba import njit


def convert(rows, steps):
    return np.array(rows), steps


@njit(cache=True, error_model="numpy")
def run(rows, steps):
    b = rows.copy()
    for _ in range(steps):
        for i in range(len(b)):
            for j in range(i + 1, len(b)):
                dx = b[j, 0] - b[i, 0]
                dy = b[j, 1] - b[i, 1]
                dz = b[j, 2] - b[i, 2]
                square = dx * dx + dy * dy + dz * dz + 0.05
                pull = 0.001 / (square * math.sqrt(square))
                on_i = b[j, 6] * pull
                on_j = -b[i, 6] * pull
                b[i, 3] += dx * on_i
                b[i, 4] += dy * on_i
                b[i, 5] += dz * on_i
                b[j, 3] += dx * on_j
                b[j, 4] += dy * on_j
                b[j, 5] += dz * on_j
        for i in range(len(b)):
            for k in range(3):
                b[i, k] += b[i, 3 + k] * 0.001
    return b[:, 0] + b[:, 1] + b[:, 2]

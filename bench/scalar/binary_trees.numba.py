"""binary_trees for numba: each tree is one array of (value, left, right) rows."""

import numpy as np
from numba import njit


def convert(depth, root):
    return depth, root


@njit("int64(int64[:, ::1], int64, int64, int64)", cache=True)
def fill(pool, at, depth, value):
    """Writes a subtree from row `at` on, and returns the next free row."""
    pool[at, 0] = value
    if depth == 0:
        pool[at, 1] = pool[at, 2] = -1
        return at + 1
    pool[at, 1] = at + 1
    pool[at, 2] = fill(pool, at + 1, depth - 1, 2 * value)
    return fill(pool, pool[at, 2], depth - 1, 2 * value + 1)


@njit("int64(int64[:, ::1], int64)", cache=True)
def fold(pool, at):
    if at < 0:
        return 0
    return (pool[at, 0] + 3 * fold(pool, pool[at, 1]) + fold(pool, pool[at, 2])) & 0xFFFFFF


@njit(cache=True)
def grow(depth, value):
    pool = np.empty((2 << depth, 3), np.int64)
    fill(pool, 0, depth, value)
    return pool


@njit(cache=True)
def run(depth, root):
    lasting = grow(depth, root)
    totals = []
    for small in range(4, depth + 1, 3):
        total = 0
        for i in range(1 << (depth - small)):
            total += fold(grow(small, root + i), 0)
        totals.append(total)
    totals.append(fold(lasting, 0))
    return totals

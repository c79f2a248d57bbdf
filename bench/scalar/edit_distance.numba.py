"""edit_distance for numba: arrays of code points in place of strings."""

import numpy as np
from numba import njit


def code_points(text):
    return np.array([ord(letter) for letter in text], np.int32)


def convert(query, candidates):
    starts = np.cumsum([0] + [len(candidate) for candidate in candidates])
    return code_points(query), code_points("".join(candidates)), starts


@njit(cache=True)
def distance(a, b):
    above = np.arange(len(b) + 1)
    row = np.empty_like(above)
    for i in range(len(a)):
        letter = a[i]
        row[0] = i + 1
        for j in range(len(b)):
            replace = above[j] + (0 if letter == b[j] else 1)
            row[j + 1] = min(replace, min(above[j + 1], row[j]) + 1)
        above, row = row, above
    return above[len(b)]


@njit(cache=True)
def run(query, joined, starts):
    distances = np.empty(len(starts) - 1, np.int64)
    for k in range(len(distances)):
        distances[k] = distance(query, joined[starts[k] : starts[k + 1]])
    return distances

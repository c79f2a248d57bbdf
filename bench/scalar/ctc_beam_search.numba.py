"""ctc_beam_search for numba: arrays for the frames, the trie and the beam, and typed dictionaries."""

import math

import numpy as np
from numba import njit, types
from numba.typed import Dict

ENDS = types.UniTuple(types.float64, 2)
NEVER = -1e30


def convert(frames, width):
    return np.array(frames), width


@njit(cache=True)
def log_add(a, b):
    high = max(a, b)
    low = min(a, b)
    return high if low < -1e29 else high + math.log1p(math.exp(low - high))


@njit(cache=True, inline="always")
def credit(paths, prefix, blank, label):
    if prefix in paths:
        old_blank, old_label = paths[prefix]
        paths[prefix] = (log_add(old_blank, blank), log_add(old_label, label))
    else:
        paths[prefix] = (blank, label)


@njit(cache=True)
def prune(paths, prefixes, totals):
    """Fills both arrays, best first, and returns how many places are in use."""
    width = len(prefixes) - 1
    size = 0
    for prefix, ends in paths.items():
        total = log_add(ends[0], ends[1])
        at = size
        while at > 0 and totals[at - 1] < total:
            prefixes[at] = prefixes[at - 1]
            totals[at] = totals[at - 1]
            at -= 1
        prefixes[at] = prefix
        totals[at] = total
        size = min(size + 1, width)
    return size


@njit(cache=True)
def run(frames, width):
    symbols = frames.shape[1]
    parents = np.zeros(frames.size * width + 1, np.int64)
    labels = np.zeros_like(parents)
    nodes = 1
    children = Dict.empty(types.int64, types.int64)
    prefixes = np.zeros(width + 1, np.int64)
    totals = np.zeros(width + 1)
    size = 1
    earlier = Dict.empty(types.int64, ENDS)
    earlier[0] = (0.0, NEVER)
    for frame in frames:
        paths = Dict.empty(types.int64, ENDS, n_keys=width * symbols)
        for k in range(size):
            prefix = prefixes[k]
            ends_blank, ends_label = earlier[prefix]
            last = labels[prefix]
            credit(paths, prefix, totals[k] + frame[0], ends_label + frame[last])
            for label in range(1, symbols):
                edge = prefix * symbols + label
                if edge in children:
                    child = children[edge]
                else:
                    children[edge] = child = nodes
                    parents[nodes] = prefix
                    labels[nodes] = label
                    nodes += 1
                before = ends_blank if label == last else totals[k]
                credit(paths, child, NEVER, before + frame[label])
        size = prune(paths, prefixes, totals)
        earlier = paths
    node = prefixes[0]
    text = []
    while node != 0:
        text.append(labels[node])
        node = parents[node]
    text.reverse()
    return text, totals[0]

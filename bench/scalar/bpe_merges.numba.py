"""bpe_merges for numba: its own strings, lists and dictionaries, which are the point of this workload."""

from numba import njit, types
from numba.typed import Dict


def convert(text, merges):
    return text, merges


@njit(cache=True)
def commonest_pair(words, weights):
    counts = Dict.empty(types.unicode_type, types.int64)
    for word, weight in zip(words, weights):
        for i in range(len(word) - 1):
            pair = word[i] + " " + word[i + 1]
            counts[pair] = counts.get(pair, 0) + weight
    best = ""
    best_count = 0
    for pair, count in counts.items():
        if count > best_count:
            best = pair
            best_count = count
    return best


@njit(cache=True)
def merge(word, left, right):
    merged = []
    i = 0
    while i < len(word):
        if i + 1 < len(word) and word[i] == left and word[i + 1] == right:
            merged.append(left + right)
            i += 2
        else:
            merged.append(word[i])
            i += 1
    return merged


@njit(cache=True)
def run(text, merges):
    frequency = Dict.empty(types.unicode_type, types.int64)
    for spelling in text.split(" "):
        frequency[spelling] = frequency.get(spelling, 0) + 1
    words = [[letter for letter in spelling] for spelling in frequency]
    weights = list(frequency.values())
    learned = []
    for _ in range(merges):
        pair = commonest_pair(words, weights)
        halves = pair.split(" ")
        words = [merge(word, halves[0], halves[1]) for word in words]
        learned.append(pair)
    return learned

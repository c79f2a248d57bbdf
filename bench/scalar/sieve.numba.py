"""sieve for numba: arrays in place of both lists."""

import numpy as np
from numba import njit


def convert(limit):
    return (limit,)


@njit(cache=True)
def run(limit):
    composite = np.zeros(limit, np.bool_)
    primes = np.empty(limit // 2 + 1, np.int64)
    count = 0
    for n in range(2, limit):
        if not composite[n]:
            primes[count] = n
            count += 1
            multiple = n * n
            while multiple < limit:
                composite[multiple] = True
                multiple += n
    twins = 0
    widest = 0
    for i in range(1, count):
        gap = primes[i] - primes[i - 1]
        widest = max(widest, gap)
        if gap == 2:
            twins += 1
    return count, twins, widest

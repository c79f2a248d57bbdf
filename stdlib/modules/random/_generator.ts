"""The generator: its state, integers, picks from sequences, and the distributions that have a closed form."""
import math
from bisect import bisect_right
from itertools import accumulate

from ._rejection import _binomial, _gamma, _normal, _von_mises

_STATE_VERSION = 3
_WORDS = 624


def _sequence(population):
    if isinstance(population, (dict, set)) or not hasattr(population, "__getitem__"):
        return _ops.static.reject("the population must be a sequence, not {}; try sorted()", population)
    return population


class Random:
    _state: list[int]
    gauss_next: float | None

    def __init__(self, x=None):
        self.seed(x)

    def seed(self, a: int | float | str | bytes | bytearray | None = None):
        if a is None:
            self._state = _ops.twister.from_entropy()
        elif isinstance(a, (int, float)):
            self._state = _ops.twister.from_bits(hash(a) if isinstance(a, float) else abs(a))
        else:
            self._state = _ops.twister.from_text(a)
        self.gauss_next = None

    def getstate(self):
        return _STATE_VERSION, tuple(self._state), self.gauss_next

    def setstate(self, state):
        version, words, spare = state
        if version != _STATE_VERSION or len(words) != _WORDS + 1 or not 0 <= words[-1] <= _WORDS:
            raise ValueError("invalid state")
        if min(words) < 0:
            raise OverflowError("a word of the state is negative")
        self._state = [word & 0xFFFFFFFF for word in words]
        self.gauss_next = spare

    def random(self): return _ops.twister.fraction(self._state)
    def _below(self, limit: int): return _ops.twister.below(self._state, limit)
    def _bits(self, count: int): return _ops.twister.word(self._state) >> max(0, 32 - count)

    def getrandbits(self, k: int, /):
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        result = 0
        for done in range(0, k, 32):
            result |= self._bits(k - done) << done
        return result

    def randbytes(self, n: int):
        if n < 0:
            raise ValueError("number of bytes must be non-negative")
        data = bytearray(n)
        for done in range(0, n, 4):
            word = self._bits(8 * (n - done))
            for byte in range(min(n - done, 4)):
                data[done + byte] = word >> 8 * byte & 0xFF
        return bytes(data)

    def randrange(self, start, stop=None, step=1):
        first, stride = _as_index(start), _as_index(step)
        if stop is None:
            if stride != 1:
                raise TypeError("Missing a non-None stop argument")
            return self._below(first)
        if stride == 0:
            raise ValueError("zero step for randrange()")
        return first + stride * self._below(-((first - _as_index(stop)) // stride))

    def randint(self, a, b):
        return _as_index(a) + self._below(_as_index(b) - _as_index(a) + 1)

    def choice(self, seq):
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def shuffle(self, x):
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def _distinct(self, size: int, count: int):
        if not 0 <= count <= size:
            raise ValueError("Sample larger than population or is negative")
        # Python's estimate of when a set of the picks is smaller than a list of the candidates.
        if size > 21 + (4 ** math.ceil(math.log(count * 3, 4)) if count > 5 else 0):
            seen = {}
            while len(seen) < count:
                seen[self._below(size)] = None
            return list(seen)
        candidates = list(range(size))
        picks = []
        for _ in range(count):
            at = self._below(len(candidates))
            picks.append(candidates[at])
            candidates[at] = candidates[-1]
            candidates.pop()
        return picks

    def sample(self, population, k: int, *, counts=None):
        size = len(_sequence(population))
        if counts is None:
            return [population[at] for at in self._distinct(size, k)]
        bounds = list(accumulate(counts))
        if len(bounds) != size:
            raise ValueError("The number of counts does not match the population")
        return [population[bisect_right(bounds, at)] for at in self._distinct(bounds.pop() if bounds else 0, k)]

    def choices(self, population, weights=None, *, cum_weights=None, k: int = 1):
        size = len(population)
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        bounds = cum_weights if weights is None else list(accumulate(weights))
        if bounds is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        if len(bounds) != size:
            raise ValueError("The number of weights does not match the population")
        total = float(bounds[-1])
        if not 0.0 < total < math.inf:
            raise ValueError("Total of weights must be finite and greater than zero")
        return [population[bisect_right(bounds, self.random() * total, 0, size - 1)] for _ in range(k)]

    def uniform(self, a, b): return a + (b - a) * self.random()
    def normalvariate(self, mu=0.0, sigma=1.0): return mu + _normal(self) * sigma
    def lognormvariate(self, mu, sigma): return math.exp(self.normalvariate(mu, sigma))
    def expovariate(self, lambd=1.0): return -math.log(1.0 - self.random()) / lambd
    def paretovariate(self, alpha: float): return (1.0 - self.random()) ** (-1.0 / alpha)
    def weibullvariate(self, alpha: float, beta: float): return alpha * self.expovariate() ** (1.0 / beta)
    def vonmisesvariate(self, mu: float, kappa: float): return _von_mises(self, mu, kappa)

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None):
        drawn = self.random()
        if mode is not None and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if drawn > peak:
            return high + (low - high) * math.sqrt((1.0 - drawn) * (1.0 - peak))
        return low + (high - low) * math.sqrt(drawn * peak)

    def gauss(self, mu=0.0, sigma=1.0):
        # The Box-Muller transform makes two values at a time.
        value, self.gauss_next = self.gauss_next, None
        if value is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            value, self.gauss_next = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + value * sigma

    def gammavariate(self, alpha: float, beta: float):
        if not (alpha > 0.0 and beta > 0.0):
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        return _gamma(self, alpha) * beta

    def betavariate(self, alpha: float, beta: float):
        share = self.gammavariate(alpha, 1.0)
        return share / (share + self.gammavariate(beta, 1.0)) if share else 0.0

    def binomialvariate(self, n: int = 1, p: float = 0.5):
        if n < 0 or not 0.0 <= p <= 1.0:
            raise ValueError("n must be non-negative, and p from 0.0 to 1.0")
        if p == 0.0 or p == 1.0:
            return n if p else 0
        if n == 1:
            return int(self.random() < p)
        return n - _binomial(self, n, 1.0 - p) if p > 0.5 else _binomial(self, n, p)

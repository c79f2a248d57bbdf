"""Pseudo-random numbers. A seed gives the values that it gives in Python, so each method draws exactly as that does."""
from ._generator import Random

_shared = Random()


def seed(a=None): _shared.seed(a)
def getstate(): return _shared.getstate()
def setstate(state): _shared.setstate(state)
def random(): return _shared.random()
def getrandbits(k, /): return _shared.getrandbits(k)
def randbytes(n): return _shared.randbytes(n)
def randrange(start, stop=None, step=1): return _shared.randrange(start, stop, step)
def randint(a, b): return _shared.randint(a, b)
def choice(seq): return _shared.choice(seq)
def shuffle(x): _shared.shuffle(x)
def sample(population, k, *, counts=None): return _shared.sample(population, k, counts=counts)
def uniform(a, b): return _shared.uniform(a, b)
def triangular(low=0.0, high=1.0, mode=None): return _shared.triangular(low, high, mode)
def gauss(mu=0.0, sigma=1.0): return _shared.gauss(mu, sigma)
def normalvariate(mu=0.0, sigma=1.0): return _shared.normalvariate(mu, sigma)
def lognormvariate(mu, sigma): return _shared.lognormvariate(mu, sigma)
def expovariate(lambd=1.0): return _shared.expovariate(lambd)
def paretovariate(alpha): return _shared.paretovariate(alpha)
def weibullvariate(alpha, beta): return _shared.weibullvariate(alpha, beta)
def gammavariate(alpha, beta): return _shared.gammavariate(alpha, beta)
def betavariate(alpha, beta): return _shared.betavariate(alpha, beta)
def vonmisesvariate(mu, kappa): return _shared.vonmisesvariate(mu, kappa)
def binomialvariate(n=1, p=0.5): return _shared.binomialvariate(n, p)


def choices(population, weights=None, *, cum_weights=None, k=1):
    return _shared.choices(population, weights, cum_weights=cum_weights, k=k)

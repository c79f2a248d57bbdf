"""Distributions that draw from `source.random()` until a candidate is accepted."""
from math import acos, cos, e, exp, floor, lgamma, log, log2, pi, sqrt, tau


def _normal(source):
    """Kinderman and Monahan's ratio of uniforms."""
    scale = 4.0 * exp(-0.5) / sqrt(2.0)
    while True:
        numerator = scale * (source.random() - 0.5)
        denominator = 1.0 - source.random()
        candidate = numerator / denominator
        if candidate * candidate / 4.0 <= -log(denominator):
            return candidate


def _gamma(source, shape: float):
    if shape == 1.0:
        return -log(1.0 - source.random())
    return _gamma_above_one(source, shape) if shape > 1.0 else _gamma_below_one(source, shape)


def _gamma_above_one(source, shape: float):
    """Cheng's algorithm GB."""
    spread = sqrt(2.0 * shape - 1.0)
    while True:
        first = source.random()
        if not 1e-7 < first < 0.9999999:
            continue
        area = first * first * (1.0 - source.random())
        logit = log(first / (1.0 - first)) / spread
        candidate = shape * exp(logit)
        bound = shape - log(4.0) + (shape + spread) * logit - candidate
        if bound + (1.0 + log(4.5)) - 4.5 * area >= 0.0 or bound >= log(area):
            return candidate


def _gamma_below_one(source, shape: float):
    """Ahrens and Dieter's algorithm GS."""
    whole = (e + shape) / e
    while True:
        part = whole * source.random()
        candidate = part ** (1.0 / shape) if part <= 1.0 else -log((whole - part) / shape)
        if source.random() <= (exp(-candidate) if part <= 1.0 else candidate ** (shape - 1.0)):
            return candidate


def _von_mises(source, mean: float, concentration: float):
    """Best and Fisher's wrapped Cauchy envelope."""
    if concentration <= 1e-6:
        return tau * source.random()
    half = 0.5 / concentration
    radius = half + sqrt(1.0 + half * half)
    while True:
        cosine = cos(pi * source.random())
        ratio = cosine / (radius + cosine)
        drawn = source.random()
        if drawn < 1.0 - ratio * ratio or drawn <= (1.0 - ratio) * exp(ratio):
            break
    angle = acos((1.0 / radius + cosine) / (1.0 + 1.0 / radius * cosine))
    return (mean + angle if source.random() > 0.5 else mean - angle) % tau


def _binomial(source, trials: int, chance: float):
    """For a chance of at most a half."""
    if trials * chance < 10.0:
        return _binomial_by_gaps(source, trials, chance)
    return _binomial_btrs(source, trials, chance)


def _binomial_by_gaps(source, trials: int, chance: float):
    """Devroye's method: the gaps between successes are geometric."""
    log_failure = log2(1.0 - chance)
    successes = 0
    while log_failure:
        gap = log2(source.random()) / log_failure
        if gap >= trials:
            break
        trials -= floor(gap) + 1
        successes += 1
    return successes


def _binomial_btrs(source, trials: int, chance: float):
    """Hörmann's transformed rejection with squeeze, under the paper's names for its constants."""
    deviation = sqrt(trials * chance * (1.0 - chance))
    b = 1.15 + 2.53 * deviation
    a = -0.0873 + 0.0248 * b + 0.01 * chance
    c = trials * chance + 0.5
    mode = floor((trials + 1) * chance)
    while True:
        offset = source.random() - 0.5
        margin = 0.5 - abs(offset)
        candidate = floor((2.0 * a / margin + b) * offset + c)
        if not 0 <= candidate <= trials:
            continue
        height = source.random()
        if margin >= 0.07 and height <= 0.92 - 4.2 / b:
            return candidate
        height *= (2.83 + 5.1 / b) * deviation / (a / (margin * margin) + b)
        log_ways = lgamma(mode + 1) + lgamma(trials - mode + 1) - lgamma(candidate + 1) - lgamma(trials - candidate + 1)
        if log(height) <= log_ways + (candidate - mode) * log(chance / (1.0 - chance)):
            return candidate

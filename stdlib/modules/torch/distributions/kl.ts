"""The divergence of Kullback and Leibler."""
from .. import linalg
from .._tensor import Tensor
from ..nn.functional._activation import logsigmoid
from .bernoulli import Bernoulli
from .beta import Beta
from .binomial import Binomial
from .categorical import Categorical
from .cauchy import Cauchy
from .continuous_bernoulli import ContinuousBernoulli
from .dirichlet import Dirichlet
from .exponential import Exponential
from .gamma import Gamma
from .geometric import Geometric
from .gumbel import Gumbel
from .half_normal import HalfNormal
from .independent import Independent
from .laplace import Laplace
from .log_normal import LogNormal
from .multivariate_normal import MultivariateNormal, _squared_lengths
from .normal import Normal
from .one_hot_categorical import OneHotCategorical
from .poisson import Poisson
from .uniform import Uniform
from .utils import _sum_rightmost

_registered = []


def _of_normals(p, q):
    ratio = (p.scale / q.scale).square()
    return (ratio + ((p.loc - q.loc) / q.scale).square() - 1 - ratio.log()) / 2


def _weighted(chance, other_chance, difference):
    return (chance * difference).masked_fill(other_chance == 0, 1e999).masked_fill(chance == 0, 0)


def _of_trials(p, q):
    hit = _weighted(p.probs, q.probs, logsigmoid(p.logits) - logsigmoid(q.logits))
    return hit + _weighted(1 - p.probs, 1 - q.probs, logsigmoid(-p.logits) - logsigmoid(-q.logits))


def _of_dirichlets(p, q):
    return q._log_total() - p._log_total() + ((p.concentration - q.concentration) * p._mean_logarithms()).sum(-1)


def _of_gammas(p, q):
    a, b = p.concentration, q.concentration
    return (
        b * (p.rate / q.rate).log() + b.lgamma() - a.lgamma() + (a - b) * a.digamma() + (q.rate - p.rate) * a / p.rate
    )


def _of_laplaces(p, q):
    gap = (p.loc - q.loc).abs()
    return (q.scale / p.scale).log() + (gap + p.scale * (-gap / p.scale).exp()) / q.scale - 1


def _of_vectors(p, q):
    spread = linalg.solve_triangular(q.scale_tril, p.scale_tril, upper=False).square().sum((-2, -1))
    return (
        q._half_log_det()
        - p._half_log_det()
        + (spread + _squared_lengths(q.scale_tril, q.loc - p.loc) - p.loc.size(-1)) / 2
    )


def _cross_entropy(p, q):
    """Minus the mean over `p` of `q`'s log density, where that depends only on `p`'s mean and variance. Else None."""
    if isinstance(q, Normal) and isinstance(
        p, (Beta, ContinuousBernoulli, Exponential, Gamma, Gumbel, Laplace, Uniform)
    ):
        return q.entropy() + ((p.variance + (p.mean - q.loc).square()) / q.variance - 1) / 2
    if isinstance(q, Exponential) and isinstance(p, (Beta, ContinuousBernoulli, Exponential, Gamma)):
        return q.rate * p.mean - q.rate.log()
    if isinstance(q, ContinuousBernoulli) and isinstance(p, (Beta, ContinuousBernoulli)):
        return -p.mean * q.logits - (-q.probs).log1p() - q._log_normaliser()
    return None


def _built_in(p, q):
    both = lambda kind: isinstance(p, kind) and isinstance(q, kind)
    if both(Normal) or both(LogNormal):
        return _of_normals(p, q)
    if both(HalfNormal):
        return _of_normals(p.base_dist, q.base_dist)
    if both(Bernoulli):
        return _of_trials(p, q)
    if both(Geometric):
        return _of_trials(p, q) / p.probs
    if both(Binomial) and (p.total_count == q.total_count).all():
        return _of_trials(p, q) * p.total_count
    if both(Categorical) or both(OneHotCategorical):
        return _weighted(p.probs, q.probs, p.logits - q.logits).sum(-1)
    if both(Dirichlet):
        return _of_dirichlets(p, q)
    if both(Beta):
        return _of_dirichlets(p._dirichlet, q._dirichlet)
    if both(Gamma):
        return _of_gammas(p, q)
    if both(Laplace):
        return _of_laplaces(p, q)
    if both(MultivariateNormal):
        return _of_vectors(p, q)
    if both(Poisson):
        return p.rate * (p.rate.log() - q.rate.log()) - (p.rate - q.rate)
    if both(Cauchy):
        return (((p.scale + q.scale).square() + (p.loc - q.loc).square()) / (4 * p.scale * q.scale)).log()
    if both(Uniform):
        return (q.entropy() - p.entropy()).masked_fill((q.low > p.low) | (q.high < p.high), 1e999)
    if both(Independent) and p.reinterpreted_batch_ndims == q.reinterpreted_batch_ndims:
        return _sum_rightmost(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)
    cross = _cross_entropy(p, q)
    if cross is None:
        raise NotImplementedError(
            f"No KL(p || q) is implemented for p type {type(p).__name__} and q type {type(q).__name__}"
        )
    return cross - p.entropy()


def register_kl(type_p, type_q):
    def register(function):
        _registered.insert(0, (type_p, type_q, function))
        return function

    return register


def kl_divergence(p, q) -> Tensor:
    for type_p, type_q, function in _registered:
        if isinstance(p, type_p) and isinstance(q, type_q):
            return function(p, q)
    return _built_in(_ops.static.forget(p), _ops.static.forget(q))

"""The normal distribution of vectors."""
import math

from .. import linalg
from .._tensor import Tensor
from . import constraints
from .distribution import Distribution


def _squared_lengths(lower, vectors):
    """Of the vectors, in the units of the covariance whose factor is `lower`."""
    return linalg.solve_triangular(lower, vectors.unsqueeze(-1), upper=False).square().sum((-2, -1))


class MultivariateNormal(Distribution):
    has_rsample = True

    def __init__(
        self, loc: Tensor, covariance_matrix: Tensor | None = None, precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None, validate_args: bool | None = None,
    ):
        forms = {"covariance_matrix": covariance_matrix, "precision_matrix": precision_matrix, "scale_tril": scale_tril}
        given = [(name, matrix) for name, matrix in forms.items() if matrix is not None]
        if len(given) != 1 or loc.dim() < 1 or given[0][1].dim() < 2:
            raise ValueError(
                "loc must be a vector, with exactly one matrix of covariance_matrix, precision_matrix and scale_tril"
            )
        self._form, matrix = given[0]
        batch = _ops.tensor.broadcast(loc.shape[:-1], matrix.shape[:-2])
        self.loc, self._matrix = loc.expand(batch + (-1,)), matrix.expand(batch + (-1, -1))
        super().__init__(batch, loc.shape[-1:], validate_args)
        self._lower = (
            matrix
            if scale_tril is not None
            else linalg.cholesky(matrix if precision_matrix is None else linalg.inv(matrix))
        )

    @property
    def scale_tril(self): return self._lower.expand(self._matrix.shape)

    @property
    def covariance_matrix(self):
        return self._matrix if self._form == "covariance_matrix" else self.scale_tril @ self.scale_tril.mT

    @property
    def precision_matrix(self):
        return self._matrix if self._form == "precision_matrix" else self.scale_tril.cholesky_inverse()

    @property
    def support(self): return constraints.real_vector

    @property
    def mean(self): return self.loc

    @property
    def variance(self): return self.scale_tril.square().sum(-1)

    mode = mean

    def _half_log_det(self): return self.scale_tril.diagonal(0, -2, -1).log().sum(-1)
    def entropy(self): return self.loc.size(-1) * (1 + math.log(math.tau)) / 2 + self._half_log_det()

    def _parameters(self):
        shape = constraints.lower_cholesky if self._form == "scale_tril" else constraints.positive_definite
        return {"loc": (self.loc, constraints.real_vector), self._form: (self._matrix, shape)}

    def rsample(self, sample_shape=()):
        noise = self.loc.new_empty(self._extended_shape(sample_shape)).normal_()
        return self.loc + (self._lower @ noise.unsqueeze(-1)).select(-1, 0)

    def log_prob(self, value):
        lengths = _squared_lengths(self._lower, self._validate_sample(value) - self.loc)
        return -(self.loc.size(-1) * math.log(math.tau) + lengths) / 2 - self._half_log_det()

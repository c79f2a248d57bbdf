"""The sets that parameters and samples must lie in."""
from .. import linalg
from .._tensor import Tensor


class Constraint:
    def __init__(self, description, test, event_dim=0, is_discrete=False):
        self._description = description
        self._test = _ops.static.forget(test)
        self.event_dim = event_dim
        self.is_discrete = is_discrete

    def __repr__(self): return self._description
    def check(self, value: Tensor) -> Tensor: return self._test(value)


def _is_whole(value): return value % 1 == 0
def _all(marks, count): return marks.all(tuple(range(-count, 0)))
def greater_than(lower_bound): return Constraint(f"GreaterThan(lower_bound={lower_bound})", lambda x: x > lower_bound)


def greater_than_eq(lower_bound):
    return Constraint(f"GreaterThanEq(lower_bound={lower_bound})", lambda x: x >= lower_bound)


def less_than(upper_bound): return Constraint(f"LessThan(upper_bound={upper_bound})", lambda x: x < upper_bound)


def interval(lower_bound, upper_bound):
    description = f"Interval(lower_bound={lower_bound}, upper_bound={upper_bound})"
    return Constraint(description, lambda x: (x >= lower_bound) & (x <= upper_bound))


def integer_interval(lower_bound, upper_bound):
    description = f"IntegerInterval(lower_bound={lower_bound}, upper_bound={upper_bound})"
    return Constraint(description, lambda x: _is_whole(x) & (x >= lower_bound) & (x <= upper_bound), 0, True)


def independent(base_constraint, reinterpreted_batch_ndims: int):
    base, count = base_constraint, reinterpreted_batch_ndims
    return Constraint(
        f"IndependentConstraint({base}, {count})", lambda x: _all(base.check(x), count), base.event_dim + count,
        base.is_discrete,
    )


def _is_positive_definite(x): return _all(x.isclose(x.mT, atol=1e-6), 2) & (linalg.cholesky_ex(x).info == 0)


real = Constraint("Real()", lambda x: x == x)
real_vector = independent(real, 1)
positive = greater_than(0.0)
nonnegative = greater_than_eq(0.0)
unit_interval = interval(0.0, 1.0)
boolean = Constraint("Boolean()", lambda x: (x == 0) | (x == 1), 0, True)
nonnegative_integer = Constraint("IntegerGreaterThan(lower_bound=0)", lambda x: _is_whole(x) & (x >= 0), 0, True)
simplex = Constraint("Simplex()", lambda x: _all(x >= 0, 1) & ((x.sum(-1) - 1).abs() < 1e-6), 1)
one_hot = Constraint("OneHot()", lambda x: _all((x == 0) | (x == 1), 1) & (x.sum(-1) == 1), 1, True)
lower_cholesky = Constraint("LowerCholesky()", lambda x: _all(x.tril() == x, 2) & _all(x.diagonal(0, -2, -1) > 0, 1), 2)
positive_definite = Constraint("PositiveDefinite()", _is_positive_definite, 2)

"""The named tuples that operators return."""
from typing import NamedTuple


def _describe(self):
    fields = ",\n".join([f"{self._fields[index]}={self[index]!r}" for index in range(len(self))])
    return f"torch.return_types.{type(self).__name__}(\n{fields})"


class _ValuesAndIndices(NamedTuple):
    values: object
    indices: object

    def __repr__(self): return _describe(self)


class cummax(_ValuesAndIndices): pass
class cummin(_ValuesAndIndices): pass
class kthvalue(_ValuesAndIndices): pass
class max(_ValuesAndIndices): pass
class median(_ValuesAndIndices): pass
class min(_ValuesAndIndices): pass
class mode(_ValuesAndIndices): pass
class nanmedian(_ValuesAndIndices): pass
class sort(_ValuesAndIndices): pass
class topk(_ValuesAndIndices): pass


class aminmax(NamedTuple):
    min: object
    max: object

    def __repr__(self): return _describe(self)


class linalg_cholesky_ex(NamedTuple):
    L: object
    info: object

    def __repr__(self): return _describe(self)


class linalg_eig(NamedTuple):
    eigenvalues: object
    eigenvectors: object

    def __repr__(self): return _describe(self)


class linalg_eigh(NamedTuple):
    eigenvalues: object
    eigenvectors: object

    def __repr__(self): return _describe(self)


class linalg_inv_ex(NamedTuple):
    inverse: object
    info: object

    def __repr__(self): return _describe(self)


class linalg_lstsq(NamedTuple):
    solution: object
    residuals: object
    rank: object
    singular_values: object

    def __repr__(self): return _describe(self)


class linalg_lu(NamedTuple):
    P: object
    L: object
    U: object

    def __repr__(self): return _describe(self)


class linalg_lu_factor(NamedTuple):
    LU: object
    pivots: object

    def __repr__(self): return _describe(self)


class linalg_qr(NamedTuple):
    Q: object
    R: object

    def __repr__(self): return _describe(self)


class linalg_slogdet(NamedTuple):
    sign: object
    logabsdet: object

    def __repr__(self): return _describe(self)


class linalg_solve_ex(NamedTuple):
    result: object
    info: object

    def __repr__(self): return _describe(self)


class linalg_svd(NamedTuple):
    U: object
    S: object
    Vh: object

    def __repr__(self): return _describe(self)


class qr(NamedTuple):
    Q: object
    R: object

    def __repr__(self): return _describe(self)


class slogdet(NamedTuple):
    sign: object
    logabsdet: object

    def __repr__(self): return _describe(self)


class svd(NamedTuple):
    U: object
    S: object
    V: object

    def __repr__(self): return _describe(self)


class triangular_solve(NamedTuple):
    solution: object
    cloned_coefficient: object

    def __repr__(self): return _describe(self)


class frexp(NamedTuple):
    mantissa: object
    exponent: object

    def __repr__(self): return _describe(self)


class histogram(NamedTuple):
    hist: object
    bin_edges: object

    def __repr__(self): return _describe(self)


class linalg_lu_factor_ex(NamedTuple):
    LU: object
    pivots: object
    info: object

    def __repr__(self): return _describe(self)

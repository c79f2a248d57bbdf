"""Linear algebra, on batches of matrices."""
from .._linear import matmul
from ._factorisations import *
from ._functions import *
from ._norms import *
from ._solvers import *

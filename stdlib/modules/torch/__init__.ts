"""PyTorch's tensor library, on Taper's primitives."""
from ._creation import *
from ._dtypes import *
from ._linear import *
from ._pointwise import *
from ._reductions import *
from ._settings import *
from ._size import Size
from ._tensor import Tensor
from ._views import *

"""PyTorch's tensor library, on Taper's primitives. A file is parsed only when a program names something in it."""
from ._arithmetic import *
from ._comparisons import *
from ._complex import *
from ._contraction import *
from ._creation import *
from ._devices import *
from ._dtypes import *
from ._elementary import *
from ._grad_mode import *
from ._joining import *
from ._linear import *
from ._matrices import *
from ._random import *
from ._rearranging import *
from ._reductions import *
from ._sampling import *
from ._scans import *
from ._scatter import *
from ._settings import *
from ._size import Size
from ._sorting import *
from ._special import *
from ._spectral import *
from ._statistics import *
from ._tensor import Tensor
from ._typed import *
from ._views import *
from ._windows import *

__version__ = "2.13.0"
e = 2.718281828459045
inf = 1e999
nan = _ops.float.parse("nan")
newaxis = None
pi = 3.141592653589793

"""PyTorch's tensor library, on Taper's primitives. A file is parsed only when a program names something in it."""
from builtins import OutOfMemoryError

from ._arithmetic import *
from ._calculus import *
from ._comparisons import *
from ._complex import *
from ._contraction import *
from ._creation import *
from ._devices import *
from ._dtypes import *
from ._elementary import *
from ._generator import *
from ._grad_mode import *
from ._joining import *
from ._layer_functions import *
from ._linear import *
from ._matrices import *
from ._operators import ops
from ._random import *
from ._rearranging import *
from ._reductions import *
from ._sampling import *
from ._scans import *
from ._scatter import *
from ._serialization import load, save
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
from .amp import autocast
from .nn.functional._activation import celu, celu_, hardshrink, prelu, rrelu, selu, selu_, threshold, threshold_
from .nn.functional._convolution import conv1d, conv2d, conv3d, conv_transpose1d, conv_transpose2d, conv_transpose3d
from .nn.functional._distance import cosine_similarity, pairwise_distance, pdist
from .nn.functional._linear import bilinear
from .nn.functional._normalisation import group_norm, rms_norm
from .nn.functional._pooling import adaptive_avg_pool1d, avg_pool1d, max_pool1d, max_pool2d, max_pool3d
from .nn.functional._resampling import channel_shuffle, pixel_shuffle, pixel_unshuffle
from ._random import _standard_gamma
from ._settings import _assert, _check
from ._creation import _shape_as_tensor

__version__ = "2.13.0"
e = 2.718281828459045
inf = 1e999
nan = _ops.float.parse("nan")
newaxis = None
pi = 3.141592653589793

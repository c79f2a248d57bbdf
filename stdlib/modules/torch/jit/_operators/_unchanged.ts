"""The functions of `torch` that take just what their operators take."""
from ..._arithmetic import *
from ..._calculus import *
from ..._comparisons import *
from ..._complex import *
from ..._creation import *
from ..._elementary import *
from ..._joining import *
from ..._layer_functions import *
from ..._linear import *
from ..._matrices import *
from ..._random import *
from ..._rearranging import *
from ..._reductions import *
from ..._sampling import *
from ..._scans import *
from ..._scatter import *
from ..._sorting import *
from ..._special import *
from ..._spectral import *
from ..._statistics import *
from ..._views import *
from ..._windows import *
from ...nn.functional._activation import (
    celu, celu_, gelu, glu, hardshrink, hardsigmoid, hardswish, hardtanh, hardtanh_, leaky_relu, leaky_relu_,
    logsigmoid as log_sigmoid, mish, prelu, relu6, selu, selu_, silu, softplus, softshrink, threshold, threshold_,
)
from ...nn.functional._attention import scaled_dot_product_attention
from ...nn.functional._convolution import conv1d, conv2d, conv3d, conv_transpose1d, conv_transpose2d, conv_transpose3d
from ...nn.functional._distance import cosine_similarity, pairwise_distance, pdist
from ...nn.functional._embedding import one_hot
from ...nn.functional._linear import bilinear, linear
from ...nn.functional._normalisation import rms_norm
from ...nn.functional._padding import pad
from ...nn.functional._pooling import (
    adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d, avg_pool1d, avg_pool2d, avg_pool3d, max_pool1d,
    max_pool2d, max_pool3d,
)
from ...nn.functional._resampling import channel_shuffle, pixel_shuffle, pixel_unshuffle

"""The functions behind the layers."""
from ._activation import *
from ._attention import *
from ._convolution import *
from ._ctc import *
from ._distance import *
from ._dropout import *
from ._embedding import *
from ._linear import *
from ._loss import *
from ._normalisation import *
from ._padding import *
from ._pooling import *
from ._resampling import *

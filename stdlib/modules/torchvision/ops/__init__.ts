"""Operators for detection and segmentation."""
from .boxes import *
from .deform_conv import *
from ._regions import *
from .misc import *
from ._stochastic_depth import *

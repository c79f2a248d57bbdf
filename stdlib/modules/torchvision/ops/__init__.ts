"""Operators for detection and segmentation."""
from .boxes import *
from .deform_conv import *
from ._regions import *

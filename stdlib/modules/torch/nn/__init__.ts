"""Neural networks."""
from .modules import *
from .parameter import Buffer, Parameter

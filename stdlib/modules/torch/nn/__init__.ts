"""Neural networks."""
from .modules import *
from .parallel import DataParallel
from .parameter import Buffer, Parameter

# These would otherwise be the files of the same names in `modules`.
import torch.nn.attention as attention
import torch.nn.utils as utils

"""There is one way to compute attention, so choosing a kernel changes nothing."""
from contextlib import nullcontext
from enum import Enum


class SDPBackend(Enum):
    MATH = 0
    FLASH_ATTENTION = 1
    EFFICIENT_ATTENTION = 2
    CUDNN_ATTENTION = 3


def sdpa_kernel(backends, set_priority: bool = False): return nullcontext()

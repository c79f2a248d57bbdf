"""What PyTorch has no public spelling for."""
import torch
from torch import Tensor


@_ops.transparent
def script(obj=None, /, **options):
    """As in the Python package. Everything here is compiled already."""
    return script if obj is None else obj


def index_hash(indices: Tensor, *, modulo: int, seed: int = 0):
    """Maps feature ids into a table of `modulo` rows. The arithmetic wraps in the ids' own width."""
    if indices.dtype is not torch.int32 and indices.dtype is not torch.int64:
        raise TypeError(f"index_hash() needs int32 or int64 indices, not {indices.dtype}")
    if not 0 < modulo <= torch.iinfo(indices.dtype).max:
        raise ValueError(f"modulo must be positive and fit {indices.dtype}, but it is {modulo}")
    hashed = (torch.full((), seed) * 0xDEADBEEF).to(indices.dtype)
    for byte in range(indices.element_size()):
        hashed = hashed * 65537 + (indices >> 8 * byte).to(torch.int8).to(indices.dtype)
    return hashed % modulo


def index_hash_(indices: Tensor, *, modulo: int, seed: int = 0):
    return indices.copy_(index_hash(indices, modulo=modulo, seed=seed))

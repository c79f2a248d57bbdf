"""Passes what torch.save wrote through Taper's torch.load and torch.save, and back: `checkpoints.py TAPER`."""

import collections
import subprocess
import sys
import tempfile

import torch
from torch import nn

PROGRAM = """
import torch
value = torch.load("given.pt")
print(value)
torch.save(value, "returned.pt")
"""
DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "uint16", "uint32", "uint64"]
DTYPES += ["float16", "bfloat16", "float32", "float64", "complex64", "complex128"]


def samples():
    base = torch.arange(24.0).view(4, 6)
    yield base[1:, ::2]
    yield nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3)).state_dict()
    yield {"base": base, "transposed": base.t(), "repeated": base[1].expand(2, 6), "nothing": torch.empty(0, 3)}
    yield {name: torch.arange(3).to(getattr(torch, name)) for name in DTYPES}
    yield [nn.Parameter(torch.ones(2)), torch.ones(2, requires_grad=True), torch.tensor(2.5)]
    yield (None, True, -(2**40), 0.1, 1j, "zoë", b"\x00\xff", {3}, collections.Counter("aab"), {(1, 2): [[]]})
    yield [torch.Size([2, 3]), torch.float16, torch.device("cpu")]


def layouts(value):
    """Each tensor's strides and offset, and the first tensor that has its storage."""
    tensors = [leaf for leaf in torch.utils._pytree.tree_leaves(value) if isinstance(leaf, torch.Tensor)]
    storages = [tensor.untyped_storage().data_ptr() for tensor in tensors]
    return [(x.stride(), x.storage_offset(), storages.index(at)) for x, at in zip(tensors, storages)]


def main(taper):
    with tempfile.TemporaryDirectory() as folder:
        for value in samples():
            for is_zip in (True, False):
                if not is_zip and "uint16" in str(value):
                    continue  # PyTorch does not read these back from its older format.
                torch.save(value, f"{folder}/given.pt", _use_new_zipfile_serialization=is_zip)
                printed = subprocess.check_output([taper, "-c", PROGRAM], cwd=folder, text=True)
                returned = torch.load(f"{folder}/returned.pt", weights_only=True)
                assert printed == f"{value}\n" == f"{returned}\n", (value, printed, returned)
                assert layouts(returned) == layouts(value), value
    print("torch.save and torch.load agree with PyTorch")


if __name__ == "__main__":
    main(sys.argv[1])

"""Runs a function on both devices. The CPU's results are held to PyTorch's elsewhere."""
import torch


def agree(function, *tensors, tolerance=0.0):
    result = function(*[tensor.cuda() for tensor in tensors])
    assert result.is_cuda
    torch.testing.assert_close(result.cpu(), function(*tensors), rtol=tolerance, atol=tolerance, equal_nan=True)

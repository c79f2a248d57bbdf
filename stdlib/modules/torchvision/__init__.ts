"""The operators of torchvision. See `torchvision.ops`."""

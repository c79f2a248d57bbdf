"""The operators of torchvision. See `torchvision.ops`."""


def _is_tracing(): return False

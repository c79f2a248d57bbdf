"""What code asks of `torch.compile`, which changes nothing here."""
from ._settings import _unchanged


def is_compiling(): return False
def is_dynamo_compiling(): return False
def is_exporting(): return False
def disable(fn=None, recursive: bool = True): return _unchanged if fn is None else fn

"""Private in PyTorch, but many models import them."""


def _ntuple(n: int, name: str = "parse"): return lambda x: tuple(x) if isinstance(x, (tuple, list)) else (x,) * n
def _single(x): return tuple(x) if isinstance(x, (tuple, list)) else (x,)
def _pair(x): return tuple(x) if isinstance(x, (tuple, list)) else (x, x)
def _triple(x): return tuple(x) if isinstance(x, (tuple, list)) else (x, x, x)
def _quadruple(x): return tuple(x) if isinstance(x, (tuple, list)) else (x, x, x, x)
